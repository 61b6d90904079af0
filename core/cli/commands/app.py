"""`pulseveil app`"""

import argparse
import socket
from pathlib import Path

from ...errors import InputError
from ...generators.synthesis import DEVICE_VARIABLE
from ...system import hand_over
from ...workspace import Workspace
from ..arguments import Subparsers, add_command, add_device


def register(subparsers: Subparsers) -> None:
    parser = add_command(subparsers, "app", "start the dashboard", run)
    parser.add_argument("--port", type=int, metavar="N", help="default: 8501, or the next one that is free")
    add_device(parser)


def run(arguments: argparse.Namespace) -> None:
    from ...runs.pool import child_command, default_slots
    from ...runs.queue import Queue

    # What cannot be used is reported here, in one message.
    Queue(Workspace.open())
    default_slots()
    command, environment = child_command("ui.shell.serve")
    # Streamlit reads the .streamlit folder beside app.py, so the same settings hold from any folder.
    command += ["run", str(Path(__file__).resolve().parents[3] / "app.py")]
    if arguments.port is not None:
        _check_port(arguments.port)
        command.append(f"--server.port={arguments.port}")
    if arguments.device:
        environment[DEVICE_VARIABLE] = arguments.device
    hand_over(command, environment)


def _check_port(port: int) -> None:
    if not 1 <= port <= 65535:
        raise InputError(f"There is no port {port}. Choose one from 1024 to 65535.")
    try:
        socket.create_server(("127.0.0.1", port)).close()
    except OSError:
        raise InputError(f"Port {port} is in use or not allowed. Choose another with --port.") from None
