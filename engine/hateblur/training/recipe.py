"""A recipe: a TOML file that says what to train, on what."""

from collections import Counter
from typing import Annotated

import msgspec

from hateblur.bundle import Manifest

Count = Annotated[int, msgspec.Meta(gt=0)]


class _Strict(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    pass


class Phase(_Strict, frozen=True):
    """One pass over a fresh draw of texts, with a learning rate that moves in a straight line.

    `mix` gives the rows to draw from each source. `hardest` gives, for a source with clean labels, how
    many rows to try on the model and how many of its worst mistakes to add. `depth` trains only the layers
    up to that exit; the last phase's depth is the bundle's.
    """

    name: str
    rate: tuple[float, float]
    mix: dict[str, Count]
    hardest: dict[str, tuple[Count, Count]] = {}
    depth: Count | None = None

    @property
    def drawn(self) -> Counter[str]:
        """How many rows of each source it uses up."""
        return Counter(self.mix) + Counter({source: tried for source, (tried, _) in self.hardest.items()})


class Gate(_Strict, frozen=True):
    """The tiny first stage, trained last, on the encoder's finished embeddings."""

    mix: dict[str, Count]
    rate: float = 3e-3


class MweTeacher(_Strict, frozen=True):
    """A larger English encoder, whose MWE heads label the texts of `mix` for the served head."""

    encoder: str
    mix: dict[str, Count]


class Recipe(_Strict, frozen=True, tag_field="system", tag="cascade"):
    """The product's own model."""

    name: str
    encoder: str
    phases: Annotated[list[Phase], msgspec.Meta(min_length=1)]
    gate: Gate
    mwe_teacher: MweTeacher | None = None
    # For harmless sources: the share of their development texts that `standard` may blur.
    false_alarms: dict[str, float] = {}
    exits: tuple[Count, ...] = (2, 4, 6, 8, 12)
    word_depth: Count = 6
    vocabulary: Count = 40_000
    window: Count = 128
    batch_tokens: Count = 1600
    seed: int = 1
    open_only: bool = False

    def __post_init__(self) -> None:
        if list(self.exits) != sorted(set(self.exits)) or self.word_depth not in self.exits:
            raise ValueError("`exits` must rise, and `word_depth` must be one of them")
        if any(
            phase.depth and (phase.depth not in self.exits or phase.depth < self.word_depth)
            for phase in self.phases
        ):
            raise ValueError("a phase's `depth` must be one of `exits`, and no less than `word_depth`")

    def depth_in(self, phase: Phase) -> int:
        return phase.depth or self.exits[-1]

    @property
    def draws(self) -> list[str]:
        """Every source as the recipe names it, with its part if it has one."""
        named = [source for phase in self.phases for source in (*phase.mix, *phase.hardest)]
        taught = self.mwe_teacher.mix if self.mwe_teacher else {}
        return sorted({*named, *self.gate.mix, *taught, *self.false_alarms})

    @property
    def sources(self) -> list[str]:
        return sorted({source.partition(":")[0] for source in self.draws})


class Retraining(_Strict, frozen=True, tag_field="system", tag="retraining"):
    """What `train --from` does, in place of a recipe file."""

    name: str
    base: Manifest
    data_checksum: str
