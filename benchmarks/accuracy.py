"""Score a bundle at each level, or Detoxify's model, on test sets.

    python benchmarks/accuracy.py SETS [--model BUNDLE | --peer]

SETS holds files named KIND.NAME.jsonl, with `text` and, but for `harmless`, a `label` of 0 or 1.
`harmless` is the % of texts left alone; `hate` is macro-F1 of the label; `blur` is macro-F1 of hiding.
"""

import argparse
import json
import random
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import torch
from harness import PEER
from sklearn.metrics import f1_score
from transformers import pipeline

from hateblur import Scanner
from hateblur.policy import LEVELS, Level
from hateblur.training.loop import fast_precision

PEER_FOREIGN_SAMPLE = 500  # it is slow, and was trained on English alone
Judge = Callable[[Sequence[str], str], list[bool]]


def ours(scanner: Scanner, level: Level, texts: Sequence[str], kind: str) -> list[bool]:
    results = scanner.scan(texts, level=level)
    return [result.label == "hate" if kind == "hate" else bool(result.spans) for result in results]


def peer() -> Judge:
    classify = pipeline("text-classification", PEER, top_k=None, truncation=True, batch_size=32)

    def judge(texts: Sequence[str], kind: str) -> list[bool]:
        wanted = "identity_hate" if kind == "hate" else "toxic"
        with fast_precision(torch.device("cpu")):
            found: list[Any] = classify(list(texts))
        return [any(each["label"] == wanted and each["score"] > 0.5 for each in scores) for scores in found]

    return judge


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sets", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--peer", action="store_true")
    args = parser.parse_args()
    scanner = None if args.peer else Scanner(args.model)
    judges: dict[str, Judge] = (
        {level: partial(ours, scanner, level) for level in LEVELS} if scanner else {PEER: peer()}
    )
    print(f"| Set | {' | '.join(judges)} |\n|{'---|' * (len(judges) + 1)}")
    for kind in ("harmless", "hate", "blur"):
        for path in sorted(args.sets.glob(f"{kind}.*.jsonl")):
            with path.open(encoding="utf-8") as lines:
                rows = list(map(json.loads, lines))
            if args.peer and not path.stem.endswith("-en"):
                rows = random.Random(0).sample(rows, min(len(rows), PEER_FOREIGN_SAMPLE))
            rows.sort(key=lambda row: len(row["text"]))
            texts, gold = [row["text"] for row in rows], [bool(row.get("label")) for row in rows]
            figures = (
                1 - sum(found) / len(rows) if kind == "harmless" else f1_score(gold, found, average="macro")
                for found in (judge(texts, kind) for judge in judges.values())
            )
            print(f"| {path.stem} | {' | '.join(f'{100 * each:.1f}' for each in figures)} |", flush=True)


if __name__ == "__main__":
    main()
