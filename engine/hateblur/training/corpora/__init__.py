"""The corpora that recipes can name, read from a data folder with one sub-folder for each."""

from collections import defaultdict
from pathlib import Path

from hateblur.errors import HateblurError
from hateblur.training.corpora import abuse_en, abuse_other, ordinary
from hateblur.training.corpora.reading import Reader
from hateblur.training.examples import Example, Split

READERS: dict[str, Reader] = {**abuse_en.READERS, **abuse_other.READERS, **ordinary.READERS}


def folder_of(name: str) -> str:
    """A name such as `ntrex/other` picks one part of a corpus's folder."""
    return name.partition("/")[0]


def read_corpus(name: str, data: Path) -> dict[Split, list[Example]]:
    """A corpus's examples by split, without blank or repeated texts."""
    if name not in READERS:
        raise HateblurError(
            f"There is no corpus named {name!r}. The corpora are: {', '.join(sorted(READERS))}"
        )
    splits: dict[Split, dict[str, Example]] = defaultdict(dict)
    try:
        for split, example in READERS[name](data / folder_of(name)):
            if example.text.strip():
                splits[split].setdefault(example.text, example)
    except FileNotFoundError as error:
        raise HateblurError(
            f"The corpus {name} needs {error.filename}. `hateblur data fetch` gets it or says where to ask."
        ) from error
    return {split: list(splits[split].values()) for split in ("train", "dev", "test")}
