"""Arithmetic on ranges and spans."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import get_args

import regex

from hateblur.results import Category, Range, Span

_GRAVITY = {category: -rank for rank, category in enumerate(get_args(Category))}


def joined(ranges: Iterable[Range], text: str) -> list[Range]:
    """Sorted ranges, with those that overlap or have only spaces between them made one."""
    result: list[Range] = []
    for start, end in sorted(ranges):
        if result and not text[result[-1][1] : start].strip(" "):
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        else:
            result.append((start, end))
    return result


def grown(part: Range, units: Sequence[Range]) -> Range:
    """The range, widened so that it cuts none of the sorted, disjoint `units`."""
    start, end = part
    first = bisect_right(units, start, key=lambda unit: unit[1])
    last = bisect_left(units, end, key=lambda unit: unit[0]) - 1
    return (min(start, units[first][0]), max(end, units[last][1])) if first <= last else part


def merged(spans: Iterable[Span]) -> list[Span]:
    """Sorted spans that do not overlap. Where two did, the graver category and its score stand."""
    result: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if result and span.start < result[-1].end:
            graver = max(result[-1], span, key=lambda each: (_GRAVITY[each.category], each.score))
            result[-1] = replace(graver, start=result[-1].start, end=max(span.end, result[-1].end))
        else:
            result.append(span)
    return result


def without(spans: Iterable[Span], holes: Sequence[Range], text: str) -> Iterator[Span]:
    """What is left of the spans around the sorted `holes`, less white space."""
    for span in spans:
        first, last = (bisect_left(holes, at, key=lambda hole: hole[0]) for at in (span.start, span.end))
        edges = [span.start, *(edge for hole in holes[first:last] for edge in hole), span.end]
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            piece = text[start:end]
            if piece.strip():
                yield Span(end - len(piece.lstrip()), start + len(piece.rstrip()), span.category, span.score)


def clusters(text: str) -> list[Range]:
    """The characters, as readers see them, that take more than one code point."""
    if text.isascii():
        return []
    return [match.span() for match in regex.finditer(r"\X", text) if match.end() - match.start() > 1]
