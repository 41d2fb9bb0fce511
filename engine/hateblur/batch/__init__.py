"""Scan files of any size. `open_table` is the one reader of users' tables, for training too."""

from hateblur.batch.inputs import open_table
from hateblur.batch.inputs.table import BadRow, Row, Table

__all__ = ["BadRow", "Row", "Table", "open_table"]
