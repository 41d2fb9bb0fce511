"""A recipe for one of the thesis's taggers (Zampieri 2023, chapter 5)."""

from typing import Annotated, Literal

import msgspec

Corpus = Literal["streusle", "dimsum", "parseme"]
Scheme = Literal["BIOo", "BIOo-cat", "BIOo-cat-ss"]
Count = Annotated[int, msgspec.Meta(gt=0)]


class Lsr(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    """Lexical semantic recognition: a frozen encoder, two BiLSTM layers and a CRF."""

    encoder: str
    corpora: Annotated[tuple[Corpus, ...], msgspec.Meta(min_length=1)]
    scheme: Scheme = "BIOo"
    width: Count = 256
    rate: Annotated[float, msgspec.Meta(gt=0)] = 2e-3  # of the first epoch; it falls in a straight line
    epochs: Count = 75
    patience: Count = 25
    seeds: Annotated[tuple[int, ...], msgspec.Meta(min_length=1)] = (1, 2, 3, 4, 5)

    def __post_init__(self) -> None:
        if "dimsum" in self.corpora and (self.scheme != "BIOo" or "parseme" in self.corpora):
            raise ValueError("DiMSUM has no categories, so it goes only with BIOo and without PARSEME")
        if "parseme" in self.corpora and ("streusle" not in self.corpora or self.scheme == "BIOo-cat-ss"):
            raise ValueError(
                "PARSEME has only verbs and no supersenses: add STREUSLE, and use another scheme"
            )


class LexiconTagger(msgspec.Struct, forbid_unknown_fields=True, frozen=True):
    corpora: tuple[Corpus, ...] = ("streusle", "dimsum", "parseme")
    longest_gap: Annotated[int, msgspec.Meta(ge=0)] = 3


class MweRecipe(msgspec.Struct, forbid_unknown_fields=True, frozen=True, tag_field="system", tag="mwe"):
    """With both taggers it is the two-step system: what LSR finds in the test tweets joins the lexicon."""

    name: str
    lexicon: LexiconTagger | None = None
    lsr: Lsr | None = None

    def __post_init__(self) -> None:
        if self.lexicon is None and self.lsr is None:
            raise ValueError("an MWE recipe needs a [lexicon] table, an [lsr] table, or both")
