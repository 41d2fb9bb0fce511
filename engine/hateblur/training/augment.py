"""Vary texts as people do. Every change falls on both classes, so that none of them comes to mean abuse."""

import random
import re
from collections.abc import Callable, Mapping, Sequence

from msgspec.structs import replace

from hateblur.results import Range
from hateblur.training.examples import Example, strip_accents
from hateblur.training.normaliser.disguises import DISGUISES

_LONG_WORD = re.compile(r"[^\W\d_]{4,}")
_EMOJI = "😂🤣🙄😡🔥👍🙏😭💯😒😅👀✨🤷😤"


def _typo(word: str, rng: random.Random) -> str:
    at = rng.randrange(1, len(word) - 1)
    head, here, after, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
    return head + rng.choice([after + here, after, here * 2 + after, f" {here}{after}"]) + tail


def _change_word(text: str, change: Callable[[str, random.Random], str], rng: random.Random) -> str:
    if not (words := list(_LONG_WORD.finditer(text))):
        return text
    word = rng.choices(words, [len(word[0]) for word in words])[0]
    return text[: word.start()] + change(word[0], rng) + text[word.end() :]


def _join_words(text: str, rng: random.Random) -> str:
    spaces = [match.start() for match in re.finditer(r"(?<=\w) (?=\w)", text)]
    return text[: (at := rng.choice(spaces))] + text[at + 1 :] if spaces else text


def respell(example: Example, rng: random.Random, noise: float) -> Example:
    """`noise` is the chance of a typo or a disguise."""
    text = example.text
    if rng.random() < noise:
        kind = rng.random()
        if kind < 0.15:
            text = _join_words(text, rng)
        else:
            text = _change_word(text, _typo if kind < 0.6 else rng.choice([*DISGUISES.values()]), rng)
    if rng.random() < (0.18 if example.language == "vi" else 0.05):
        text = strip_accents(text)
    cues = example.cues if len(text) == len(example.text) or not example.cues else None
    ending = rng.random()
    if ending < 0.35:
        text = text.rstrip(". ") if text.endswith(".") else text + "." * text[-1].isalpha()
    elif ending < 0.38:
        text += " " + rng.choice(_EMOJI)
    return replace(example, text=text, cues=cues)


def surround(example: Example, fillers: Mapping[str, Sequence[str]], rng: random.Random) -> Example:
    """Put the text among harmless sentences, which teaches where in a post the abuse is."""
    if not (pool := fillers.get(example.language)):
        return example
    before, after = rng.choice([(1, 0), (1, 0), (0, 1), (1, 1), (2, 0), (3, 0), (4, 1)])
    head = "".join(f"{sentence} " for sentence in rng.choices(pool, k=before))
    body = example.text + "." * example.text[-1].isalnum()

    def shifted(ranges: Sequence[Range]) -> tuple[Range, ...]:
        return tuple((start + len(head), end + len(head)) for start, end in ranges)

    return replace(
        example,
        text=" ".join([head + body, *rng.choices(pool, k=after)]),
        cues=example.cues and shifted(example.cues),
        attack=shifted([(0, len(body))]) if example.abusive else None,
    )
