"""The corpora that we know: whose they are, on what terms, and which files make them up."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import msgspec

from hateblur.errors import HateblurError

_FOLDER = Path(__file__).parent


class Entry(msgspec.Struct, frozen=True):
    credit: str
    licence: str
    open: bool  # False: non-commercial, research-only or unstated
    ask: str | None = None  # where, if only the publisher hands it out
    expects: str = ""


@dataclass(frozen=True)
class File:
    name: str
    sha256: str
    url: str = ""
    member: str = ""  # its name inside the archive at `url`


@cache
def catalogue() -> dict[str, Entry]:
    return msgspec.toml.decode((_FOLDER / "catalogue.toml").read_bytes(), type=dict[str, Entry])


def entry(name: str) -> Entry:
    if name not in catalogue():
        raise HateblurError(f"There is no corpus named {name!r}. `hateblur data list` shows them.")
    return catalogue()[name]


def files_of(name: str) -> list[File]:
    rows = (line.split("\t") for line in (_FOLDER / "registry.tsv").read_text("utf-8").splitlines())
    return [File(*cells) for corpus, *cells in rows if corpus == name]
