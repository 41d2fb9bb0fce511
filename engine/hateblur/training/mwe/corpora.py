"""Readers for the corpora annotated with MWEs, and for the lists of expressions."""

import gzip
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import iterparse

from hateblur.errors import HateblurError
from hateblur.mwe.chains import Chain
from hateblur.training.corpora.dimsum import read_dimsum
from hateblur.training.corpora.reading import lines

DIMSUM, STREUSLE, PARSEME = "dimsum16", "streusle-4.3", "parseme-1.1-en"
WIKTIONARY, WORDNET = "wiktionary-idioms", "oewn-multiwords"

# In STREUSLE's .vis: a word, its label, and the strong (_) or weak (~) links on either side of them.
_VIS_WORD = re.compile(
    r"(?P<before>(?<![^ ])[_~](?=[^ |]))?(?P<word>[^ ][^ _~|]*)(?:\|(?P<label>[^ _~]+))?(?P<after>[_~])?"
)


@dataclass
class Sentence:
    words: list[str]
    mwes: list[Chain]  # strong expressions, as places in `words`
    lemmas: list[str] = field(default_factory=list)  # empty if the corpus has none
    # By a word's place or its expression's first place: a category, then any supersense ("N-n.BODY").
    labels: dict[int, str] = field(default_factory=dict)
    weak: list[Chain] = field(default_factory=list)
    tweet: bool = False


def _existing(path: Path) -> Path:
    if not path.is_file():
        raise HateblurError(f"MWE training needs {path}. `hateblur data fetch` gets it.")
    return path


def _blocks(path: Path) -> Iterator[list[list[str]]]:
    """The sentences of a CoNLL-like file, without comments, token ranges and empty nodes."""
    for block in "\n".join(lines(_existing(path))).split("\n\n"):
        rows = (line.split("\t") for line in block.split("\n"))
        if words := [row for row in rows if row[0].isdigit()]:
            yield words


def _chains(members: Iterable[tuple[object, int]]) -> list[Chain]:
    """Gather (expression, place) pairs."""
    places = defaultdict(list)
    for expression, place in members:
        places[expression].append(place)
    return sorted(tuple(chain) for chain in places.values() if len(chain) > 1)


def dimsum(data: Path, split: str) -> list[Sentence]:
    found = read_dimsum(_existing(data / DIMSUM / f"dimsum16.{split}"))
    return [Sentence(words, mwes, lemmas, tweet=tweet) for words, mwes, lemmas, tweet in found]


def dimsum_tweets(data: Path, split: str) -> list[Sentence]:
    return [sentence for sentence in dimsum(data, split) if sentence.tweet]


def streusle(data: Path, split: str) -> list[Sentence]:
    """From the split's .conllulex file or else its .vis file, which has no lemmas."""
    path = data / STREUSLE / split / f"streusle.ud_{split}.conllulex"
    if path.exists():
        return [_from_conllulex(rows) for rows in _blocks(path)]
    return [_from_vis(line.split("\t")[1]) for line in lines(_existing(path.with_suffix(".vis"))) if line]


def _from_conllulex(rows: list[list[str]]) -> Sentence:
    strong, weak = (
        _chains((row[column].split(":")[0], place) for place, row in enumerate(rows) if row[column] != "_")
        for column in (10, 15)
    )
    labels = {
        place: row[18].partition("-")[2].replace("|", ":") for place, row in enumerate(rows) if row[11] != "_"
    }
    return Sentence([row[1] for row in rows], strong, [row[2] for row in rows], labels, weak)


def _from_vis(line: str) -> Sentence:
    words: list[str] = []
    strong: list[int] = []  # for each word, the first place of its strong expression
    weak: list[int] = []
    labels = {}
    before_gap: list[int] = []
    link = None
    for place, match in enumerate(_VIS_WORD.finditer(line)):
        previous = place - 1
        if match["before"] and before_gap:
            link, previous = match["before"], before_gap.pop()
        words.append(match["word"])
        strong.append(strong[previous] if link == "_" else place)
        weak.append(weak[previous] if link else place)
        if match["label"]:
            labels[strong[place]] = match["label"]
        link = match["after"]
        if link and line.startswith(" ", match.end()):
            before_gap.append(place)
            link = None
    mwes, linked = (
        _chains((first, place) for place, first in enumerate(firsts)) for firsts in (strong, weak)
    )
    return Sentence(words, mwes, [], labels, [chain for chain in linked if chain not in mwes])


def parseme(data: Path, split: str) -> list[Sentence]:
    """Only verbal expressions are marked."""
    found = []
    for rows in _blocks(data / PARSEME / f"{split}.cupt"):
        marks = [
            (mark.partition(":"), place) for place, row in enumerate(rows) for mark in row[10].split(";")
        ]
        mwes = _chains((number, place) for (number, _, _), place in marks if number.isdigit())
        labels = {place: f"V.{category}" for (_, _, category), place in marks if category}
        found.append(Sentence([row[1] for row in rows], mwes, [row[2] for row in rows], labels))
    return found


def commonest_lemmas(sentences: Iterable[Sentence]) -> dict[str, str]:
    """In lower case, for the words that differ from their commonest lemma."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for word, lemma in zip(sentence.words, sentence.lemmas, strict=False):
            counts[word.lower()][lemma.lower()] += 1
    commonest = {word: lemmas.most_common(1)[0][0] for word, lemmas in counts.items()}
    return {word: lemma for word, lemma in commonest.items() if word != lemma and lemma.isalpha()}


def lemmas_of(sentence: Sentence, fallback: Mapping[str, str]) -> list[str]:
    """The corpus's own lemmas where it has them, in lower case."""
    lemmas = sentence.lemmas or [fallback.get(word.lower(), word) for word in sentence.words]
    return [lemma.lower() for lemma in lemmas]


def wiktionary_idioms(data: Path) -> list[str]:
    return lines(_existing(data / WIKTIONARY / "wiktionary.txt"))


def wordnet_multiwords(data: Path) -> list[str]:
    """From Open English WordNet's release, or else from a list of its lemmas, one a line."""
    release = data / WORDNET / "english-wordnet-2024.xml.gz"
    if not release.exists():
        return lines(_existing(data / WORDNET / "oewn-2024-multiword-lemmas.txt"))
    with gzip.open(release) as file:
        forms = {element.get("writtenForm", "") for _, element in iterparse(file) if element.tag == "Lemma"}
    return sorted(form for form in forms if " " in form)
