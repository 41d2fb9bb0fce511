"""Names and loose phrases, as they stand alone in a page's links, labels and table cells."""

import random
from pathlib import Path

import regex

from hateblur.training.corpora.reading import Reader, Rows
from hateblur.training.examples import harmless
from hateblur.wordlists import swear_words

LONGEST_PHRASE = 4
_NAME = regex.compile(r"(?<=\w )\p{Lu}[\w-]+(?: \p{Lu}[\w-]+)*")


def fragments(read: Reader, folder: Path) -> Rows:
    """The names in each of a harmless corpus's sentences, and one phrase. They keep its split."""
    for split, example in read(folder):
        if split == "test" or not (words := example.text.split()):
            continue
        rng = random.Random(example.text)
        start = rng.randrange(len(words))
        phrase = " ".join(words[start : start + rng.randint(1, LONGEST_PHRASE)]).strip(",;")
        for text in (*_NAME.findall(example.text), phrase):
            # Out of its sentence, a rude word may well be an insult.
            if not swear_words().find(text):
                yield split, harmless(text, example.language)
