"""The SQLite file: opening it, its schema, and setting it aside when it is damaged."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import count
from pathlib import Path

from sqlite_utils import Database

from hateblur.errors import HateblurError

FILE_NAME = "hateblur.db"
BUSY_SECONDS = 10


class Damaged(Exception):
    """The file opens, but does not hold what we wrote."""


FAILURES = (sqlite3.Error, UnicodeDecodeError, Damaged)


def _create_tables(db: Database) -> None:
    db.create_table("state", {"key": str, "value": str}, pk="key")
    # A correction's text is UTF-8 in a blob, because SQLite's text cannot hold a lone surrogate.
    db.create_table(
        "corrections",
        {"number": int, "id": str, "text": bytes, "verdict": str, "label": str, "created": int},
        pk="number",
    )
    db.create_table(
        "counts", {"day": str, "site": str, "category": str, "count": int}, pk=("day", "site", "category")
    )


# The schema version is the number of these that have run. Append; never edit one that was released.
MIGRATIONS: list[Callable[[Database], None]] = [_create_tables]


def connect(path: Path) -> Database:
    """Open the file, or create it, and bring its schema up to date."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not path.exists():
        path.touch(mode=0o600)
    connection = sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False)
    connection.text_factory = bytes.decode  # sqlite3's own error for bad bytes looks like a busy file's
    try:
        db = Database(connection, execute_plugins=False)
        db.execute("PRAGMA secure_delete = ON")  # erased history must not linger in free pages
        if db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
            raise Damaged
        with transaction(db):
            _migrate(db, path)
            _check_tables(db, path)
    except BaseException:
        connection.close()
        raise
    return db


def _migrate(db: Database, path: Path) -> None:
    version = db.execute("PRAGMA user_version").fetchone()[0]
    if version > len(MIGRATIONS):
        raise HateblurError(
            f"{path} was written by a newer hateblur (schema {version}; this one reads up to "
            f"{len(MIGRATIONS)}). Upgrade hateblur, or move the file away."
        )
    if version <= 0 and db.table_names():
        raise Damaged
    for number, migration in enumerate(MIGRATIONS[version:], version + 1):
        migration(db)
        db.execute(f"PRAGMA user_version = {number}")


def _check_tables(db: Database, path: Path) -> None:
    with closing(Database(memory=True, execute_plugins=False)) as new:
        _migrate(new, path)
        if any(db[table.name].columns != table.columns for table in new.tables):
            raise Damaged


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """All or nothing. The write lock is taken first, so what is read inside cannot go stale."""
    db.execute("BEGIN IMMEDIATE")
    try:
        yield
        db.commit()
    except BaseException:
        db.rollback()
        raise


def is_damage(error: Exception) -> bool:
    """A locked, read-only or full disk is not damage, and must not cost the user their settings."""
    code = getattr(error, "sqlite_errorcode", 0) & 0xFF
    return (
        not isinstance(error, sqlite3.Error)
        or code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
        or str(error) == "unsupported file format"
    )


def set_aside(path: Path) -> Path:
    """Rename the file to a name that is not taken."""
    stamp = time.strftime("%Y%m%d-%H%M%S")
    names = (path.with_name(f"{path.stem}-damaged-{stamp}-{number}.db") for number in count(1))
    kept = next(name for name in names if not name.exists())
    journal = Path(f"{path}-journal")
    if journal.exists():
        journal.rename(f"{kept}-journal")
    return path.rename(kept)
