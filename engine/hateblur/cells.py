"""Keep text that is written to a CSV file from running as a formula in a spreadsheet."""

import re

# Spreadsheets skip blanks before a formula, and some read the full-width signs too. Leading apostrophes
# are matched so that a text which only looks escaped is escaped again, and survives the round trip.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|[\s\x00\ufeff]*[=+\-@＝＋－＠])")


def escape(text: str) -> str:
    """The text, behind an apostrophe if a spreadsheet could take it for a formula."""
    return "'" + text if _FORMULA.match(text) else text


def unescape(text: str) -> str:
    """The exact inverse of `escape`. Any other cell comes back unchanged."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text
