"""A saved web page: one row for each block of text that a reader would see."""

from html.parser import HTMLParser

from hateblur.batch.inputs.lines import Lines
from hateblur.batch.inputs.table import BadRow, Row, Table

_UNSEEN = {"script", "style", "template", "noscript", "iframe"}
_INLINE = {
    *("a", "abbr", "b", "bdi", "bdo", "big", "br", "cite", "code", "data", "del", "dfn", "em"),
    *("font", "i", "img", "ins", "kbd", "mark", "nobr", "q", "s", "samp", "small", "span"),
    *("strike", "strong", "sub", "sup", "time", "tt", "u", "var", "wbr"),
}


class _Blocks(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.blocks: list[tuple[int, str]] = []  # line and text
        self._pieces: list[str] = []
        self._line = 1
        self._unseen = 0

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _UNSEEN:
            self._unseen += 1
        elif tag in ("br", "img"):
            self.handle_data(f" {dict(attrs).get('alt') or ''} ")
        elif tag not in _INLINE:
            self.end_block()

    def handle_endtag(self, tag: str) -> None:
        if tag in _UNSEEN:
            self._unseen = max(self._unseen - 1, 0)
        elif tag not in _INLINE:
            self.end_block()

    def handle_data(self, data: str) -> None:
        if self._unseen or not (self._pieces or data.strip()):
            return
        if not self._pieces:
            self._line = self.getpos()[0] + data.removesuffix(data.lstrip()).count("\n")
        self._pieces.append(data)

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        # As browsers do. Older Pythons fail an assertion on sections that they do not know.
        return self.parse_bogus_comment(i)

    def end_block(self) -> None:
        if self._pieces and not self._unseen:
            self.blocks.append((self._line, " ".join("".join(self._pieces).split())))
            self._pieces = []


def read_page(lines: Lines) -> Table:
    parser = _Blocks()
    parser.feed(lines.read_all())
    parser.close()
    parser.end_block()
    rows = (
        BadRow(number, line, problem)
        if (problem := lines.problem(text))
        else Row(number, line, {"text": text})
        for number, (line, text) in enumerate(parser.blocks, 1)
    )
    return lines.table(["text"], rows, has_columns=False)
