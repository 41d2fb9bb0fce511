"""JavaScript counts a character beyond U+FFFF as two; Python counts it as one."""

import re
from bisect import bisect_left
from collections.abc import Callable

_WIDE = re.compile("[\U00010000-\U0010ffff]")


def utf16_offsets(text: str) -> Callable[[int], int]:
    """A function from offsets into `text` in code points to the same places in UTF-16 units."""
    wide = [] if text.isascii() else [match.start() for match in _WIDE.finditer(text)]
    return (lambda offset: offset + bisect_left(wide, offset)) if wide else int
