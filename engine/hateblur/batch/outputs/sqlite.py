"""One table of a SQLite database, replaced in one transaction. Other tables are left alone."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from sqlite_utils import Database

from hateblur.batch.inputs.table import unique
from hateblur.batch.outputs.flat import Flat
from hateblur.errors import HateblurError

TABLE = "results"


def check_database(path: Path) -> None:
    """Refuse a file that is no database, or whose table of that name is not ours to replace."""
    if path.exists():
        with _opened(path) as database:
            table = database.table(TABLE)
            if table.exists() and "hateblur_label" not in table.columns_dict:
                raise HateblurError(f"{path} has a table {TABLE!r} that no scan wrote. Choose another file.")


def write_sqlite(flat: Flat, path: Path) -> None:
    check_database(path)
    # To SQLite, "Text" and "text" are one name.
    names = unique((name.replace("\0", "") for name in flat.columns), key=str.lower)
    with _opened(path) as database, database.atomic():
        table = database.table(TABLE)
        if table.exists():  # drop(ignore=True) would also ignore a full disk
            table.drop()
        table.create(dict(zip(names, flat.columns.values(), strict=True)))
        database.conn.executemany(f"INSERT INTO {TABLE} VALUES ({', '.join('?' * len(names))})", flat)


@contextmanager
def _opened(path: Path) -> Iterator[Database]:
    try:
        with closing(Database(path)) as database:
            yield database
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_BUSY")):
            raise OSError(str(error)) from error  # it may pass, and the scan then resumes
        raise HateblurError(f"{path} cannot be written as a SQLite database: {error}") from error
