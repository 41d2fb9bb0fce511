"""Builds the served lexicon's entries from lists of expressions and from annotated text."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise, product
from pathlib import Path

from hateblur.mwe.chains import Chain
from hateblur.mwe.lexicon import GAP, Lexicon, Source, with_beginnings, word_key
from hateblur.mwe.words import split
from hateblur.training.corpora.reading import lines
from hateblur.training.mwe import corpora

Annotated = tuple[Sequence[str], Sequence[Chain]]  # a text's keys, and its expressions

_PARTICLES = {"up", "down", "out", "off", "in", "on", "over", "away", "back", "around", "through", "together"}
_SLOTS = {"one's", "someone's", "somebody's", "someone", "somebody", "something"}


def _entry(keys: Sequence[str], chain: Chain) -> str:
    later = (keys[b] if b - a == 1 else f"{GAP} {keys[b]}" for a, b in pairwise(chain))
    return " ".join([keys[chain[0]], *later])


def _variants(entry: str) -> set[str]:
    """A gap may be empty, and an object may come before a particle: "pick it up"."""
    keys = [key for key in entry.split(" ") if key != GAP]
    phrasal = len(keys) == 2 and keys[1] in _PARTICLES
    return {entry, " ".join(keys), f" {GAP} ".join(keys) if phrasal else entry}


def _phrase_entry(phrase: str, lemmas: Mapping[str, str]) -> str:
    keys = []
    for chunk in phrase.split():
        keys += (
            [GAP] if chunk in _SLOTS or chunk == GAP else [word_key(word, lemmas) for word in split(chunk)]
        )
    return " ".join(keys).strip(f"{GAP} ")


def abusive_idioms() -> Iterator[str]:
    for line in lines(Path(__file__).with_name("abusive_idioms.txt")):
        if line and not line.startswith("#"):
            yield from map(" ".join, product(*(choice.split("|") for choice in line.split())))


def listed_entries(
    data: Path, verbal: Iterable[corpora.Sentence], lemmas: Mapping[str, str]
) -> dict[str, int]:
    """The entries, with their beginnings, that do not come from the head's own training text."""
    listed = [(_phrase_entry(idiom, lemmas), Source.IDIOM) for idiom in corpora.wiktionary_idioms(data)]
    for lemma in corpora.wordnet_multiwords(data):
        listed.append((_phrase_entry(lemma, lemmas), Source.WORDNET if lemma.islower() else Source.NAME))
    for sentence in verbal:
        for chain in sentence.mwes:
            listed.append((_entry([word_key(word, lemmas) for word in sentence.words], chain), Source.VERBAL))
    entries: defaultdict[str, int] = defaultdict(int)
    for entry, source in listed:
        for variant in _variants(entry):
            entries[variant] |= 1 << source
    for idiom in abusive_idioms():
        entries[_phrase_entry(idiom, lemmas)] |= 1 << Source.ABUSIVE
    return with_beginnings(entries)


def annotated_entries(texts: Sequence[Annotated]) -> dict[str, int]:
    """The texts' expressions, with their beginnings, graded by how often an occurrence was marked."""
    marked = Counter(_entry(keys, chain) for keys, chains in texts for chain in chains)
    known = with_beginnings({variant: 1 for entry in marked for variant in _variants(entry)})
    lexicon = Lexicon({}, lambda entry: known.get(entry, 0))
    met = Counter(match.entry for keys, _ in texts for match in lexicon.matches(keys))
    variants = {variant for entry in marked for variant in _variants(entry)}
    return with_beginnings({entry: 1 << _grade(marked[entry], met[entry]) for entry in variants})


def _grade(marked: int, met: int) -> Source:
    if met <= 1 and marked == met:
        return Source.ONCE
    return (
        Source.USUALLY if marked > 0.66 * met else Source.SOMETIMES if marked > 0.25 * met else Source.SELDOM
    )
