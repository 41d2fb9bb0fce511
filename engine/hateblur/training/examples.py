"""One labelled text, as every corpus reader gives it."""

import re
import unicodedata
import zlib
from typing import Literal

import msgspec

from hateblur.results import Label, Range

Split = Literal["train", "dev", "test"]


class Example(msgspec.Struct, frozen=True, omit_defaults=True):
    """A text and what is known of it. None means unknown: that head learns nothing from this text."""

    text: str
    language: str
    hate: float | None = None
    offensive: float | None = None
    threat: float | None = None
    cues: tuple[Range, ...] | None = None
    attack: tuple[Range, ...] | None = None  # the sentences that carry the abuse
    mwes: tuple[tuple[Range, ...], ...] | None = None
    english: str | None = None  # a translation, to keep the languages aligned

    @property
    def abusive(self) -> bool:
        return max(self.hate or 0, self.offensive or 0) > 0.5

    @property
    def label(self) -> Label:
        return "hate" if (self.hate or 0) > 0.5 else "offensive" if self.abusive else "clean"

    @property
    def harmless(self) -> bool:
        return self.hate == 0 and self.offensive == 0


def harmless(text: str, language: str, english: str | None = None) -> Example:
    return Example(text, language, hate=0, offensive=0, threat=0, cues=(), english=english)


def hashed_split(text: str, dev_share: float) -> Split:
    """A stable split for a corpus that has no development set of its own."""
    return "dev" if zlib.crc32(text.encode(errors="replace")) % 1000 < dev_share * 1000 else "train"


def strip_accents(text: str) -> str:
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    return unicodedata.normalize("NFC", bare).replace("đ", "d").replace("Đ", "D")


def fingerprint(normalised: str) -> str:
    """Equal for texts that differ only in case, accents, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", strip_accents(normalised).casefold())
