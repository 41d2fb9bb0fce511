"""Settings, PIN and corrections: kept in SQLite, read from memory.

Invariants: every change is one transaction that first re-reads what another process may have written;
a `Snapshot` is never changed once it is published; and readers never wait for a writer of this process.
"""

import copy
import json
import logging
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import msgspec
from sqlite_utils import Database

from hateblur.errors import HateblurError
from hateblur.results import Label
from hateblur_server import database
from hateblur_server.corrections import Correction, Corrections, Verdict
from hateblur_server.errors import Refusal
from hateblur_server.limits import MAX_CORRECTIONS, MAX_CORRECTIONS_BYTES
from hateblur_server.settings import Settings

log = logging.getLogger("hateblur")


class Notice(msgspec.Struct):
    """Something that the dashboard must tell the parent."""

    kind: Literal["damaged", "pin_reset"]
    time: int
    file: str | None = None


class Attempts(msgspec.Struct):
    failures: int = 0
    last: float = 0


class State(msgspec.Struct):
    """One row of the `state` table a field."""

    # Starting from the clock, a new file never repeats a revision that a browser has seen.
    revision: int = msgspec.field(default_factory=lambda: time.time_ns() // 1_000_000)
    settings: Settings = msgspec.field(default_factory=Settings.default)
    pin_hash: str | None = None
    attempts: Attempts = msgspec.field(default_factory=Attempts)
    notices: list[Notice] = msgspec.field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Snapshot:
    state: State
    corrections: Corrections


class Store:
    def __init__(self, home: Path) -> None:
        self.path = home / database.FILE_NAME
        self._lock = threading.RLock()
        self._changed = threading.Condition()
        self._stopping = False
        self._snapshot = Snapshot(State(), Corrections())
        try:
            self._open()
        except database.FAILURES as error:
            if not database.is_damage(error):
                raise HateblurError(f"Cannot open {self.path}: {error}.") from error
            self._start_afresh()

    def snapshot(self) -> Snapshot:
        """What is in force. If the file cannot be read now, what was last read stays in force."""
        if self._lock.acquire(blocking=False):
            try:
                with suppress(*database.FAILURES):
                    self._refresh()
            finally:
                self._lock.release()
        return self._snapshot

    def wait_for_change(self, revision: int, seconds: float) -> None:
        with self._changed:
            self._changed.wait_for(
                lambda: self._stopping or self._snapshot.state.revision != revision, seconds
            )

    def release_waiters(self) -> None:
        """The server is stopping: nobody is to wait for a change any more."""
        with self._changed:
            self._stopping = True
            self._changed.notify_all()

    @contextmanager
    def transaction(self) -> Iterator[Database]:
        with self._lock:
            try:
                with database.transaction(self._db):
                    self._refresh()
                    yield self._db
            except database.FAILURES as error:
                if not database.is_damage(error):
                    message = f"Nothing was changed, because the settings file cannot be written: {error}."
                    raise Refusal(503, "store_unavailable", message, retry_after=5) from error
                self._db.close()
                self._start_afresh()
                message = "The settings file was damaged and has been set aside. Try again."
                raise Refusal(503, "store_damaged", message, retry_after=1) from error

    @contextmanager
    def edit(self, *, announce: bool = True) -> Iterator[State]:
        """A copy of the state, saved when the block ends well. `announce` moves the revision on."""
        with self._lock:
            with self.transaction() as db:
                state = copy.deepcopy(self._snapshot.state)
                yield state
                state.settings.tidy()
                state.revision += announce
                _write_state(db, state)
                snapshot = Snapshot(state, _read_corrections(db) if announce else self._snapshot.corrections)
            self._publish(snapshot)

    def add_correction(self, text: str, verdict: Verdict, label: Label) -> str:
        correction = Correction(secrets.token_urlsafe(16), text, verdict, label, int(time.time()))
        with self.edit():
            _insert_correction(self._db, correction)
            number, size = self._db.execute("SELECT count(*), sum(length(text)) FROM corrections").fetchone()
            if number > MAX_CORRECTIONS or size > MAX_CORRECTIONS_BYTES:
                message = (
                    f"There is room for {MAX_CORRECTIONS:,} corrections, {MAX_CORRECTIONS_BYTES >> 20} MB "
                    "in all. Remove some in the dashboard."
                )
                raise Refusal(409, "too_many_corrections", message)
        return correction.id

    def remove_correction(self, correction_id: str) -> None:
        self._change_correction("DELETE FROM corrections WHERE id = ?", correction_id)

    def relabel_correction(self, correction_id: str, label: Label) -> None:
        sql = "UPDATE corrections SET label = ? WHERE id = ? AND verdict = 'hide'"
        self._change_correction(sql, label, correction_id)

    def remove_corrections(self) -> None:
        with self.edit():
            self._db.execute("DELETE FROM corrections")

    def _change_correction(self, sql: str, *values: str) -> None:
        with self.edit():
            if not self._db.execute(sql, values).rowcount:
                raise Refusal(404, "not_found", "There is no such correction.")

    def _open(self) -> None:
        """Connect. A new file is filled with what is in memory."""
        self._db = database.connect(self.path)
        self._version = -1
        try:
            with database.transaction(self._db):
                if not self._db.table("state").count:
                    _write_state(self._db, self._snapshot.state)
                    for correction in self._snapshot.corrections.items:
                        _insert_correction(self._db, correction)
                self._refresh()
        except BaseException:
            self._db.close()
            raise

    def _start_afresh(self) -> None:
        kept = database.set_aside(self.path)
        log.warning("%s was damaged. It is kept as %s, and a new one was started.", self.path, kept.name)
        self._open()
        with self.edit() as state:
            state.notices.append(Notice("damaged", int(time.time()), str(kept)))

    def _refresh(self) -> None:
        # The number changes only when another connection commits, and costs microseconds to read.
        version = self._db.conn.execute("PRAGMA data_version").fetchone()[0]
        if version != self._version:
            try:
                with self._db.atomic():
                    snapshot = Snapshot(_read_state(self._db), _read_corrections(self._db))
            except (ValueError, TypeError, HateblurError, msgspec.ValidationError) as error:
                raise database.Damaged from error
            self._version = version
            self._publish(snapshot)

    def _publish(self, snapshot: Snapshot) -> None:
        with self._changed:
            self._snapshot = snapshot
            self._changed.notify_all()


def _read_state(db: Database) -> State:
    fields = {key: json.loads(value) for key, value in db.execute("SELECT key, value FROM state")}
    if not {"settings", "pin_hash"} <= fields.keys():
        raise database.Damaged
    state = msgspec.convert(fields, State)
    state.settings.tidy()
    return state


def _write_state(db: Database, state: State) -> None:
    rows = ({"key": key, "value": json.dumps(value)} for key, value in msgspec.to_builtins(state).items())
    db.table("state").insert_all(rows, replace=True)


def _read_corrections(db: Database) -> Corrections:
    rows = db.query("SELECT id, text, verdict, label, created FROM corrections ORDER BY number")
    return Corrections(
        msgspec.convert(row | {"text": str(row["text"], "utf-8", "surrogatepass")}, Correction)
        for row in rows
    )


def _insert_correction(db: Database, correction: Correction) -> None:
    text = correction.text.encode("utf-8", "surrogatepass")
    db.table("corrections").insert(msgspec.structs.asdict(correction) | {"text": text})
