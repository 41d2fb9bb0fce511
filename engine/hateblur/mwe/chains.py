"""From the head's probabilities to expressions.

For each word the head says whether an expression opens there, and how many words ahead the
expression's next word is, if it has one. Multiplying along a chain gives the probability of that
exact expression. No chain can be one word, lack a first word or skip more than `LONGEST_GAP` words.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from hateblur.mwe.lexicon import LONGEST_GAP

Chain = tuple[int, ...]

STEPS = LONGEST_GAP + 2  # a step of 0 ends the chain
OUTPUTS = 3  # rows for each word, each a distribution over `STEPS`
OPENS, FIRST_STEP, LATER_STEP = range(OUTPUTS)  # OPENS uses only the steps 0 (no) and 1 (yes)

THRESHOLD = 0.35  # the best on held-out training tweets


def likely_chains(probabilities: np.ndarray, sentence: Sequence[int], bar: float = THRESHOLD) -> list[Chain]:
    """The chains within a sentence that reach the bar, likeliest first. They may overlap."""
    rows = probabilities.tolist()
    begun: list[tuple[float, Chain]] = [
        (row[OPENS][1], (place,)) for place, row in enumerate(rows) if row[OPENS][1] >= bar
    ]
    found = []
    for chance, chain in begun:  # grows as chains are extended
        last = chain[-1]
        for step, share in enumerate(rows[last][LATER_STEP if len(chain) > 1 else FIRST_STEP]):
            if chance * share < bar:
                continue
            if step == 0 and len(chain) > 1:
                found.append((chance * share, chain))
            elif step and last + step < len(rows) and sentence[last + step] == sentence[last]:
                begun.append((chance * share, (*chain, last + step)))
    return [chain for _, chain in sorted(found, reverse=True)]


def without_clashes(chains: Iterable[Chain]) -> list[Chain]:
    """In text order, each chain that shares no word with an earlier one, and does not interleave with it."""
    kept: list[Chain] = []
    spanning: dict[int, list[Chain]] = {}
    for chain in chains:
        extent = range(chain[0], chain[-1] + 1)
        met = {other for place in extent for other in spanning.get(place, ())}
        if all(_in_gap(chain, other) or _in_gap(other, chain) for other in met):
            kept.append(chain)
            for place in extent:
                spanning.setdefault(place, []).append(chain)
    return sorted(kept)


def _in_gap(inner: Chain, outer: Chain) -> bool:
    return not any(inner[0] <= place <= inner[-1] for place in outer)
