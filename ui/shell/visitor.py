"""What the workspace remembers of each user, so that a new tab goes on where the last one was."""

import hashlib
import json
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from core.workspace import Workspace, stored_file, write_json

Remembered = Literal["dataset", "study"]


@dataclass(frozen=True)
class Visitor:
    folder: Path

    @classmethod
    def of(cls, workspace: Workspace, user: str | None) -> "Visitor":
        folder = workspace.folder("visitors") / hashlib.sha256((user or "").encode()).hexdigest()[:32]
        folder.mkdir(exist_ok=True)
        return cls(folder)

    def last(self, what: Remembered) -> str | None:
        """The hash of the dataset, or the key of the study, that this user opened last."""
        path = self.folder / f"{what}.json"
        with stored_file(path, f"Delete it, and choose your {what} again."), suppress(FileNotFoundError):
            return str(json.loads(path.read_bytes())["hash"])
        return None

    def remember(self, what: Remembered, key: str) -> None:
        write_json(self.folder / f"{what}.json", {"hash": key})

    @property
    def presenting(self) -> bool:
        """Whether presenter mode is on. An empty file marks it, so that no damaged content can switch it off."""
        return (self.folder / "presenting").exists()

    def remember_presenting(self, presenting: bool) -> None:
        if presenting:
            (self.folder / "presenting").touch()
        else:
            (self.folder / "presenting").unlink(missing_ok=True)
