"""A recipe for one of the papers' classifiers: an encoder, branches over it, an objective and tasks."""

from typing import Annotated, Literal

import msgspec

from hateblur.classifier.features import Feature, Tagger
from hateblur.training.papers.corpora import CORPORA
from hateblur.training.recipe import Count

Task = Literal["sentiment", "ner", "ud"]
Positive = Annotated[float, msgspec.Meta(gt=0)]
Features = Annotated[tuple[Feature, ...], msgspec.Meta(min_length=1)]


class _Part(msgspec.Struct, forbid_unknown_fields=True, frozen=True, tag_field="kind"):
    pass


class Convolution(_Part, frozen=True, tag="convolution"):
    over: Features

    def __post_init__(self) -> None:
        if "characters" in self.over:
            raise ValueError("only a bilstm reads characters")


class MweLstm(_Part, frozen=True, tag="mwe-lstm"):
    """An LSTM over the embeddings of the words that the tagger puts in an expression."""

    tagger: Tagger


class BiLstm(_Part, frozen=True, tag="bilstm"):
    over: Features = ("encoder",)
    layers: Count = 1
    characters: Literal["cnn", "rnn"] = "cnn"
    attention: Count | None = None  # heads of self-attention, before the LSTM
    learns: Tagger | None = None  # a second task: that tagger's flags, from the attention's output


class Pairs(_Part, frozen=True, tag="pairs"):
    """A margin loss on the cosine distance of pairs of texts, then a decision by similarity."""

    picker: Literal["random", "band"] = "random"
    decision: Literal["mean", "vote"] = "mean"
    budget: Count = 200_000  # pairs in all
    margin: Positive = 0.5
    neighbours: Count = 25


class DualCl(_Part, frozen=True, tag="dualcl"):
    weight: Positive = 0.5
    temperature: Positive = 0.1


class PaperRecipe(msgspec.Struct, forbid_unknown_fields=True, frozen=True, tag_field="system", tag="paper"):
    """Each corpus and seed trains a model of its own. The first of each is the one that exports."""

    name: str
    corpora: Annotated[tuple[str, ...], msgspec.Meta(min_length=1)]
    encoder: str = "sentence-transformers/all-MiniLM-L6-v2"
    tuned_layers: Annotated[int, msgspec.Meta(ge=0)] = 0  # counted from the top
    averaged_layers: Count = 1
    sentence: Literal["mean", "first-token", "none"] = "mean"
    branches: tuple[Convolution | MweLstm | BiLstm, ...] = ()
    objective: Pairs | DualCl | None = None  # by default, cross-entropy
    tasks: tuple[Task, ...] = ()
    task_rows: Count = 300  # for each task and language
    blend_ngrams: bool = False  # this also shifts the decision, to suit the development split
    balance_keywords: bool = False
    learn_votes: bool = False  # the annotators' shares, not just their majority
    drop_hashtags: bool = True
    restore_spelling: bool = False
    segment: bool = False  # with PyVi, then drop the stop words
    epochs: Count = 3
    rate: Positive = 2e-3
    batch_tokens: Count = 500
    rows: Count | None = None  # a sample of the training split
    seeds: Annotated[tuple[int, ...], msgspec.Meta(min_length=1)] = (1,)
    published: dict[str, float] = {}  # macro-F1, by test set
    differs: str = ""

    def __post_init__(self) -> None:
        if unknown := set(self.corpora) - set(CORPORA):
            raise ValueError(f"there is no corpus {min(unknown)!r}. The corpora are: {', '.join(CORPORA)}")
        if self.tuned_layers and (self.branches or self.sentence == "none" or self.averaged_layers > 1):
            raise ValueError("`tuned_layers` needs a `sentence`, and no `branches` or `averaged_layers`")
        if not self.tuned_layers and (self.objective or self.tasks or self.sentence == "first-token"):
            raise ValueError("`objective`, `tasks` and the first token need `tuned_layers`")
        if self.sentence == "none" and not self.branches:
            raise ValueError("without a `sentence` there must be `branches`")
        if any(isinstance(each, BiLstm) and each.learns and not each.attention for each in self.branches):
            raise ValueError("`learns` needs `attention`, which is what the two tasks share")
        if self.balance_keywords and set(self.corpora) != {"hateval"}:
            raise ValueError("`balance_keywords` is for hateval, whose keywords are published")
        if self.learn_votes and set(self.corpora) != {"davidson"}:
            raise ValueError("`learn_votes` is for davidson, whose votes are published")

    @property
    def features(self) -> tuple[Feature, ...]:
        named: list[Feature | None] = []
        for branch in self.branches:
            named += ("encoder", branch.tagger) if isinstance(branch, MweLstm) else branch.over
            named.append(branch.learns if isinstance(branch, BiLstm) else None)
        return tuple(sorted({name for name in named if name}))

    @property
    def uses_encoder(self) -> bool:
        return self.sentence != "none" or not {"encoder", "mwe-lsr"}.isdisjoint(self.features)
