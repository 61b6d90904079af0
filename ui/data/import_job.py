"""An import on a thread of its own, so that the page stays usable and a click does not start it over."""

import logging
import threading
from collections.abc import Sequence
from pathlib import Path

from core.data.datasets import Dataset, Datasets
from core.errors import InputError, PulseveilError
from core.importing.importer import AmbiguityError, Imported, ReadOptions, Upload, read_files


class _Cancelled(BaseException):
    """Not an Exception, so that no reader takes it for a damaged file."""


class ImportJob:
    """Once `running` is false, one of `dataset`, `question`, `needs_zone` and `error` says how it ended."""

    def __init__(self, inputs: Sequence[Path | Upload], name: str, options: ReadOptions, datasets: Datasets) -> None:
        self.inputs, self.name, self.options = inputs, name, options
        self.share, self.file = 0.0, ""
        self.dataset: Dataset | None = None
        self.already_there = False
        self.notes: tuple[str, ...] = ()
        self.question: AmbiguityError | None = None
        self.needs_zone = False
        self.error: PulseveilError | None = None
        self._cancelled = False
        self._thread = threading.Thread(target=self._run, args=(datasets,), daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    def cancel(self) -> None:
        self._cancelled = True

    def _progress(self, share: float, file: str) -> None:
        if self._cancelled:
            raise _Cancelled
        self.share, self.file = share, file

    def _run(self, datasets: Datasets) -> None:
        try:
            imported = read_files(self.inputs, self.options, self._progress)
            self.needs_zone = self.options.timezone is None and any(file.in_utc for file in imported.files)
            if not self.needs_zone:
                self._store(imported, datasets)
        except _Cancelled:
            pass
        except AmbiguityError as question:
            self.question = AmbiguityError(question.question, question.file)  # a traceback would hold the rows
        except PulseveilError as error:
            self.error = InputError(str(error))
        except MemoryError:
            self.error = InputError("This machine ran out of memory. Load fewer files at a time.")
        except OSError as error:
            self.error = InputError(f"The dataset could not be saved: {error.strerror}. Free some space and retry.")
        except Exception as error:
            # Only the kind is logged: the message of an unforeseen error may quote readings.
            logging.getLogger(__name__).error("An import failed with %s", type(error).__name__)
            self.error = InputError("The import failed unexpectedly. Load the files one at a time to find the cause.")

    def _store(self, imported: Imported, datasets: Datasets) -> None:
        self._progress(1.0, "")
        self.notes = imported.notes
        self.already_there = datasets.find(imported.readings.content_hash) is not None
        self.dataset = datasets.add(
            imported.readings, self.name, notes=imported.notes, ids_from_file_names=imported.ids_from_file_names
        )
