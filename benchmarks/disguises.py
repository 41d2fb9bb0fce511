"""How well the scanner sees through each disguise, and the normaliser's accuracy and cost.

python benchmarks/disguises.py DATA [BUNDLE] [--texts N]
"""

import argparse
import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from random import Random

import texts as draw

from hateblur import Result, Scanner
from hateblur.bundle import Bundle
from hateblur.normalise import Normaliser
from hateblur.training.corpora import read_corpus
from hateblur.training.normaliser.disguises import DISGUISES, MISSPELLINGS, Disguise
from hateblur.training.normaliser.evaluation import correction_f1, detection_f1
from hateblur.training.normaliser.sources import read_wnut

ABUSIVE = ("dynahate", "olid", "hateval-es", "haspeede2020", "ftr", "vihsd")
HARMLESS = ("benign-goemotions", "benign-tweets-emoji", "benign-wikisplit", "ntrex")
LEAST_CAUGHT, MOST_BLURRED = 95, 2
# Mentions, tags and links are matched only to be passed over.
_WORD = re.compile(r"[@#&]\w+|https?://\S+|\b([^\W\d_]{3,})\b")


def sample(names: Sequence[str], data: Path, size: int, abusive: bool) -> list[str]:
    texts = []
    for name in names:
        examples = read_corpus(name, data)["dev"]
        found = [e.text for e in examples if (e.abusive if abusive else e.harmless) and len(e.text) < 300]
        texts += Random(0).sample(found, min(len(found), -(-size // len(names))))
    return texts


def disguised(
    text: str, blamed: Sequence[tuple[int, int]], disguise: Disguise, every: bool, random: Random
) -> str:
    """Every word of five letters or more, or one word: the longest of those hidden, if any was."""
    words = [word for word in _WORD.finditer(text) if word[1]]
    if every:
        chosen = [word for word in words if len(word[1]) >= 5]
    else:
        hidden = [word for word in words if any(a < word.end() and word.start() < b for a, b in blamed)]
        chosen = (
            [max(hidden, key=lambda word: len(word[1]))]
            if hidden
            else random.sample(words, min(len(words), 1))
        )
    for word in reversed(chosen):
        text = text[: word.start()] + disguise(word[1], random) + text[word.end() :]
    return text


def share_blurred(
    scanner: Scanner, plain: Sequence[tuple[str, Result]], disguise: Disguise, every: bool
) -> float:
    """Of the texts that the disguise changes."""
    random = Random(0)
    pairs = [
        (text, disguised(text, [(span.start, span.end) for span in result.spans], disguise, every, random))
        for text, result in plain
    ]
    results = scanner.scan([new for text, new in pairs if new != text])
    return 100 * sum(bool(result.spans) for result in results) / max(len(results), 1)


def print_disguises(scanner: Scanner, data: Path, size: int) -> None:
    """On development splits."""
    abusive, ordinary = sample(ABUSIVE, data, size, True), sample(HARMLESS, data, 2 * size, False)
    caught = [pair for pair in zip(abusive, scanner.scan(abusive), strict=True) if pair[1].spans]
    harmless = list(zip(ordinary, scanner.scan(ordinary), strict=True))
    blurred = 100 * sum(bool(result.spans) for _, result in harmless) / len(harmless)
    print(f"Plain spelling: {len(caught)} of {len(abusive)} abusive texts caught, ", end="")
    print(f"{blurred:.1f}% of {len(harmless)} harmless ones blurred.\n")
    print("| Disguise | Still caught, one word | every word | Harmless blurred, one word | every word |")
    print("|---|---|---|---|---|")
    short = []
    for kind, disguise in (DISGUISES | MISSPELLINGS).items():
        shares = [
            share_blurred(scanner, texts, disguise, every)
            for texts in (caught, harmless)
            for every in (False, True)
        ]
        name = kind if kind in DISGUISES else f"{kind} (misspelling, no target)"
        print(f"| {name} | {' | '.join(f'{share:.1f}%' for share in shares)} |", flush=True)
        if kind in DISGUISES and (min(shares[:2]) < LEAST_CAUGHT or max(shares[2:]) > MOST_BLURRED):
            short.append(kind)
    print(f"\nShort of {LEAST_CAUGHT}% caught and {MOST_BLURRED}% blurred: {', '.join(short) or 'none'}")


def cpu_ms(work: Callable[[str], object], texts: Sequence[str]) -> float:
    """A text, after a tenth of them have warmed the caches. None comes twice."""
    first = len(texts) // 10
    for text in texts[:first]:
        work(text)
    start = time.process_time()
    for text in texts[first:]:
        work(text)
    return 1000 * (time.process_time() - start) / len(texts[first:])


def print_cost(bundle: Bundle, data: Path, size: int) -> None:
    scanner, normaliser = Scanner(bundle.folder, threads=1), Normaliser.load(bundle / "normaliser")
    print("| Texts | Normalising, CPU ms | Whole scan, CPU ms | Share |\n|---|---|---|---|")
    for name, texts in {
        "Tweets, half of them abusive": draw.feed(data, 3 * size, Random(0)),
        "Ordinary sentences": draw.ordinary(data, None, 6 * size, Random(0)),
    }.items():
        part, whole = cpu_ms(normaliser, texts), cpu_ms(lambda text: scanner.scan([text]), texts)
        print(f"| {name} | {part:.2f} | {whole:.2f} | {part / whole:.0%} |")


def print_accuracy(bundle: Bundle, data: Path) -> None:
    normaliser = Normaliser.load(bundle / "normaliser")
    posts = read_wnut(data / "wnut2015-lexnorm" / "test_truth.json")
    print(f"| W-NUT 2015 test, {len(posts)} tweets | F1 |\n|---|---|")
    print(f"| Detection | {detection_f1(normaliser, posts):.1f} |")
    print(f"| Correction | {correction_f1(normaliser, posts):.1f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of corpora")
    parser.add_argument("bundle", type=Path, nargs="?", help="default: the built-in model")
    parser.add_argument("--texts", type=int, default=400, help="abusive texts; other samples grow with it")
    args = parser.parse_args()
    bundle = Bundle.open(args.bundle)
    print_disguises(Scanner(bundle.folder), args.data, args.texts)
    print()
    print_cost(bundle, args.data, args.texts)
    print()
    print_accuracy(bundle, args.data)


if __name__ == "__main__":
    main()
