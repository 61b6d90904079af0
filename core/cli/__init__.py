"""The command line. Each module in `commands` adds one command; heavy imports wait until it runs."""

import argparse
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from ..errors import InputError, PulseveilError
from ..version import VERSION
from ..workspace import disk_advice, is_disks_fault
from . import commands

INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def __init__(self, **options: object) -> None:
        # Abbreviated flags would break as soon as a later release adds a similar one.
        super().__init__(allow_abbrev=False, **options)  # type: ignore[arg-type]

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See '{self.prog} --help'.")


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="pulseveil", description="Differentially private synthetic heart-rate data.")
    parser.add_argument("--version", action="version", version=f"pulseveil {VERSION}")
    subparsers = parser.add_subparsers(metavar="COMMAND", required=True)
    for module in pkgutil.iter_modules(commands.__path__):
        import_module(f".{module.name}", commands.__name__).register(subparsers)
    return parser


def main(argv: Sequence[str] | None = None) -> int:
    # Before numpy or torch load: on one thread a seed gives the same table here as in the app's workers.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # redirected on Windows, it has a code page with no ε
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        arguments = build_parser().parse_args(argv)
        arguments.run(arguments)
        sys.stdout.flush()
    except PulseveilError as error:
        print(f"pulseveil: {error}", file=sys.stderr)
        return error.exit_status
    except BrokenPipeError:  # the reader, `head` say, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except OSError as error:
        subject = f"'{error.filename}'" if error.filename else "a file"
        full = error.filename and is_disks_fault(error)
        advice = disk_advice(Path(error.filename)) if full else "Check the path and the disk."
        print(f"pulseveil: Cannot use {subject}: {error.strerror or error}. {advice}", file=sys.stderr)
        return InputError.exit_status
    except KeyboardInterrupt:
        print("pulseveil: Stopped.", file=sys.stderr)
        return INTERRUPTED
    return 0
