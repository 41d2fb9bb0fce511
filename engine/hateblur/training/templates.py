"""Expand the model-written contrast sets into examples. `contrast/README.md` gives their format."""

import random
import re
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from hateblur.training.examples import Example, Split, harmless, hashed_split

FOLDER = Path(__file__).parent / "contrast"
DEV_SHARE = 0.06
_FORMS = ("pl", "the_pl", "sg", "a_sg")
_INSERTS = {"hate": "hH", "insult": "ot", "clean": "c"}
_INNERMOST = re.compile(r"\{([^{}]*)\}")
_ENDING = re.compile(r"\[([^\[\]|]*)\|([^\[\]|]*)\]")
_TOP_LEVEL_BAR = re.compile(r"\|(?![^\[]*\])")

_ITALIAN_STEMS = {"di": "de", "a": "a", "da": "da", "in": "ne", "su": "su"}
_CONTRACTIONS = {
    "fr": {
        "de les ": "des ",
        "à les ": "aux ",
        "de le ": "du ",
        "à le ": "au ",
        "de un": "d'un",
        "que un": "qu'un",
    },
    "it": {
        f"{preposition} {article} ": f"{stem}{ending} "
        for preposition, stem in _ITALIAN_STEMS.items()
        for article, ending in {"i": "i", "gli": "gli", "le": "lle"}.items()
    },
}


@dataclass(frozen=True)
class _Group:
    feminine: bool
    forms: dict[str, str]


@dataclass(frozen=True)
class Line:
    """A label (`h`, `H`, `o`, `t` or `c`) and a text with slots."""

    label: str
    template: str


def _rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text("utf-8").splitlines() if line and line[0] != "#"]


class ContrastSets:
    """One language's templates. Whole sets are held out, so development lines have no twin in training."""

    def __init__(self, language: str) -> None:
        folder = FOLDER / language
        self.language = language
        self.groups: dict[str, list[_Group]] = defaultdict(list)
        for kind, gender, *forms in _rows(folder / "groups.tsv"):
            self.groups[kind].append(_Group(gender == "f", dict(zip(_FORMS, forms, strict=True))))
        self._lists = {name: _TOP_LEVEL_BAR.split(entries) for name, entries in _rows(folder / "lists.tsv")}
        self.lines: dict[Split, list[Line]] = {"train": [], "dev": []}
        for path in sorted(folder.glob("*.txt")):
            for block in re.sub(r"(?m)^#.*\n", "", path.read_text("utf-8")).strip().split("\n\n"):
                rows = [Line(row[0], row[2:]) for row in block.splitlines() if row]
                self.lines[hashed_split(block, DEV_SHARE)] += rows
        self._insertable = {
            (split, name): [
                line
                for line in lines
                if line.label in labels
                and len(line.template) < 110
                and not re.search(r'["«“]|\{(hate|insult|clean)\}', line.template)
            ]
            for split, lines in self.lines.items()
            for name, labels in _INSERTS.items()
        }

    def sample(self, split: Split, count: int, rng: random.Random) -> list[Example]:
        """Lines that vary more are drawn more often: a fixed sentence soon has nothing left to teach."""
        lines = self.lines[split]
        weights = [3 if "{hate}" in line.template else 2 if "{" in line.template else 1 for line in lines]
        return [self.expand(line, split, rng) for line in rng.choices(lines, weights, k=count)]

    def expand(self, line: Line, split: Split, rng: random.Random) -> Example:
        kind = "protected"
        if re.search(r"\{(the_|a_)?(pl|sg)\}", line.template) and line.label in "hH":
            odds = [0.68, 0.08, 0.14, 0.1] if line.label == "H" else [0.92, 0.08, 0, 0]
            kind = rng.choices(["protected", "slur", "thing", "other"], odds)[0]
        marked = self._fill(line.template, kind, split, rng)
        text = re.sub("[<>]", "", marked)
        if line.label == "c" or kind == "thing":
            return harmless(text, self.language)
        if kind == "other":
            return Example(text, self.language, hate=0)
        if line.label in "hH":
            # Offence stays unknown, or its head would echo the hate head's mistakes.
            return Example(text, self.language, hate=1)
        marks = enumerate(re.finditer("<[^<>]+>", marked))
        cues = tuple((mark.start() - 2 * n, mark.end() - 2 * n - 2) for n, mark in marks)
        return Example(text, self.language, 0, 1, threat=float(line.label == "t"), cues=cues or None)

    def _fill(self, template: str, kind: str, split: Split, rng: random.Random) -> str:
        group = rng.choice(self.groups[kind])

        def agree(text: str) -> str:
            return _ENDING.sub(r"\2" if group.feminine else r"\1", text)

        def slot(match: re.Match[str]) -> str:
            name = match[1]
            if "|" in name:
                return rng.choice(name.split("|"))
            if name.startswith("@"):
                return agree(rng.choice(self._lists[name[1:]]))
            if name in _INSERTS:
                inserted = rng.choice(self._insertable[split, name]).template
                return self._fill(inserted, "protected", split, rng).rstrip(".")
            return (
                rng.choice(self.groups["protected"]).forms["the_pl"]
                if name == "other_pl"
                else group.forms[name]
            )

        text, slots = agree(template), 1
        while slots:
            text, slots = _INNERMOST.subn(slot, text)
        text = " " + " ".join(text.split())
        for apart, together in _CONTRACTIONS.get(self.language, {}).items():
            text = text.replace(f" {apart}", f" {together}")
        return text[1:]


@cache
def contrast_sets(language: str) -> ContrastSets:
    return ContrastSets(language)


@cache
def _group_names(language: str) -> re.Pattern[str]:
    groups = contrast_sets(language).groups
    names = {
        group.forms[form].lower() for group in groups["protected"] + groups["slur"] for form in ("pl", "sg")
    }
    if language == "en":
        names |= {re.sub(" (people|person)$", "", name) for name in names}
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, sorted(names)))})\b")


def names_group(text: str, language: str) -> bool:
    """Whether the text names a protected group, kindly or not."""
    return bool(_group_names(language).search(text.lower()))
