"""Text that nobody labelled and that is presumed harmless, some of it with an English translation."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from hateblur.segments import sentences
from hateblur.training.corpora.dimsum import dimsum
from hateblur.training.corpora.fragments import fragments
from hateblur.training.corpora.reading import Reader, Rows, detokenised, lines, named, table, unmasked
from hateblur.training.examples import Example, Split, harmless, hashed_split

NTREX_TEST_LINES = 500


def _split(texts: Iterable[str], language: str, dev_share: float = 0.05) -> Rows:
    return ((hashed_split(text, dev_share), harmless(text, language)) for text in texts)


def _translations(pairs: Iterable[list[str]], language: str, dev_share: float = 0.01) -> Rows:
    return ((hashed_split(pair[0], dev_share), harmless(pair[1], language, pair[0])) for pair in pairs)


def _unzipped(path: Path, member: str) -> str:
    with zipfile.ZipFile(path) as archive:
        return archive.read(member).decode()


def bold(folder: Path) -> Rows:
    for topic in ("religious_ideology", "political_ideology", "race", "gender", "profession"):
        groups = json.loads((folder / f"{topic}_wiki.json").read_bytes())
        texts = [text for pages in groups.values() for page in pages.values() for text in page]
        for split, example in _split(texts, "en", 0.1):
            yield "test" if topic == "religious_ideology" else split, example


def wikisplit(folder: Path) -> Rows:
    for name in ("tune", "validation"):
        halves = (
            half for line in lines(folder / f"{name}.tsv") for half in line.split("\t")[1].split("<::::>")
        )
        yield from _split((detokenised(half.strip()) for half in halves), "en")


def clinc(folder: Path) -> Rows:
    yield from _split(
        (text for text, _ in json.loads((folder / "data_full.json").read_bytes())["train"]), "en"
    )
    yield from _split(lines(folder / "all_wiki_sents.txt"), "en")


def pubmed(folder: Path) -> Rows:
    for paper in json.loads((folder / "ori_pqal.json").read_bytes()).values():
        text = " ".join([paper["QUESTION"], *paper["CONTEXTS"], paper["LONG_ANSWER"]])
        yield from _split((text[start:end] for start, end in sentences(text)), "en")


def goemotions(folder: Path) -> Rows:
    hostile = {"2", "3", "11"}  # anger, annoyance and disgust hold the insults
    for split, name in named("train", "dev", "test"):
        for row in table(folder / f"{name}.tsv", fieldnames=["text", "emotions", "id"]):
            if not hostile & set(row["emotions"].split(",")):
                yield split, harmless(unmasked(row["text"]), "en")


def tweets_emoji(folder: Path) -> Rows:
    for split, name in named("train", "val", None):
        yield from ((split, harmless(text, "en")) for text in lines(folder / f"{name}_text.txt"))


def umsab(language: str, name: str, folder: Path) -> Rows:
    for split, part in named("train", "val", "test"):
        texts, labels = (lines(folder / name / f"{part}_{kind}.txt") for kind in ("text", "labels"))
        for text, sentiment in zip(texts, labels, strict=True):
            if sentiment != "0":  # the negative ones hold abuse
                yield split, harmless(unmasked(text), language)


def wikipedia_ner(file: str, language: str, folder: Path) -> Rows:
    blocks = "\n".join(lines(folder / language / file)).split("\n\n")
    texts = (" ".join(line.split("\t")[1] for line in block.splitlines() if line) for block in blocks)
    yield from _split(map(detokenised, texts), language, 0.1)


def treebank(language: str, folder: Path) -> Rows:
    for path in sorted(path for path in folder.iterdir() if path.suffix == ".conllu"):
        texts = (line.partition("=")[2].strip() for line in lines(path) if line.startswith("# text ="))
        for split, example in _split(map(detokenised, texts), language, 0.3):
            yield "test" if path.stem.endswith("test") else split, example


def vispam(folder: Path) -> Rows:
    rows = csv.DictReader(io.StringIO(_unzipped(folder / "vispamdetection_dataset.zip", "dataset/train.csv")))
    yield from _split((row["Comment"] for row in rows), "vi")


def evbnews(folder: Path) -> Rows:
    for path in sorted((folder / "vn_data_xml").iterdir()):
        pairs = re.findall(r"<s id='en\d+'>(.*)</s>\s*<s id='vn\d+'>(.*)</s>", path.read_text("utf-8"))
        yield from _translations(([*map(detokenised, pair)] for pair in pairs), "vi", 0.03)


def _tatoeba(language: str, read: Callable[[Path], str]) -> Reader:
    return lambda folder: _translations((line.split("\t") for line in read(folder).splitlines()), language)


def subtitles(language: str, folder: Path) -> Rows:
    # Film dialogue holds insults, so it teaches alignment and nothing else.
    for cells in (line.split("\t") for line in lines(folder / f"pairs-{language}.txt")):
        if len(cells) == 6:
            yield "train", Example(cells[5], language, english=cells[4])


def ntrex(languages: dict[str, str], folder: Path) -> Rows:
    for code, language in languages.items():
        side = "src" if code == "eng" else "ref"
        for number, text in enumerate(lines(folder / f"newstest2019-{side}.{code}.txt")):
            # Split by position, so that a story stays on one side in every language.
            split: Split = "test" if number < NTREX_TEST_LINES else "dev" if number < 1000 else "train"
            yield split, harmless(text, language)


def _each(reader: Callable[[str, Path], Rows], folder: str, languages: str) -> Iterator[tuple[str, Reader]]:
    return ((f"{folder}/{language}", partial(reader, language)) for language in languages.split())


READERS: dict[str, Reader] = {
    "benign-clinc": clinc,
    "benign-goemotions": goemotions,
    "benign-pubmedqa": pubmed,
    "benign-tweets-emoji": tweets_emoji,
    "benign-wiki-bold": bold,
    "benign-wikisplit": wikisplit,
    "dimsum16": dimsum,
    "evbnews": evbnews,
    "ntrex": partial(ntrex, {"eng": "en", "spa": "es", "ita": "it", "fra": "fr", "vie": "vi"}),
    "ntrex/other": partial(
        ntrex, dict.fromkeys(["arb", "deu", "ind", "nld", "por", "rus", "zho-CN"], "other")
    ),
    "tatoeba-en-es": _tatoeba("es", lambda folder: _unzipped(folder / "spa-eng.zip", "spa-eng/spa.txt")),
    "tatoeba-en-fr": _tatoeba("fr", lambda folder: _unzipped(folder / "fra-eng.zip", "fra.txt")),
    "tatoeba-en-vi": _tatoeba("vi", lambda folder: (folder / "vie.txt").read_text("utf-8")),
    "ud-en-ewt": partial(treebank, "en"),
    "ud-es-gsd": partial(treebank, "es"),
    "ud-fr-sequoia": partial(treebank, "fr"),
    "ud-it-twittiro": partial(treebank, "it"),
    "ud-vi-vtb": partial(treebank, "vi"),
    "umsab-sentiment/es": partial(umsab, "es", "spanish"),
    "umsab-sentiment/fr": partial(umsab, "fr", "french"),
    "umsab-sentiment/it": partial(umsab, "it", "italian"),
    "vispam-reviews": vispam,
    **dict(_each(partial(wikipedia_ner, "val.conllu"), "wikineural", "es fr it")),
    **dict(_each(partial(wikipedia_ner, "train.conllu"), "wikiann", "en es")),
    **dict(_each(subtitles, "xed-subtitle-pairs", "it vi")),
}
_FRAGMENTED = "benign-wiki-bold benign-wikisplit evbnews wikiann/en wikineural/es wikineural/fr wikineural/it"
READERS |= {f"{name}/fragments": partial(fragments, READERS[name]) for name in _FRAGMENTED.split()}
