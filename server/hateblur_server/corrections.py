"""A user's corrections, and what they do to the spans of a text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal

from msgspec import Struct

from hateblur.cells import escape
from hateblur.ranges import clusters, grown, merged
from hateblur.results import Label, Range, Result, Span

Verdict = Literal["fine", "hide"]
_WORD = re.compile(r"\S+")


class Correction(Struct, frozen=True):
    id: str
    text: str
    verdict: Verdict
    label: Label
    created: int


class Corrections:
    """Corrections, oldest first, made ready for look-up. Where two disagree, the later one wins."""

    def __init__(self, items: Iterable[Correction] = ()) -> None:
        self.items = tuple(items)
        self._fine = {item.text: age for age, item in enumerate(self.items) if item.verdict == "fine"}
        # A selection may cross paragraphs, which are scanned apart, so each of its lines is a phrase.
        self._hide = {
            phrase: age
            for age, item in enumerate(self.items)
            if item.verdict == "hide"
            for line in item.text.splitlines()
            if (phrase := _fold(line))
        }

    def apply(self, texts: Sequence[str], results: list[Result]) -> list[Result]:
        if not self.items:
            return results
        # One search a phrase for the whole request, not one for each text.
        together = _fold(" ".join(texts))
        present = [phrase for phrase in self._hide if phrase in together]
        return [self._correct(text, result, present) for text, result in zip(texts, results, strict=True)]

    def to_csv(self) -> bytes:
        """`text,label`, each text once with its latest label. The mark in front tells Excel it is UTF-8."""
        table = io.StringIO()
        writer = csv.writer(table, quoting=csv.QUOTE_ALL)  # a ";" must not start a cell in any locale
        table.write("text,label\r\n")
        writer.writerows({escape(item.text): item.label for item in self.items}.items())
        return table.getvalue().encode("utf-8-sig", errors="replace")

    def _correct(self, text: str, result: Result, phrases: list[str]) -> Result:
        fine_since = self._fine.get(text, -1)
        hidden = list(_find(text, [phrase for phrase in phrases if self._hide[phrase] > fine_since]))
        if fine_since < 0 and not hidden:
            return result
        kept = result.spans if fine_since < 0 else ()
        return replace(result, spans=tuple(merged([*kept, *hidden])))


def _fold(text: str) -> str:
    return " ".join(text.casefold().split())


def _origins(text: str) -> list[int]:
    """For each character of the folded text, its place in the text."""
    places: list[int] = []
    for word in _WORD.finditer(text):
        places += (place for place in range(*word.span()) for _ in text[place].casefold())
        places.append(word.end())
    return places


def _find(text: str, phrases: list[str]) -> Iterator[Span]:
    folded = _fold(text) if phrases else ""
    origins: list[int] = []
    characters: list[Range] = []
    for phrase in phrases:
        end = 0
        while (start := folded.find(phrase, end)) >= 0:
            end = start + len(phrase)
            # A single word must stand alone: hiding "ass" leaves "class" be.
            if " " in phrase or not (_inside_word(folded, start) or _inside_word(folded, end)):
                if not origins:
                    origins, characters = _origins(text), clusters(text)
                yield Span(*grown((origins[start], origins[end - 1] + 1), characters), "custom", 1.0)


def _inside_word(folded: str, place: int) -> bool:
    # Only letters that have a case count: scripts without it mostly have no spaces either.
    return 0 < place < len(folded) and folded[place - 1].islower() and folded[place].islower()
