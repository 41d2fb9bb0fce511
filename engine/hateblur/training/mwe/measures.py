"""The thesis's measures (Zampieri 2023, section 3.2.6), in percent."""

from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import pairwise

from hateblur.mwe.chains import Chain
from hateblur.training.mwe.corpora import Sentence, lemmas_of

Tagged = Sequence[Sequence[Chain]]  # for each sentence, its expressions


def _f1(gold: Set[object], found: Set[object]) -> float:
    return 200 * len(gold & found) / max(len(gold) + len(found), 1)


def _numbered(tagged: Tagged) -> set[tuple[int, Chain]]:
    return {(number, chain) for number, chains in enumerate(tagged) for chain in chains}


def f1_scores(sentences: Sequence[Sentence], predicted: Tagged) -> dict[str, float]:
    """Over whole expressions, over their words, and over the links between their neighbouring words."""
    both = gold, found = _numbered([sentence.mwes for sentence in sentences]), _numbered(predicted)
    return {
        "precision": 100 * len(gold & found) / max(len(found), 1),
        "recall": 100 * len(gold & found) / max(len(gold), 1),
        "mwe_f1": _f1(gold, found),
        "token_f1": _f1(*({(n, place) for n, chain in side for place in chain} for side in both)),
        "link_f1": _f1(*({(n, link) for n, chain in side for link in pairwise(chain)} for side in both)),
    }


def by_familiarity(
    sentences: Sequence[Sentence], predicted: Tagged, training: Iterable[Sentence], lemmas: Mapping[str, str]
) -> dict[str, float]:
    """MWE-based F1, and the share of the gold expressions, by how an expression occurs in training.

    Identical: in the same spelling, case aside. Variant: only with the same lemmas. Unseen: not at all.
    """

    def forms(sentence: Sentence, chain: Chain) -> tuple[str, str]:
        canonical = lemmas_of(sentence, lemmas)
        return " ".join(sentence.words[p] for p in chain).lower(), " ".join(canonical[p] for p in chain)

    seen = [forms(sentence, chain) for sentence in training for chain in sentence.mwes]
    spellings, canonicals = {spelling for spelling, _ in seen}, {canonical for _, canonical in seen}

    def kind_of(number: int, chain: Chain) -> str:
        spelling, canonical = forms(sentences[number], chain)
        return "identical" if spelling in spellings else "variant" if canonical in canonicals else "unseen"

    both = _numbered([sentence.mwes for sentence in sentences]), _numbered(predicted)
    figures: dict[str, float] = {}
    for kind in ("unseen", "variant", "identical"):
        gold, found = ({each for each in side if kind_of(*each) == kind} for side in both)
        figures |= {f"{kind}_f1": _f1(gold, found), f"{kind}_share": 100 * len(gold) / max(len(both[0]), 1)}
    return figures
