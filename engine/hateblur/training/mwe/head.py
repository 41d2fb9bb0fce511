"""Trains the served head on a finished encoder, and writes the folder that `MweTagger` loads."""

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import onnx
import torch
from torch import Tensor
from tqdm import tqdm

from hateblur.mwe import MweTagger
from hateblur.mwe.lexicon import Lexicon, save_lexicon
from hateblur.mwe.tagger import HEAD_FILE
from hateblur.training.batches import Encoder
from hateblur.training.mwe import corpora
from hateblur.training.mwe.batching import Row, equal_length_batches
from hateblur.training.mwe.entries import annotated_entries, listed_entries
from hateblur.training.mwe.frozen import FrozenEncoder
from hateblur.training.mwe.head_network import Head
from hateblur.training.mwe.measures import f1_scores
from hateblur.training.mwe.passages import Passage, read_passages
from hateblur.training.network import Network

CORPORA = (corpora.DIMSUM, corpora.STREUSLE, corpora.PARSEME, corpora.WIKTIONARY, corpora.WORDNET)

FOLDS = 5
BATCH_WORDS = 400
TWEET_REPEATS = 2
TEACHERS = 2
EPOCHS, RATE = 6, 3e-3
TAUGHT_EPOCHS = 18  # with a teacher's many rows, the head goes on gaining
FINAL_EPOCHS, FINAL_RATE = 2, 1.5e-3

States = Callable[[Sequence[Passage]], list[Tensor]]


class Teacher(NamedTuple):
    """Heads of our kind are trained on this larger encoder, and label the texts for ours to learn from."""

    encoder: FrozenEncoder
    texts: Sequence[str]


def train_mwe_head(
    data: Path,
    out: Path,
    *,
    encode: Encoder,
    network: Network,
    seed: int,
    open_only: bool = False,
    teacher: Teacher | None = None,
) -> dict[str, float]:
    """Return figures for a held-out fifth of the tweets. A last, short pass then learns from those too.

    DiMSUM holds all of STREUSLE, and tweets besides, but has no licence: `open_only` takes STREUSLE.
    """
    torch.manual_seed(seed)
    rng = random.Random(seed)
    if open_only:
        sentences = [each for split in ("train", "dev", "test") for each in corpora.streusle(data, split)]
    else:
        sentences = corpora.dimsum(data, "train")
    verbal = corpora.parseme(data, "train") + corpora.parseme(data, "test")
    lemmas = corpora.commonest_lemmas(sentences + verbal)
    lexicons = _Lexicons(lemmas, listed_entries(data, verbal, lemmas))
    passages = read_passages(sentences, encode, network.eval())
    held_out = ([each for each in passages if each.sentence.tweet] or passages)[::FOLDS]
    hidden_away = set(map(id, held_out))
    learnt = [each for each in passages if id(each) not in hidden_away]
    taught = []
    if teacher:
        more = read_passages([corpora.Sentence(text.split(), []) for text in teacher.texts], encode, network)
        taught = _taught_rows(teacher.encoder, lexicons, learnt, more, rng)

    head = Head(network.words.embedding_dim)

    def fit_and_save(annotated: Sequence[Passage], epochs: int, rate: float) -> None:
        _fit(head, [*_annotated_rows(annotated, _own_states, lexicons), *taught], epochs, rate, rng)
        out.mkdir(parents=True, exist_ok=True)
        onnx.save(head.as_onnx(), out / HEAD_FILE)
        save_lexicon(out, lemmas, lexicons.entries(annotated))

    fit_and_save(learnt, TAUGHT_EPOCHS if teacher else EPOCHS, RATE)
    tagger = MweTagger.load(out)
    found = [each.in_sentence(tagger(each.text, each.offsets, each.hidden)) for each in held_out]
    fit_and_save(passages, FINAL_EPOCHS, FINAL_RATE)
    return f1_scores([each.sentence for each in held_out], found)


class _Lexicons:
    """The listed expressions, together with those that some passages mark."""

    def __init__(self, lemmas: Mapping[str, str], listed: Mapping[str, int]) -> None:
        self._lemmas, self._listed = lemmas, listed

    def entries(self, annotated: Sequence[Passage]) -> dict[str, int]:
        marked = annotated_entries([(each.words.keys(self._lemmas), each.mwes) for each in annotated])
        return {**self._listed, **{key: bits | self._listed.get(key, 0) for key, bits in marked.items()}}

    def features(self, passages: Sequence[Passage], annotated: Sequence[Passage]) -> list[Tensor]:
        entries = self.entries(annotated)
        lexicon = Lexicon(self._lemmas, lambda entry: entries.get(entry, 0))
        return [torch.tensor(each.words.features(each.words.matches(lexicon))) for each in passages]


def _own_states(passages: Sequence[Passage]) -> list[Tensor]:
    return [torch.tensor(each.words.states(each.hidden)) for each in passages]


def _annotated_rows(passages: Sequence[Passage], states: States, lexicons: _Lexicons) -> Iterator[Row]:
    """Each fold is matched against the other folds' expressions, or the head would trust a match blindly.

    Folds are runs of neighbours, since neighbouring sentences repeat each other's names.
    """
    for number in range(FOLDS):
        start, end = (len(passages) * edge // FOLDS for edge in (number, number + 1))
        fold = passages[start:end]
        features = lexicons.features(fold, [*passages[:start], *passages[end:]])
        for passage, *inputs in zip(fold, states(fold), features, strict=True):
            row = (*inputs, torch.tensor(passage.targets()))
            yield from [row] * (TWEET_REPEATS if passage.sentence.tweet else 1)


def _taught_rows(
    teacher: FrozenEncoder,
    lexicons: _Lexicons,
    annotated: Sequence[Passage],
    unlabelled: Sequence[Passage],
    rng: random.Random,
) -> list[Row]:
    def states(passages: Sequence[Passage]) -> list[Tensor]:
        return teacher([corpora.Sentence(each.words.written, []) for each in passages])

    rows = list(_annotated_rows(annotated, states, lexicons))
    heads = [Head(teacher.width) for _ in range(TEACHERS)]
    for head in heads:
        _fit(head, rows, EPOCHS, RATE, rng)
    features = lexicons.features(unlabelled, annotated)
    targets = (
        torch.stack([head.targets(*inputs) for head in heads]).mean(0)
        for inputs in zip(states(unlabelled), features, strict=True)
    )
    return list(zip(_own_states(unlabelled), features, targets, strict=True))


def _fit(head: Head, rows: Sequence[Row], epochs: int, rate: float, rng: random.Random) -> None:
    """Train further, with a rate that falls to nothing."""
    batches = [batch for _ in range(epochs) for batch in equal_length_batches(rows, BATCH_WORDS, rng)]
    optimiser = torch.optim.AdamW(head.parameters(), rate, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    for batch in tqdm(batches, "MWE head", unit="step", mininterval=2):
        loss = head.loss(*map(torch.stack, zip(*batch, strict=True))) / BATCH_WORDS
        optimiser.zero_grad()
        loss.backward()
        optimiser.step()
        schedule.step()
