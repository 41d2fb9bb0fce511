"""The texts and word-by-word corrections that the normaliser learns from."""

import json
import re
import unicodedata
import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from hateblur.training.catalogue import entry
from hateblur.training.corpora import folder_of, read_corpus
from hateblur.training.corpora.reading import lines, table
from hateblur.training.examples import Example

Post = list[tuple[str, str]]  # each word as written, and its lower-case correction

_INFORMAL = (
    "dynahate", "gab-hate-corpus", "cad", "edos", "measuring-hate-speech", "toxic-spans", "olid", "hateval",
    "davidson", "benign-goemotions", "benign-tweets-emoji", "hateval-es", "offendes", "haspeede2020",
    "haspeede2018", "ami2020", "ud-it-twittiro", "xed-subtitle-pairs/it", "ftr", "mlma-fr",
    "cyberagression-large", "vihsd", "vispam-reviews", "xed-subtitle-pairs/vi",
)  # fmt: skip
_EDITED = (
    "benign-wikisplit", "benign-wiki-bold", "benign-pubmedqa", "ntrex", "evbnews", "ud-vi-vtb", "ud-es-gsd",
    "ud-fr-sequoia", "wikineural/es", "wikineural/fr", "wikineural/it", "tatoeba-en-es", "tatoeba-en-fr",
    "tatoeba-en-vi",
)  # fmt: skip
_TEXTS = _INFORMAL + _EDITED
_CORRECTIONS = ("wnut2015-lexnorm", "lexnorm-1.2", "multilexnorm", "vi-teencode")
_SWEARING = ("lexicon-surge", "ldnoobw")
CORPORA = tuple(dict.fromkeys(map(folder_of, (*_TEXTS, *_CORRECTIONS, *_SWEARING))))

_STANDARD_SAMPLE = 1000  # sentences from each corpus of edited text
_NOT_PROSE = re.compile(r"https?://\S+|[@#]\w+|&#?\w+;")
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*|[^\w\s]+")
# W-NUT's annotators rewrite the reclaimed word as the slur.
_RECLAIMED = {"nigger": "nigga", "niggers": "niggas"}


@dataclass
class Sources:
    texts: dict[str, list[Example]] = field(default_factory=lambda: defaultdict(list))
    edited: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))
    standard_posts: dict[str, list[Post]] = field(default_factory=lambda: defaultdict(list))
    held_out_vietnamese: list[str] = field(default_factory=list)
    posts: dict[str, list[Post]] = field(default_factory=lambda: defaultdict(list))
    held_out_posts: dict[str, list[Post]] = field(default_factory=lambda: defaultdict(list))
    teen_code: dict[str, str] = field(default_factory=dict)
    swear_words: set[str] = field(default_factory=set)


def words_of(text: str) -> list[str]:
    """Lower-case words and punctuation."""
    return _WORD.findall(_NOT_PROSE.sub(" ", unicodedata.normalize("NFC", text).lower().replace("’", "'")))


def read_sources(data: Path, open_only: bool) -> Sources:
    """Reads the training splits of those `CORPORA` that are in `data`."""
    usable = {name for name in CORPORA if _is_usable(data / name, open_only)}
    sources = Sources()
    for name in (name for name in _TEXTS if folder_of(name) in usable):
        splits = read_corpus(name, data)
        repeated = {example.text for example in splits["test"]}
        examples = [example for example in splits["train"] if example.text not in repeated]
        if name in _EDITED:
            _add_edited(sources, examples)
        else:
            for example in examples:
                sources.texts[example.language].append(example)
        if name in ("ntrex", "ud-vi-vtb"):
            sources.held_out_vietnamese += (e.text for e in splits["dev"] if e.language == "vi")
    for language, post in _posts(data, usable):
        held_out = zlib.crc32(repr(post).encode()) % 10 == 0
        (sources.held_out_posts if held_out else sources.posts)[language].append(post)
    if "lexnorm-1.2" in usable:
        older = _lexnorm(data / "lexnorm-1.2" / "corpus.v1.2.tweet")
        sources.posts["en"] += _by_conventions_of(sources.posts["en"], older)
    if "vi-teencode" in usable:
        rows = (line.lower().split("\t") for line in lines(data / "vi-teencode" / "teencode.txt"))
        sources.teen_code = {row[0].strip(): row[1].strip() for row in rows if len(row) == 2}
    if "lexicon-surge" in usable:
        rows_by_name = table(data / "lexicon-surge" / "profanity_en.csv")
        sources.swear_words |= {row["canonical_form_1"] for row in rows_by_name}
    if "ldnoobw" in usable:
        sources.swear_words.update(*(lines(data / "ldnoobw" / language) for language in ("es", "fr", "it")))
    return sources


def _add_edited(sources: Sources, examples: list[Example]) -> None:
    """A sample is kept out of the counts, to show the detector standard words that they lack."""
    every = max(len(examples) // _STANDARD_SAMPLE, 10)
    for number, example in enumerate(examples):
        for language, text in ((example.language, example.text), ("en", example.english)):
            if text and number % every:
                sources.edited[language].append(text)
            elif text:
                words = _WORD.findall(text.replace("’", "'"))
                sources.standard_posts[language].append([(word, word.lower()) for word in words])


def _is_usable(folder: Path, open_only: bool) -> bool:
    return folder.is_dir() and (entry(folder.name).open or not open_only)


def _posts(data: Path, usable: set[str]) -> Iterator[tuple[str, Post]]:
    if "wnut2015-lexnorm" in usable:
        for post in read_wnut(data / "wnut2015-lexnorm" / "train_data.json"):
            yield "en", [(word, _without_slur(word, gold)) for word, gold in post]
    if "multilexnorm" in usable:
        for language in ("es", "it", "vi"):
            for block in "\n".join(lines(data / "multilexnorm" / language / "train.norm")).split("\n\n"):
                cells = (line.partition("\t") for line in block.splitlines() if line)
                yield language, [(word, gold.lower().replace("_", " ")) for word, _, gold in cells]


def read_wnut(path: Path) -> list[Post]:
    return [list(zip(row["input"], row["output"], strict=True)) for row in json.loads(path.read_bytes())]


def _lexnorm(path: Path) -> Iterator[Post]:
    for block in re.split(r"^\d+\n", path.read_text("utf-8", errors="replace"), flags=re.MULTILINE):
        if rows := [line.split("\t") for line in block.splitlines() if line.count("\t") == 2]:
            yield [(word, _without_slur(word, gold.lower())) for word, _, gold in rows]


def _by_conventions_of(reference: list[Post], posts: Iterable[Post]) -> list[Post]:
    """Where two corpora disagree (one expands `lol`, the other `gonna`), the reference wins."""
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for word, gold in (pair for post in reference for pair in post):
        forms[word.lower()][gold] += 1
    usual = {
        word: form
        for word, counts in forms.items()
        for form, count in counts.most_common(1)
        if count >= max(2, 0.9 * counts.total())
    }
    return [[(word, usual.get(word.lower(), gold)) for word, gold in post] for post in posts]


def _without_slur(word: str, gold: str) -> str:
    """The reclaimed word stays non-standard, as the annotators have it, but with no correction."""
    if gold == word.lower() or gold not in _RECLAIMED:
        return gold
    return "" if word.lower() == _RECLAIMED[gold] else _RECLAIMED[gold]
