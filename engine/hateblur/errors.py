"""Errors that a user can act on."""

from collections.abc import Iterator
from contextlib import contextmanager


class HateblurError(Exception):
    """Bad input or set-up. The message names the cause and is shown without a traceback."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Turn a failed import into advice on which extra to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise HateblurError(
            f"This needs {error.name}, from hateblur's '{extra}' extra. "
            f'In a clone of hateblur, run: pip install ".[{extra}]"'
        ) from error
