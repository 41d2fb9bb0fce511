"""Cut text into sentences, and long text into passages that fit the model's window."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from hateblur.results import Range

# A full stop after an initial or a title does not end a sentence. The look-behind on the run of
# stops keeps the search linear on a text that is nothing but stops.
_BREAK = re.compile(
    r"(?<![.!?…])(?<!\b[A-Z])(?<!\b(?:Mr|Ms|Dr|St|Sr|vs))(?<!\b(?:Mrs|Sra|e\.g|i\.e))"
    r"[.!?…]++[\"'”’»)\]]*+(?=\s)|[\n。！？]"
)


def sentences(text: str) -> list[Range]:
    """The ranges of the text's sentences, without the white space around them."""
    found = []
    start = 0
    for end in [*(match.end() for match in _BREAK.finditer(text)), len(text)]:
        piece = text[start:end]
        if stripped := piece.strip():
            first = end - len(piece.lstrip())
            found.append((first, first + len(stripped)))
        start = end
    return found


def passages(text: str, offsets: Sequence[Range], window: int) -> list[Range]:
    """Ranges of tokens, at most `window` long, that together cover every token.

    Passages break between sentences. A sentence longer than the window is read in overlapping
    pieces, so that a phrase is whole in at least one of them.
    """
    if len(offsets) <= window:
        return [(0, len(offsets))] if offsets else []
    ends = [end for _, end in offsets]
    breaks = [bisect_left(ends, end + 1) for _, end in sentences(text)]
    found = []
    start = 0
    while len(offsets) - start > window:
        fitting = bisect_left(breaks, start + window + 1)
        if fitting and breaks[fitting - 1] > start:
            found.append((start, breaks[fitting - 1]))
            start = breaks[fitting - 1]
        else:
            found.append((start, start + window))
            start += window * 3 // 4
    return [*found, (start, len(offsets))]
