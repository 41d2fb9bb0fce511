"""Trains the served head on a finished encoder, and writes the folder that `MweTagger` loads."""

import random
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import onnx
import torch
from tqdm import tqdm

from hateblur.mwe import MweTagger
from hateblur.mwe.lexicon import Lexicon, save_lexicon
from hateblur.mwe.tagger import HEAD_FILE
from hateblur.training.batches import Encoder
from hateblur.training.mwe import corpora
from hateblur.training.mwe.batching import Row, equal_length_batches
from hateblur.training.mwe.entries import annotated_entries, listed_entries
from hateblur.training.mwe.head_network import Head
from hateblur.training.mwe.measures import f1_scores
from hateblur.training.mwe.passages import Passage, read_passages
from hateblur.training.network import Network

CORPORA = (corpora.DIMSUM, corpora.STREUSLE, corpora.PARSEME, corpora.WIKTIONARY, corpora.WORDNET)

FOLDS = 5
BATCH_WORDS = 400
TWEET_REPEATS = 2
EPOCHS, RATE = 6, 3e-3
FINAL_EPOCHS, FINAL_RATE = 2, 1.5e-3


def train_mwe_head(
    data: Path, out: Path, *, encode: Encoder, network: Network, seed: int, open_only: bool = False
) -> dict[str, float]:
    """Return figures for a held-out fifth of the tweets. A last, short pass then learns from those too.

    DiMSUM holds all of STREUSLE, and tweets besides, but has no licence: `open_only` takes STREUSLE.
    """
    if open_only:
        sentences = [each for split in ("train", "dev", "test") for each in corpora.streusle(data, split)]
    else:
        sentences = corpora.dimsum(data, "train")
    verbal = corpora.parseme(data, "train") + corpora.parseme(data, "test")
    lemmas = corpora.commonest_lemmas(sentences + verbal)
    trainer = HeadTrainer(lemmas, listed_entries(data, verbal, lemmas), network.words.embedding_dim, seed)
    passages = read_passages(sentences, encode, network.eval())
    held_out = ([each for each in passages if each.sentence.tweet] or passages)[::FOLDS]
    hidden_away = set(map(id, held_out))
    trainer.fit([each for each in passages if id(each) not in hidden_away], EPOCHS, RATE, out)
    figures = evaluate_head(MweTagger.load(out), held_out)
    trainer.fit(passages, FINAL_EPOCHS, FINAL_RATE, out)
    return figures


def evaluate_head(tagger: MweTagger, passages: Sequence[Passage]) -> dict[str, float]:
    found = [each.in_sentence(tagger(each.text, each.offsets, each.hidden)) for each in passages]
    return f1_scores([each.sentence for each in passages], found)


class HeadTrainer:
    def __init__(self, lemmas: Mapping[str, str], listed: Mapping[str, int], width: int, seed: int) -> None:
        torch.manual_seed(seed)
        self._lemmas, self._listed, self._rng = lemmas, listed, random.Random(seed)
        self.head = Head(width)

    def fit(self, passages: Sequence[Passage], epochs: int, rate: float, out: Path) -> None:
        """Train further, with a rate that falls to nothing, and write the folder."""
        rows = list(self._rows(passages))
        batches = [
            batch for _ in range(epochs) for batch in equal_length_batches(rows, BATCH_WORDS, self._rng)
        ]
        optimiser = torch.optim.AdamW(self.head.parameters(), rate, weight_decay=0.05, fused=True)
        schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
        for batch in tqdm(batches, "MWE head", unit="step", mininterval=2):
            loss = self.head.loss(*map(torch.stack, zip(*batch, strict=True))) / BATCH_WORDS
            optimiser.zero_grad()
            loss.backward()
            optimiser.step()
            schedule.step()
        learnt = self._learnt(passages)
        out.mkdir(parents=True, exist_ok=True)
        onnx.save(self.head.as_onnx(), out / HEAD_FILE)
        flags = {entry: bits | self._listed.get(entry, 0) for entry, bits in learnt.items()}
        save_lexicon(out, self._lemmas, {**self._listed, **flags})

    def _learnt(self, passages: Sequence[Passage]) -> dict[str, int]:
        return annotated_entries([(each.words.keys(self._lemmas), each.mwes) for each in passages])

    def _lexicon(self, passages: Sequence[Passage]) -> Lexicon:
        learnt = self._learnt(passages)
        return Lexicon(self._lemmas, lambda entry: learnt.get(entry, 0) | self._listed.get(entry, 0))

    def _rows(self, passages: Sequence[Passage]) -> Iterator[Row]:
        """Each fold is matched against the other folds' expressions, or the head would trust a match blindly.

        Folds are runs of neighbours, since neighbouring sentences repeat each other's names.
        """
        for fold in range(FOLDS):
            start, end = (len(passages) * edge // FOLDS for edge in (fold, fold + 1))
            lexicon = self._lexicon([*passages[:start], *passages[end:]])
            for passage in passages[start:end]:
                words = passage.words
                states, features = words.states(passage.hidden), words.features(words.matches(lexicon))
                row = torch.tensor(states), torch.tensor(features), torch.tensor(passage.targets())
                yield from [row] * (TWEET_REPEATS if passage.sentence.tweet else 1)
