"""What differs from one computer to the next, above all on Windows."""

import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NoReturn, TypeVar

WINDOWS = sys.platform == "win32"
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.8, 1.5)  # seconds
_OWNER, _SYSTEM = "*S-1-3-4", "*S-1-5-18"  # Windows' names for them, in any language
# By its full path, since Git for Windows puts another whoami first.
_WHO_AM_I = (os.environ.get("SYSTEMROOT", r"C:\Windows") + r"\System32\whoami.exe", "/user", "/fo", "csv", "/nh")

T = TypeVar("T")


def patiently(change: Callable[[], T]) -> T:
    """Windows refuses to replace or delete a file while a reader or a virus scanner has it open, which is not long."""
    for pause in _PAUSES if WINDOWS else ():
        with suppress(PermissionError):
            return change()
        time.sleep(pause)
    return change()


def keep_to_owner(path: Path) -> None:
    """Nobody else may read it, or what is later put into it. On Windows, `chmod` does not do that."""
    if not WINDOWS:
        path.chmod(0o700 if path.is_dir() else 0o600)
        return
    rights = "(OI)(CI)F" if path.is_dir() else "F"
    command = ["icacls", str(path), "/inheritance:r", "/grant:r", f"{_own_sid()}:{rights}", f"{_SYSTEM}:{rights}"]
    if subprocess.run(command, capture_output=True).returncode:  # a drive that keeps no permissions, say
        print(f"pulseveil: Other users of this computer may be able to read {path}.", file=sys.stderr)


def _own_sid() -> str:
    """Started as administrator, a program's files belong to the Administrators, so "owner" would not be the user."""
    with suppress(OSError):
        if sid := re.search(rb"S-1-[0-9-]+(?=\"\s*$)", subprocess.run(_WHO_AM_I, capture_output=True).stdout):
            return f"*{sid[0].decode()}"
    return _OWNER


@cache
def nvidia_cards() -> tuple[str, ...]:
    """The ids of the cards that the driver lists, whatever torch makes of them."""
    if tool := shutil.which("nvidia-smi"):
        with suppress(OSError, subprocess.SubprocessError):
            query = [tool, "--query-gpu=uuid", "--format=csv,noheader"]
            return tuple(subprocess.run(query, capture_output=True, text=True, timeout=5, check=True).stdout.split())
    return ()


def parent_pipe() -> int:
    """Takes standard input aside, for a thread to wait on.

    On Windows, loading SciPy or torch asks about standard input, and hangs while another thread is reading it.
    """
    pipe = os.dup(0)
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    return pipe


def hand_over(command: list[str], environment: dict[str, str]) -> NoReturn:
    """Go on as another program. On Windows `exec` would return to the prompt, and Ctrl-C would stop nothing."""
    if not WINDOWS:
        os.execve(command[0], command, environment)
    with subprocess.Popen(command, env=environment) as process, suppress(KeyboardInterrupt):
        process.wait()
    sys.exit(process.wait())


def own_process_group() -> tuple[int | None, int]:
    """`process_group` and `creationflags` for a child that Ctrl-C in the terminal must not reach."""
    return (None, getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)) if WINDOWS else (0, 0)
