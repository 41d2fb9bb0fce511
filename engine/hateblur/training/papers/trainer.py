"""Runs a paper's recipe. A run resumes at the first corpus and seed that it has not finished."""

import random
import shutil
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

import msgspec
import numpy as np
import torch
from safetensors.torch import save_file
from scipy.special import softmax
from sklearn.metrics import f1_score
from tqdm import tqdm

from hateblur.bundle import Bundle
from hateblur.classifier.blend import BLEND_FILE, Blend
from hateblur.classifier.features import SETTINGS_FILE, Featuriser, Reader, Settings
from hateblur.errors import HateblurError
from hateblur.normalise import Normaliser
from hateblur.training.corpora import folder_of
from hateblur.training.corpora.reading import lines
from hateblur.training.evaluation.predictions import Predictions
from hateblur.training.examples import fingerprint
from hateblur.training.papers import corpora, decision, networks, tables, tasks
from hateblur.training.papers.corpora import CORPORA, Rows
from hateblur.training.papers.encoder import Trunk, bare_tokenizer, trunk_of
from hateblur.training.papers.fit import Split, fit, predict
from hateblur.training.papers.recipe import DualCl, Pairs, PaperRecipe
from hateblur.training.run import Run, write_whole

SERVED = "served-0"  # the first corpus's tables, which go into the bundle
KEPT_WEIGHTS = "kept.safetensors"


class Kept(msgspec.Struct):
    """What export needs, besides the weights, to rebuild the first model and check its copy."""

    widths: dict[str, int]
    texts: list[str]
    predicted: list[int]


def folders_of(recipe: PaperRecipe) -> list[str]:
    tested = [name for corpus in recipe.corpora for name in CORPORA[corpus].tested_on.values()]
    folders = [CORPORA[name].folder for name in (*recipe.corpora, *tested)]
    folders += [folder_of(path) for task in recipe.tasks for path in tasks.FILES[task]]
    folders += [folder for feature in recipe.features for folder in tables.FOLDERS.get(feature, ())]
    return sorted({*folders, *["vi-stopwords"] * recipe.segment, *["hateval-es"] * recipe.balance_keywords})


def train_paper(recipe: PaperRecipe, data: Path, run: Run, excluded: Iterable[str] = ()) -> None:
    if missing := [name for name in folders_of(recipe) if not (data / name).is_dir()]:
        raise HateblurError(
            f"{recipe.name} needs {data / missing[0]}. `hateblur data fetch` gets it or says where to ask."
        )
    trunk = trunk_of(recipe)
    run.claim(recipe)
    run.write_json("corpora", folders_of(recipe))
    excluded = list(excluded)
    found: list[Predictions] = []
    for number, corpus in enumerate(recipe.corpora):
        trials = None
        for seed in recipe.seeds:
            name = f"trial-{number}-{seed}"
            if not (run / f"{name}.json").exists():
                try:
                    trials = trials or _Trials(
                        recipe, corpus, data, run / f"served-{number}", trunk, excluded
                    )
                except FileNotFoundError as error:
                    raise HateblurError(f"{recipe.name} needs {error.filename}, which is missing") from error
                run.write_json(name, list(trials.run(seed, None if found else run)))
            found += msgspec.json.decode((run / f"{name}.json").read_bytes(), type=list[Predictions])
    run.write_json("predictions", found)
    (run / KEPT_WEIGHTS).rename(run / "weights.safetensors")
    for each in found:
        tqdm.write(f"{recipe.name}, seed {each.seed}: macro-F1 {macro_f1(each):.1f} on {each.name}")


def macro_f1(predictions: Predictions) -> float:
    return 100 * float(f1_score(predictions.gold, predictions.predicted, average="macro"))


def _write_reader(recipe: PaperRecipe, classes: tuple[str, ...], data: Path, folder: Path) -> Reader:
    folder.mkdir(exist_ok=True)
    tokenizer, start, end = bare_tokenizer(recipe.encoder)
    tokenizer.save(str(folder / "tokenizer.json"), pretty=False)
    labels = [tokenizer.encode(name).ids[0] for name in classes if isinstance(recipe.objective, DualCl)]
    settings = Settings(
        classes,
        recipe.features,
        before=(start, *labels),
        after=(end,),
        by_token=recipe.tuned_layers > 0,
        restore_spelling=recipe.restore_spelling,
        drop_hashtags=recipe.drop_hashtags,
        segment=recipe.segment,
        stop_words=tuple(sorted(_stop_words(data))) if recipe.segment else (),
    )
    (folder / SETTINGS_FILE).write_bytes(msgspec.json.encode(settings))
    if recipe.restore_spelling and not (folder / "normaliser").exists():
        write_whole(
            folder / "normaliser", partial(shutil.copytree, Bundle.open() / "normaliser", dirs_exist_ok=True)
        )
    return Reader(folder)


