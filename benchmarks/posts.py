"""Invented posts in any number, for the benchmarks that need volume and no corpus."""

import random
from collections.abc import Iterator

_PARTS = (
    ["My neighbour", "The new teacher", "That referee", "Our team", "The council", "A friend of mine"],
    ["really liked", "never finished", "has changed", "wrote about", "looked at", "paid for"],
    ["the match", "a long report", "your plan", "the garden", "that film 😀", "the café"],
    ["last night", "again", "on Sunday", "without a word", "before the rain came"],
)
_INSULTS = ["Shut up, you idiot.", "You are a stupid loser.", "What a pathetic moron you are."]


def posts(abusive: float, seed: int = 0) -> Iterator[str]:
    """Posts of about 60 characters, without end. The share `abusive` of them ends in an insult."""
    rng = random.Random(seed)
    while True:
        post = f"{' '.join(map(rng.choice, _PARTS))}, {rng.randrange(2, 10_000)} times."
        yield f"{post} {rng.choice(_INSULTS)}" if rng.random() < abusive else post
