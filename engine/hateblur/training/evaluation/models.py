"""What can be evaluated: a bundle, or a run of any kind."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from hateblur import Scanner
from hateblur.bundle import DEFAULT_FOLDER, MANIFEST
from hateblur.errors import HateblurError
from hateblur.training.evaluation.predictions import PREDICTIONS_FILE, Predictions
from hateblur.training.evaluation.sets import LabelledSet, from_examples, scanned
from hateblur.training.examples import Example

T = TypeVar("T")
Answers = dict[LabelledSet, dict[str, list[Predictions]]]  # for each set and model, every seed's


class _Plan(msgspec.Struct):
    system: str


@dataclass(frozen=True)
class Model:
    name: str
    folder: Path
    kind: str  # "bundle", or the `system` of a run's recipe

    @classmethod
    def named(cls, name: str) -> "Model":
        folder = DEFAULT_FOLDER if name == "default" else Path(name)
        if (folder / MANIFEST).is_file():
            return cls(name, folder, "bundle")
        if not (folder / "recipe.json").is_file():
            raise HateblurError(f"{name} is not the folder of a run or a bundle, or `default`")
        return cls(name, folder, _read(folder / "recipe.json", _Plan).system)

    def tagger_figures(self) -> dict[str, list[dict[str, float]]]:
        """Of an MWE run: for each tagger, every seed's."""
        return _read(self.folder / "figures.json", dict[str, list[dict[str, float]]])

    def stored(self) -> list[Predictions]:
        """Only the papers' classifiers are tested as they train."""
        if self.kind in ("bundle", "cascade", "retraining"):
            return []
        return _read(self.folder / PREDICTIONS_FILE, list[Predictions])

    def own_sets(self) -> list[LabelledSet]:
        """Texts that it carries and has not learnt."""
        sets = []
        if self.kind == "retraining" and (held_out := self._held_out()):
            sets.append(from_examples(f"rows that {self.name} held out", held_out))
        if (self.folder / "replay.json").exists() and (written := self._examples("replay").get("dev")):
            sets.append(from_examples("model-written development texts", written))
        return sets

    def _held_out(self) -> list[Example]:
        from hateblur.training.retrain import OWN, split_rows

        return split_rows(self._examples("development")[OWN])[1]

    def _examples(self, name: str) -> dict[str, list[Example]]:
        return _read(self.folder / f"{name}.json", dict[str, list[Example]])


def _read(path: Path, shape: type[T]) -> T:
    if not path.is_file():
        raise HateblurError(f"{path.parent} is not a finished run. Repeat its `hateblur train` to resume it.")
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except msgspec.DecodeError as error:
        raise HateblurError(f"{path} is damaged ({error})") from error


def collect(models: Sequence[Model], given: Sequence[LabelledSet], export: Callable[[Path], Path]) -> Answers:
    """Every model on the given sets. With none, on those that runs were tested on, or else on their own."""
    answers: Answers = {test: {} for test in given}
    for model in () if given else models:
        for seed in model.stored():
            answers.setdefault(LabelledSet.of(seed), {}).setdefault(model.name, []).append(seed)
    answered = {name for by_model in answers.values() for name in by_model}
    if not answers:
        answers = {test: {} for model in models for test in model.own_sets()}
    if models and not answers:
        raise HateblurError(f"{models[0].name} carries no labelled texts. Give --data or --corpus.")
    for model in (model for model in models if model.name not in answered):
        scanner = Scanner(model.folder if model.kind == "bundle" else export(model.folder))
        for test, by_model in answers.items():
            by_model[model.name] = [scanned(scanner, test)]
    return {
        test: {model.name: by_model[model.name] for model in models if model.name in by_model}
        for test, by_model in answers.items()
    }
