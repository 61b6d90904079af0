"""The name for JSON at the very edge: a file, a job's payload, a command's output. Inside, use a typed record."""

from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]
