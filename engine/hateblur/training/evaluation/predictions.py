"""What a model said about one test set: all that the report needs to know about the model."""

import msgspec

PREDICTIONS_FILE = "predictions.json"  # in a run's folder: a JSON list of `Predictions`


class Predictions(msgspec.Struct):
    """One seed's answers on the test set `name`. `gold` and `predicted` index `classes`, harmless first."""

    name: str
    seed: int
    classes: list[str]
    texts: list[str]
    languages: list[str]
    gold: list[int]
    probabilities: list[list[float]]
    predicted: list[int]

    def __post_init__(self) -> None:
        columns = self.languages, self.gold, self.probabilities, self.predicted
        if not self.texts or any(len(column) != len(self.texts) for column in columns):
            raise ValueError("there must be texts, each with a language, a class and a prediction")
        size = len(self.classes)
        if {len(row) for row in self.probabilities} != {size} or {*self.gold, *self.predicted} - {
            *range(size)
        }:
            raise ValueError("the classes of the rows are not those of `classes`")
