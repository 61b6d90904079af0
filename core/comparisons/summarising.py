"""Summarising people into person-days on a cluster, where one is set up.

A worker is sent the minute means of the chosen days, with no id and no fact. It gives the same table as this machine.
"""

import json
import logging
from collections import deque
from dataclasses import replace
from typing import Any

from ..data import batched
from ..data.batched import Taken
from ..data.curves import minute_means
from ..data.person_days import PersonDays
from ..errors import PulseveilError, SynthesisError
from ..generators.setting import Setting
from ..generators.synthesis import person_days_of
from ..version import VERSION
from . import remote
from .cluster import configured_scheduler, connected, count_workers
from .dispatcher import NOT_INSTALLED, entry_point

_CHECK_SECONDS = 5  # between looks at whether any worker is left


def summarised(taken: Taken, setting: Setting) -> PersonDays:
    """Make the table of person-days: on the cluster for a large study, else here. Also here if it fails."""
    if (
        (address := configured_scheduler())
        and taken.selection.person_days
        and len(taken.source) > batched.BATCH_READINGS
    ):
        try:
            return summarise_on_cluster(taken, setting, address)
        except PulseveilError as error:
            logging.getLogger(__name__).warning("The readings are summarised on this machine. %s", error)
    return person_days_of(taken, setting)


def summarise_on_cluster(taken: Taken, setting: Setting, address: str) -> PersonDays:
    order = json.dumps({"version": VERSION, "setting": setting.to_json()})
    done: list[PersonDays] = []
    waiting: deque[tuple[Any, PersonDays]] = deque()
    with connected(address) as client:

        def workers() -> int:
            if count := count_workers(client, address):
                return count
            raise SynthesisError(f"The scheduler at {address} has no workers.")

        def collect() -> None:
            future, rest = waiting.popleft()
            while (answer := _answer(future)) is None:
                workers()
            theirs = replace(remote.days_from(answer), ids=rest.ids)
            done.append(replace(PersonDays.joined(rest.ids, [theirs, rest]), about=rest.about))

        most = 2 * workers()  # each worker's next batch waits beside it
        for batch in taken.batches():
            future = client.submit(entry_point("summarise"), remote.packed(minute_means(batch)), order, pure=False)
            waiting.append((future, person_days_of(batch.where(slice(0, 0)), setting)))
            if len(waiting) > most:
                collect()
        while waiting:
            collect()
    return PersonDays.concat(done)


def _answer(future: Any) -> bytes | None:
    """None while it is not ready."""
    try:
        reply = future.result(timeout=_CHECK_SECONDS)
    except TimeoutError:
        return None
    except Exception as error:  # Dask raises a kind of its own for each way of losing a task
        raise SynthesisError(f"The cluster lost a batch ({type(error).__name__}).") from None
    if reply is None:
        raise SynthesisError(NOT_INSTALLED)
    if failure := json.loads(reply[0]).get("failure"):
        raise SynthesisError(failure)
    return bytes(reply[1])
