"""The ways people disguise a word, for training examples and benchmarks."""

import unicodedata
from collections.abc import Callable
from random import Random

Disguise = Callable[[str, Random], str]

_DIGITS = {"a": "4", "e": "3", "i": "1", "o": "0", "s": "5", "t": "7"}
_SYMBOLS = {"a": "@", "i": "!", "s": "$", "e": "€"}
_LOOK_ALIKES = {
    "a": "аα", "c": "с", "e": "е", "i": "іι", "j": "ј", "o": "оο", "p": "рρ", "s": "ѕ", "x": "х", "y": "у",
}  # fmt: skip
_STYLES = (
    "MATHEMATICAL BOLD {}", "MATHEMATICAL SANS-SERIF ITALIC {}", "MATHEMATICAL BOLD SCRIPT {}",
    "MATHEMATICAL BOLD FRAKTUR {}", "MATHEMATICAL MONOSPACE {}", "FULLWIDTH LATIN {}", "CIRCLED LATIN {}",
)  # fmt: skip
_ZERO_WIDTH = "\u200b\u200c\u200d\u2060\ufeff\u00ad"


def _substituting(table: dict[str, str], inner_only: str = "") -> Disguise:
    def substitute(word: str, random: Random) -> str:
        places = [i for i, letter in enumerate(word) if letter in table]
        # "!" at either end of a word is read as punctuation, by people too.
        places = [i for i in places if table[word[i]] != inner_only or 0 < i < len(word) - 1]
        letters = list(word)
        for place in random.sample(places, min(random.randint(1, 3), len(places), len(word) // 2)):
            letters[place] = random.choice(table[word[place]])
        return "".join(letters)

    return substitute


def styled(word: str, random: Random) -> str:
    style = random.choice(_STYLES)

    def restyle(letter: str) -> str:
        case = "CAPITAL" if letter.isupper() else "SMALL"
        name = f"{case} LETTER {letter}" if "LATIN" in style else f"{case} {letter}"
        return unicodedata.lookup(style.format(name.upper()))

    return "".join(restyle(letter) if letter.isascii() and letter.isalpha() else letter for letter in word)


def _at_inner_letter(change: Callable[[str, int, Random], str]) -> Disguise:
    return lambda word, random: change(word, random.randrange(1, len(word) - 1), random) if word[2:] else word


def stretched(word: str, random: Random) -> str:
    if not word:
        return word
    place = random.choice([i for i, letter in enumerate(word) if letter in "aeiou"] or [len(word) - 1])
    return word[:place] + word[place] * random.randint(2, 5) + word[place:]


def _mask(word: str, place: int, random: Random) -> str:
    size = 2 if place < len(word) - 2 and len(word) > 4 and random.random() < 0.3 else 1
    return word[:place] + "*" * size + word[place + size :]


DISGUISES: dict[str, Disguise] = {
    "digits": _substituting(_DIGITS),
    "symbols": _substituting(_SYMBOLS, inner_only="!"),
    "look-alikes": _substituting(_LOOK_ALIKES),
    "styled": styled,
    "zero-width": _at_inner_letter(lambda word, i, random: word[:i] + random.choice(_ZERO_WIDTH) + word[i:]),
    "dotted": lambda word, random: random.choice("...-_").join(word),
    "spaced": lambda word, _: " ".join(word),
    "stretched": stretched,
    "masked": _at_inner_letter(_mask),
}

# Slips of the keyboard, which lose more than a disguise and cannot always be undone.
MISSPELLINGS: dict[str, Disguise] = {
    "swapped": _at_inner_letter(lambda word, i, _: word[:i] + word[i + 1] + word[i] + word[i + 2 :]),
    "dropped": _at_inner_letter(lambda word, i, _: word[:i] + word[i + 1 :]),
    "doubled": _at_inner_letter(lambda word, i, _: word[: i + 1] + word[i:]),
    "split": _at_inner_letter(lambda word, i, _: f"{word[: i + 1]} {word[i + 1 :]}"),
}