class _Trials:
    """One corpus, prepared once for all seeds."""

    def __init__(
        self, recipe: PaperRecipe, name: str, data: Path, folder: Path, trunk: Trunk, excluded: list[str]
    ) -> None:
        self._recipe, self._corpus, self._folder, self._trunk = recipe, CORPORA[name], folder, trunk
        reader = self._reader = _write_reader(recipe, self._corpus.classes, data, folder)
        training, development, test = corpora.read(name, data)
        sets = {
            title: (corpora.read(other, data)[2], other) for title, other in self._corpus.tested_on.items()
        }
        sets = sets or {name: (test, name)}

        clean_up = Normaliser()
        barred = excluded if self._corpus.keeps_leaks else excluded + [text for text, _ in test]
        marks = {fingerprint(clean_up(text).text) for text in barred}
        marked = [(row, fingerprint(clean_up(row[0]).text)) for row in training]
        training = [row for row, mark in marked if mark not in marks]
        if recipe.rows and recipe.rows < len(training):
            training = random.Random(0).sample(training, recipe.rows)
        if len({label for _, label in training}) < len(self._corpus.classes) or not development:
            raise HateblurError(
                f"{name} has too few rows: training needs every class, and a development split"
            )

        self._training, self._development = self._split(training), self._split(development)
        self._tests = {
            title: (self._split(rows), CORPORA[other].language) for title, (rows, other) in sets.items()
        }
        self._unseen = []
        if self._corpus.keeps_leaks:
            seen = {mark for _, mark in marked}
            self._unseen = [
                n for n, (text, _) in enumerate(test) if fingerprint(clean_up(text).text) not in seen
            ]
        if recipe.balance_keywords:
            both = self._training, self._development
            weights = decision.keyword_weights(
                both[0].texts + both[1].texts,
                np.concatenate([each.labels for each in both]),
                corpora.hateval_keywords(data),
            )
            both[0].weights, both[1].weights = np.split(weights, [len(training)])

        words = [text.words for text in self._training.tokenised]
        for feature in recipe.features:
            tables.write_table(feature, folder, data, words, reader, trunk)
        self._featurise()
        self._tasks = [tasks.task_rows(task, data, recipe.task_rows, reader, trunk) for task in recipe.tasks]
        self._ngrams, classes = None, len(self._corpus.classes)
        if recipe.blend_ngrams:
            self._ngrams = decision.fit_ngrams(words, self._training.labels, self._training.weights, classes)
        self._widths = {feature: value.shape[-1] for feature, value in self._training.rows[0].items()}
        self._widths |= {"sentence": trunk.width, "classes": classes, "rows": len(training)}
        if recipe.learn_votes:
            votes = corpora.davidson_votes(data)
            for row, text in zip(self._training.rows, self._training.texts, strict=True):
                row["votes"] = np.divide(votes[text], sum(votes[text]))

    def _split(self, rows: Rows) -> Split:
        texts = [text for text, _ in rows]
        tokenised = [self._reader.tokenise(self._reader.normalise(text).text) for text in texts]
        return Split(texts, tokenised, [], np.array([label for _, label in rows]), np.ones(len(rows)))

    def _featurise(self) -> None:
        featurise = Featuriser(self._folder, self._reader.settings)
        for split in (self._training, self._development, *(split for split, _ in self._tests.values())):
            states = self._trunk.states([text.ids for text in split.tokenised])
            split.rows = list(map(featurise, split.tokenised, states))
        if isinstance(self._recipe.objective, Pairs) and self._recipe.objective.picker == "band":
            pretrained = Trunk(self._recipe.encoder).states([text.ids for text in self._training.tokenised])
            for row, tokens in zip(self._training.rows, pretrained, strict=True):
                row["sentence"] = tokens.mean(0, np.float32)

    def run(self, seed: int, keep_in: Run | None) -> Iterator[Predictions]:
        torch.manual_seed(seed)
        network = networks.build(self._recipe, self._trunk.top, self._widths)
        development = self._development
        fit(network, self._recipe, self._training, development, self._tasks, seed)

        def parts(split: Split, blend: Blend) -> tuple[np.ndarray, np.ndarray]:
            return predict(network, split.rows), np.array(
                [blend.linear(text.words) for text in split.tokenised]
            )

        if blend := self._ngrams:
            found = parts(development, blend)
            blend = decision.tune(blend, *found, development.labels, development.weights)
            tqdm.write(
                f"With {blend.share:.0%} n-grams: development macro-F1 {development.f1(blend(*found)):.1f}"
            )

        def logits(split: Split) -> np.ndarray:
            return blend(*parts(split, blend)) if blend else predict(network, split.rows)

        if keep_in:
            if blend:
                np.savez_compressed(self._folder / BLEND_FILE, **blend._asdict())
            save_file(network.state_dict(), keep_in / KEPT_WEIGHTS)
            keep_in.write_json(
                "kept", Kept(self._widths, development.texts, logits(development).argmax(1).tolist())
            )
        for title, (test, language) in self._tests.items():
            scores = logits(test)
            for name, rows in ((title, list(range(len(scores)))), (f"{title}, unseen", self._unseen)):
                if rows:
                    yield Predictions(
                        name,
                        seed,
                        list(self._corpus.classes),
                        [test.texts[number] for number in rows],
                        [language] * len(rows),
                        test.labels[rows].tolist(),
                        softmax(scores[rows].astype(float), 1).round(4).tolist(),
                        scores[rows].argmax(1).tolist(),
                    )


def _stop_words(data: Path) -> frozenset[str]:
    listed = lines(data / "vi-stopwords" / "vietnamese-stopwords.txt")
    return frozenset(line.strip().lower() for line in listed)
