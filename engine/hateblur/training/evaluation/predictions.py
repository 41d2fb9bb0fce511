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
