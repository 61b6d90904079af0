"""Pulseveil's logic. The names in `__all__` are public (docs/reference/cli.md); all else is internal."""

from importlib import import_module
from typing import Any

from .errors import PulseveilError
from .version import VERSION as __version__  # noqa: N811

__all__ = ["PulseveilError", "__version__", "read", "score", "synthesise"]


def __getattr__(name: str) -> Any:
    """Loads pandas and scipy only for a program that uses them, so that the command line starts quickly."""
    if name in __all__:
        return getattr(import_module(".api", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
