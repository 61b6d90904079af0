"""An import on a thread of its own, so that the page stays usable and a click does not start it over."""

import logging
import threading
import time
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from core.data.datasets import Dataset, Datasets
from core.errors import InputError, PulseveilError
from core.importing.daily.parts import NothingChosenError, Offer
from core.importing.importer import AmbiguityError, Imported, ReadOptions, Upload, add_people, read_files
from core.studies.chosen_data import LoadedData
from core.studies.ledger.database import Ledger
from core.studies.withdrawal.returning import Returned, find_withdrawn, store_without_withdrawn
from core.text import counted
from core.workspace import Workspace


class _Cancelled(BaseException):
    """Not an Exception, so that no reader takes it for a damaged file."""


class ImportJob:
    """An import that stores its dataset. When it stops, it has a `dataset` or an `error`, or is `waiting`."""

    def __init__(
        self,
        inputs: Sequence[Path | Upload],
        name: str,
        options: ReadOptions,
        workspace: Workspace,
        user: str | None,
        *,
        columns_chosen: bool = False,
    ) -> None:
        self.inputs, self.name, self.options = inputs, name, options
        self._workspace, self.user = workspace, user
        self.id, self.started = uuid.uuid4().hex[:12], time.time()
        self.share, self.file = 0.0, ""
        self.dataset: Dataset | None = None
        self.already_there = False
        self.notes: tuple[str, ...] = ()
        self.ambiguous: AmbiguityError | None = None
        self.needs_zone = False
        self.offers: tuple[Offer, ...] = ()  # daily tables whose columns the steward must choose
        self.columns_chosen = columns_chosen
        self.file_people: dict[str, str] = {}  # each file's proposed id, for the steward to confirm
        self.corrected_people: dict[str, str] = {}  # the same, with the corrections typed so far
        self.withdrawn: dict[str, Returned] = {}  # people in the files who had withdrawn
        self.error: PulseveilError | None = None
        self._imported: Imported | None = None
        self._cancelled = False
        self._start(self._read)

    @property
    def waiting(self) -> bool:
        return not self.running and bool(
            self.ambiguous or self.needs_zone or self.offers or self.file_people or self.withdrawn
        )

    def confirm_columns(self) -> None:
        self.offers, self.columns_chosen = (), True
        self._start(self._check_people if self._imported else self._read)

    def confirm_people(self) -> None:
        self.file_people = {}
        self._start(self._look_for_withdrawn)

    def leave_out(self, withdrawn: Mapping[str, Returned]) -> None:
        self.withdrawn = {}
        self._start(partial(self._store, withdrawn))

    def _start(self, step: Callable[[], None]) -> None:
        self._thread = threading.Thread(target=self._run, args=(step,), daemon=True)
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

    def _run(self, step: Callable[[], None]) -> None:
        try:
            step()
        except _Cancelled:
            pass
        except AmbiguityError as error:
            self.ambiguous = AmbiguityError(error.ambiguity, error.file)  # a traceback would hold the rows
        except PulseveilError as error:
            if isinstance(error, NothingChosenError) and not self.columns_chosen:
                self.offers = (error.offer,)
                return
            self.error = InputError(error.message)
        except MemoryError:
            self.error = InputError("This machine ran out of memory. Load fewer files at a time.")
        except OSError as error:
            self.error = InputError(f"The dataset could not be saved: {error.strerror}. Free some space and retry.")
        except Exception as error:
            # Only the kind is logged: the message of an unforeseen error may quote readings.
            logging.getLogger(__name__).error("An import failed with %s", type(error).__name__)
            self.error = InputError("The import failed unexpectedly. Load the files one at a time to find the cause.")

    def _read(self) -> None:
        imported = read_files(self.inputs, self.options, self._progress)
        if self.options.timezone is None and imported.needs_zone:
            self.needs_zone = True
            return
        self._imported = add_people(imported, None, (), None, keep_all=True) if imported.facts else imported
        if imported.offers and not self.columns_chosen:
            self.offers = imported.offers
        else:
            self._check_people()

    def _check_people(self) -> None:
        assert self._imported
        named = {file.place: file.person for file in self._imported.files if file.person}
        if len(named) > 1 and not (self.options.person_id or self.options.file_people):
            self.file_people = self.corrected_people = named
        else:
            self._look_for_withdrawn()

    def _look_for_withdrawn(self) -> None:
        assert self._imported
        self.withdrawn = find_withdrawn(Ledger(self._workspace, self.user), self._imported.batched)
        if not self.withdrawn:
            self._store({})

    def _store(self, left_out: Mapping[str, Returned]) -> None:
        imported, self._imported = self._imported, None
        assert imported
        self._progress(1.0, "")
        imported = replace(imported, batched=imported.batched.watched(lambda _: self._progress(1.0, ""), 1))
        if not left_out:
            datasets = Datasets(self._workspace)
            self.already_there = any(each.hash == imported.batched.content_hash for each in datasets.all())
            self.notes, self.dataset = imported.notes, imported.store(datasets, datasets.free_name(self.name))
            return
        source = LoadedData.imported(imported, self.name)
        self.dataset = store_without_withdrawn(Ledger(self._workspace, self.user), source, left_out)
        if self.dataset is None:
            raise InputError("Everyone in these files has withdrawn, so nothing was stored. Load other files.")
        gone = counted(len(left_out), "person", "people")
        self.notes = (
            f"Stored {counted(len(self.dataset.people), 'person', 'people')}, without {gone} who withdrew.",
            *imported.notes,
        )
