"""Labelled texts to measure a model on, and a scanner's answers in the classes of such a set."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from tqdm import trange

from hateblur import Scanner
from hateblur.bundle import DEFAULT_FOLDER
from hateblur.errors import HateblurError
from hateblur.normalise import Normaliser
from hateblur.normalise.language import LANGUAGES
from hateblur.results import Result
from hateblur.training.evaluation.predictions import Predictions
from hateblur.training.examples import Example

THREE = ("clean", "offensive", "hate")
_BATCH = 200


@dataclass(frozen=True)
class LabelledSet:
    """Two sets are the same if their rows are, whatever they are called."""

    name: str = field(compare=False)
    classes: tuple[str, ...]
    texts: tuple[str, ...]
    languages: tuple[str, ...] = field(compare=False)
    gold: tuple[int, ...]

    @classmethod
    def of(cls, answers: Predictions) -> "LabelledSet":
        return cls(
            answers.name,
            tuple(answers.classes),
            tuple(answers.texts),
            tuple(answers.languages),
            tuple(answers.gold),
        )


def _three(example: Example) -> int | None:
    known = example.label == "hate" or None not in (example.hate, example.offensive)
    return THREE.index(example.label) if known else None


def _hate(example: Example) -> int | None:
    return None if example.hate is None else int(example.label == "hate")


def _abusive(example: Example) -> int | None:
    return int(example.abusive) if example.abusive or example.offensive is not None else None


_QUESTIONS: dict[tuple[str, ...], Callable[[Example], int | None]] = {
    THREE: _three,
    ("not hate", "hate"): _hate,
    ("clean", "abusive"): _abusive,
}


def from_examples(name: str, examples: Sequence[Example], classes: tuple[str, ...] = THREE) -> LabelledSet:
    """Leaves out the examples whose labels do not decide between the classes."""
    rows = [(example, gold) for example in examples if (gold := _QUESTIONS[classes](example)) is not None]
    if not rows:
        raise HateblurError(f"{name} has no texts that are labelled {' or '.join(classes)}")
    known, labels = zip(*rows, strict=True)
    return LabelledSet(name, classes, tuple(example.text for example in known), _languages(known), labels)


def from_corpus(name: str, data: Path) -> LabelledSet:
    """Its test split, in the classes that its labels tell apart on the most texts."""
    from hateblur.training.corpora import read_corpus

    if not (examples := read_corpus(name, data)["test"]):
        raise HateblurError(f"The corpus {name} has no test split")

    def coverage(classes: tuple[str, ...]) -> int:
        gold = [each for each in map(_QUESTIONS[classes], examples) if each is not None]
        return len(gold) if len(set(gold)) == len(classes) else 0

    return from_examples(name, examples, max(_QUESTIONS, key=coverage))


def _languages(examples: Sequence[Example]) -> tuple[str, ...]:
    """A user's file does not give them, so the built-in word lists vote."""
    if all(example.language for example in examples):
        return tuple(example.language for example in examples)
    normaliser = Normaliser.load(DEFAULT_FOLDER / "normaliser")
    return tuple(
        example.language or LANGUAGES[normaliser.reader.language(example.text)] for example in examples
    )


def scanned(scanner: Scanner, test: LabelledSet) -> Predictions:
    answers = [
        _answer(result, test.classes)
        for start in trange(0, len(test.texts), _BATCH, desc=test.name, unit="batch", leave=False)
        for result in scanner.scan(test.texts[start : start + _BATCH])
    ]
    probabilities, predicted = [row for row, _ in answers], [label for _, label in answers]
    return Predictions(
        test.name,
        0,
        [*test.classes],
        [*test.texts],
        [*test.languages],
        [*test.gold],
        probabilities,
        predicted,
    )


def _answer(result: Result, classes: Sequence[str]) -> tuple[list[float], int]:
    """The chance of a class or a worse one is the very score that a threshold is compared with."""
    hate, abuse = result.scores["hate"], max(result.scores.values())
    if len(classes) == len(THREE):
        return [1 - abuse, abuse - hate, hate], THREE.index(result.label)
    if classes[-1] == "hate":
        return [1 - hate, hate], int(result.label == "hate")
    return [1 - abuse, abuse], int(result.label != "clean")
