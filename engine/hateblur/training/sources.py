"""Draw training texts from corpora and contrast sets, leaving out whatever is held out anywhere."""

import json
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from itertools import cycle, islice
from pathlib import Path

from hateblur.errors import HateblurError
from hateblur.normalise import Normaliser
from hateblur.segments import sentences
from hateblur.tokens import LANGUAGES
from hateblur.training.augment import respell, surround
from hateblur.training.corpora import READERS, folder_of, read_corpus
from hateblur.training.examples import Example, Split, fingerprint
from hateblur.training.templates import contrast_sets, names_group

CONTRAST = "contrast/"
MAX_CHARACTERS = 440  # longer texts cost much and would not fit the window whole
DEV_ROWS = 1000

# `name:part` draws on a part of a source.
_PARTS: dict[str, Callable[[Example], bool]] = {
    "": lambda example: True,
    "abusive": lambda example: example.abusive,
    "rest": lambda example: not example.abusive,
    "harmless": lambda example: example.harmless,
    "groups": lambda example: not example.abusive and names_group(example.text, example.language),
}


def texts_to_exclude(folder: Path) -> Iterator[str]:
    """The `text` of every row of the folder's JSONL files."""
    for path in sorted(folder.glob("*.jsonl")):
        with path.open(encoding="utf-8") as rows:
            yield from (json.loads(row)["text"] for row in rows if row.strip())


def check_source(source: str, data: Path) -> None:
    name, _, part = source.partition(":")
    if name not in READERS and name.removeprefix(CONTRAST) not in LANGUAGES:
        raise HateblurError(
            f"There is no corpus named {name!r}. A recipe can draw on: {', '.join(sorted(READERS))}"
        )
    if part not in _PARTS:
        raise HateblurError(f"{source}: a part is one of {', '.join(filter(None, _PARTS))}")
    if name in READERS and not (data / folder_of(name)).is_dir():
        raise HateblurError(
            f"{data} has no {folder_of(name)}. `hateblur data fetch` gets it or says where to ask."
        )


class Sources:
    def __init__(
        self, names: list[str], data: Path, normaliser: Normaliser, excluded: Iterable[str], seed: int
    ):
        self._names, self._seed = names, seed
        self._fingerprint = cache(lambda text: fingerprint(normaliser(text).text))
        used = {name for name in names if not name.startswith(CONTRAST)}
        # Corpora overlap, so the test rows of those that the recipe does not use are held out too.
        present = {name for name in READERS if (data / folder_of(name)).is_dir()}
        self._corpora = {name: read_corpus(name, data) for name in sorted(used | present)}
        held_out = [row.text for corpus in self._corpora.values() for row in corpus["test"]]
        self._tested = {*map(self._fingerprint, [*held_out, *excluded])}
        self.development = {name: self._development(name) for name in names}
        self._held_out = self._tested | {
            self._fingerprint(row.text) for rows in self.development.values() for row in rows
        }
        self._fillers: dict[str, list[str]] = defaultdict(list)
        for name in names:
            for row in self._rows(name, "train", 1500):
                short = 12 < len(row.text) < 80 and row.text[-1] in ".!?" and len(sentences(row.text)) == 1
                if short and row.harmless and not name.startswith(CONTRAST) and self._is_free(row):
                    self._fillers[row.language].append(row.text)

    def _is_free(self, example: Example) -> bool:
        return self._fingerprint(example.text) not in self._held_out

    def _rows(self, name: str, split: Split, count: int | None) -> list[Example]:
        rng = random.Random(f"{self._seed} {name} {split}")
        if name.startswith(CONTRAST):
            return contrast_sets(name.removeprefix(CONTRAST)).sample(split, count or 60_000, rng)
        rows = [row for row in self._corpora[name][split] if len(row.text) <= MAX_CHARACTERS]
        return rng.sample(rows, min(count or len(rows), len(rows)))

    def _development(self, name: str) -> list[Example]:
        rows = {self._fingerprint(row.text): row for row in self._rows(name, "dev", DEV_ROWS)}
        return [row for key, row in rows.items() if key not in self._tested]

    def texts(self) -> Iterator[str]:
        """All the training text, as it was written."""
        return (row.text for name in self._names for row in self._rows(name, "train", None))

    def draw(self, source: str, count: int, skip: int = 0) -> list[Example]:
        """Rows in the source's seeded order, from `skip` on, going round again if there are too few."""
        name, _, part = source.partition(":")
        everything = self._rows(name, "train", 2 * (skip + count) if name.startswith(CONTRAST) else None)
        usable = cycle(row for row in everything if _PARTS[part](row) and self._is_free(row))
        return list(islice(usable, skip, skip + count))

    def mixed(self, mix: Mapping[str, int], drawn: Mapping[str, int], rng: random.Random) -> list[Example]:
        """Augmented rows. `drawn` says how many each source has given already."""
        examples = []
        for source, count in mix.items():
            noise = 0.2 if source.startswith(CONTRAST) else 0.07
            for example in self.draw(source, count, drawn.get(source, 0)):
                if example.mwes is None and example.english is None:
                    example = respell(example, rng, noise)
                    known = example.harmless or example.abusive
                    if known and len(example.text) < 120 and rng.random() < 0.08:
                        example = surround(example, self._fillers, rng)
                examples.append(example)
        return examples
