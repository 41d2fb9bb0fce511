"""Texts to time: distinct, seeded, and from test splits, which nothing was tuned on."""

import random
from collections.abc import Sequence
from pathlib import Path

from hateblur.batch.inputs import open_table
from hateblur.batch.inputs.table import Row
from hateblur.training.corpora import read_corpus


def sample(
    data: Path, corpora: Sequence[str], count: int, rng: random.Random, abusive: bool = False
) -> list[str]:
    rows = (row for name in corpora for row in read_corpus(name, data)["test"])
    return rng.sample(sorted({row.text for row in rows if row.abusive == abusive}), count)


def feed(data: Path, count: int, rng: random.Random) -> list[str]:
    """English tweets, half of them abusive."""
    halves = (sample(data, ["hateval", "olid"], count // 2, rng, abusive) for abusive in (True, False))
    texts = [text for half in halves for text in half]
    return rng.sample(texts, len(texts))


def ordinary(data: Path, pages: Path | None, count: int, rng: random.Random) -> list[str]:
    """Equal parts of English reviews and web text, news in five languages, and saved pages."""
    share = count // (3 if pages else 2) + 1
    texts = sample(data, ["ud-en-ewt"], share, rng) + sample(data, ["ntrex"], share, rng)
    if pages:
        blocks = {block for path in pages.glob("*.html") for block in page_blocks(path)}
        texts += rng.sample(sorted(blocks - set(texts)), share)
    return rng.sample(texts, count)


def page_blocks(path: Path) -> list[str]:
    with open_table(path) as table:
        return [row.get("text") for row in table if isinstance(row, Row)]
