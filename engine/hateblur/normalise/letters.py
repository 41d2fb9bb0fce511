"""Letters that stand for other letters: styled, look-alike, accented and invisible ones."""

import re
import unicodedata
from itertools import chain

INVISIBLE = "\u00ad\u034f\u180e\u200b-\u200f\u202a-\u202e\u2060-\u2064\u2066-\u2069\ufeff"
MARKS = "\u0300-\u036f\u0483-\u0489\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f"
LATIN = "A-Za-z\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u024f\u1e00-\u1eff"

_STYLED_BLOCKS = (
    range(0x0250, 0x02B0),  # small capitals
    range(0x1D00, 0x1D23),
    range(0xA730, 0xA732),
    range(0x2102, 0x2135),  # the letters missing from the mathematical alphabets
    range(0x249C, 0x24EA),  # circled
    range(0xFF10, 0xFF5B),  # full width
    range(0x1D400, 0x1D6A4),  # mathematical
    range(0x1D7CE, 0x1D800),
    range(0x1F110, 0x1F18A),  # squared
)
_LETTER_NAME = re.compile(r"LATIN (?:LETTER (SMALL) CAPITAL|(SMALL)? ?(?:CAPITAL)? ?LETTER) (\w)$")


def _unstyled(character: str) -> str:
    plain = unicodedata.normalize("NFKC", character)
    if len(plain) == 1 and plain.isascii():
        return plain if plain.isalnum() else character
    if match := _LETTER_NAME.search(unicodedata.name(character, "")):
        return match[3].lower() if match[1] or match[2] else match[3]
    return character


# One letter for one letter, so offsets do not move.
UNSTYLE = {
    code: plain for code in chain(*_STYLED_BLOCKS) if (plain := _unstyled(chr(code))) != chr(code)
} | dict.fromkeys(range(0xD800, 0xE000), "\ufffd")

_LOOK_ALIKES = {
    "a": "аαɑ", "b": "ЬьвβƄ", "c": "сϲς", "d": "ԁ", "e": "еεєё", "g": "ɡԍց", "h": "һнհ",
    "i": "іιїί", "j": "јϳ", "k": "кκ", "l": "ӏ", "m": "м", "n": "пηո", "o": "оοσօό", "p": "рρ",
    "q": "ԛ", "r": "гя", "s": "ѕ", "t": "тτ", "u": "υиսμ", "v": "νѵ", "w": "ԝωшѡ", "x": "хχ",
    "y": "уγү", "A": "АΑ", "B": "ВΒ", "C": "СϹ", "E": "ЕΕ", "H": "НΗҺ", "I": "ІΙӀ", "J": "Ј",
    "K": "КΚ", "M": "МΜ", "N": "ΝИ", "O": "ОΟ", "P": "РΡ", "S": "Ѕ", "T": "ТΤ", "X": "ХΧ",
    "Y": "УΥҮ", "Z": "Ζ",
}  # fmt: skip
TO_LATIN = {ord(twin): letter for letter, twins in _LOOK_ALIKES.items() for twin in twins}

has_latin = re.compile(f"[{LATIN}]").search
has_other_script = re.compile(f"[^\\W\\d_{LATIN}]").search
_INVISIBLE = re.compile(f"[{INVISIBLE}]+")
_MARKS = re.compile(f"[{MARKS}]+")
_NOT_AN_ACCENT = re.compile(f"(?![\u0300-\u0328])[{MARKS}]")
_STACKED = re.compile(f"[{MARKS}]{{3,}}")


def visible(word: str) -> str:
    """A Latin word in composed form, without invisible characters or decorative marks."""
    word = _NOT_AN_ACCENT.sub("", _STACKED.sub("", _INVISIBLE.sub("", word)))
    return _MARKS.sub("", unicodedata.normalize("NFC", word))


_UNACCENT = {
    code: unicodedata.normalize("NFD", chr(code))[0]
    for code in chain(range(0xC0, 0x250), range(0x1E00, 0x1F00))
} | str.maketrans("đĐðÐøØłŁı", "dDdDoOlLi")


def unaccented(text: str) -> str:
    return text.translate(_UNACCENT)


def in_case_of(original: str, word: str) -> str:
    """`word`, which is lower-case, written in the case of `original`."""
    if original.islower():
        return word
    if original.isupper() and len(original) > 1:
        return word.upper()
    return word[:1].upper() + word[1:] if original[:1].isupper() else word
