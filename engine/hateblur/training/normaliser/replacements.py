"""The table of each non-standard word's usual correction."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from importlib.resources import files

from hateblur.normalise.language import LANGUAGES, VI
from hateblur.normalise.letters import unaccented
from hateblur.normalise.lexicon import SWEAR, Lexicon
from hateblur.normalise.spelling import makes_slur
from hateblur.training.normaliser.sources import Post

Corrections = dict[str, Counter[str]]


def count_corrections(posts: Iterable[Post]) -> Corrections:
    counts: Corrections = defaultdict(Counter)
    for post in posts:
        for (word, gold), (_, following) in zip(post, [*post[1:], ("", ".")], strict=True):
            if gold and following:  # an empty correction merges two words
                counts[word.lower()][gold] += 1
    return dict(counts)


def written_abbreviations(language: str) -> dict[str, str]:
    """The model-written list, for what the corpora lack."""
    rows = (files(__package__) / "abbreviations" / f"{language}.txt").read_text("utf-8").splitlines()
    pairs = (row.split(": ") for row in rows if not row.startswith("#"))
    return {short: full for full, shorts in pairs for short in shorts.split()}


def usual_corrections(counts: Corrections, lexicon: Lexicon, language: str) -> dict[str, str]:
    table = {}
    for word, golds in counts.items():
        gold, count = golds.most_common(1)[0]
        frequency = lexicon.frequencies(word)[LANGUAGES.index(language)]
        needed = 1 + (frequency >= 42) + 2 * (frequency >= 55)  # a common word is probably standard
        if count >= needed and 2 * count > golds.total() and is_safe(word, gold, lexicon):
            table[word] = gold
    if language == LANGUAGES[VI]:  # accents alone are restored in context
        table = {word: gold for word, gold in table.items() if unaccented(gold) != word}
    return table


def is_safe(word: str, gold: str, lexicon: Lexicon) -> bool:
    """Whether this is a correction that may be made wherever the word is found."""
    if gold == word or not any(map(str.isalpha, word)) or makes_slur(word, gold):
        return False
    return lexicon.kinds.get(word) != SWEAR or any(lexicon.kinds.get(part) for part in gold.split())
