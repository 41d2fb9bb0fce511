"""Writes what each word feature needs at serving time: a table, a lexicon or a tagger."""

import io
import json
import warnings
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from hateblur.classifier.features import Feature, Reader, subwords
from hateblur.mwe.lexicon import GAP, with_beginnings, word_key
from hateblur.training.corpora.reading import table
from hateblur.training.mwe import corpora as mwe
from hateblur.training.mwe.lsr import LsrTagger
from hateblur.training.mwe.recipe import Lsr
from hateblur.training.papers.encoder import Trunk, cached
from hateblur.training.papers.tasks import ENGLISH_TREEBANK, conll

FOLDERS: dict[Feature, tuple[str, ...]] = {
    "hate-words": ("lexicon-surge",),
    "pos": ("ud-en-ewt",),
    "emoji": ("emoji2vec",),
    "mwe-lexicon": (mwe.DIMSUM, mwe.STREUSLE, mwe.PARSEME),
    "mwe-lsr": (mwe.DIMSUM, mwe.STREUSLE),
}
VECTOR_WIDTH = 100


def to_onnx(module: nn.Module, inputs: Mapping[str, Tensor]) -> bytes:
    """A graph for one text of any length."""
    graph = io.BytesIO()
    lengths = {name: {1: "length"} for name in inputs if name != "sentence"}
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            module.cpu().eval(),
            tuple(inputs.values()),
            graph,  # type: ignore[arg-type]
            input_names=list(inputs),
            dynamic_axes=lengths,
            dynamo=False,
        )
    return graph.getvalue()


def write_table(
    name: Feature, folder: Path, data: Path, texts: Sequence[list[str]], reader: Reader, trunk: Trunk
) -> None:
    """`texts` are the training split's words."""
    if name == "mwe-lexicon":
        (folder / f"{name}.json").write_text(json.dumps(_lexicon(data)))
    elif name == "mwe-lsr":
        (folder / f"{name}.onnx").write_bytes(
            cached((name, trunk.key, str(data)), partial(_lsr, data, reader, trunk))
        )
    elif name in ("fasttext", "word2vec"):
        _save(folder / name, _word_vectors(texts, name == "fasttext"), by_subword=name == "fasttext")
    elif name in _LISTED:
        _save(folder / name, {f"<{word}>": vector for word, vector in _LISTED[name](data).items()})


def _save(path: Path, rows: Mapping[str, Any], by_subword: bool = False) -> None:
    keys = np.frombuffer(json.dumps(list(rows)).encode(), np.uint8)
    np.savez(path, keys=keys, vectors=np.array(list(rows.values()), np.float16), by_subword=by_subword)


def _hate_words(data: Path) -> dict[str, Any]:
    listed = table(data / "lexicon-surge" / "profanity_en.csv")
    return {row["text"].lower(): [1] for row in listed if float(row["severity_rating"]) > 1.5}


def _parts_of_speech(data: Path) -> dict[str, Any]:
    """Each word's tags, in the shares that it has in the treebank."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for sentence in conll(data / ENGLISH_TREEBANK):
        for row in sentence:
            counts[row[1].lower()][row[3]] += 1
    tags = sorted({tag for seen in counts.values() for tag in seen})
    return {word: [seen[tag] / seen.total() for tag in tags] for word, seen in counts.items()}


def _emoji(data: Path) -> dict[str, Any]:
    from gensim.models import KeyedVectors

    vectors = KeyedVectors.load_word2vec_format(str(data / "emoji2vec" / "emoji2vec.bin"), binary=True)
    return {key.strip("\ufe0f"): vectors[key] for key in vectors.index_to_key}


_LISTED = {"hate-words": _hate_words, "pos": _parts_of_speech, "emoji": _emoji}


def _word_vectors(texts: Sequence[list[str]], fasttext: bool) -> dict[str, Any]:
    from gensim.models import FastText, Word2Vec
    from gensim.models.fasttext import ft_hash_bytes

    lower = [[word.lower() for word in words] for words in texts]
    options = {"vector_size": VECTOR_WIDTH, "sg": 1, "min_count": 2, "epochs": 8, "workers": 1}
    if not fasttext:
        plain = Word2Vec(lower, **options).wv
        return {f"<{word}>": plain[word] for word in plain.index_to_key}
    learnt = FastText(lower, max_n=5, bucket=min(200_000, 50 * len(texts)), **options).wv
    parts = sorted({part for word in learnt.index_to_key for part in subwords(word)})
    rows = {part: learnt.vectors_ngrams[ft_hash_bytes(part.encode()) % learnt.bucket] for part in parts}
    return rows | {
        f"<{word}>": row for word, row in zip(learnt.index_to_key, learnt.vectors_vocab, strict=True)
    }


def _lexicon(data: Path) -> dict[str, Any]:
    lemmas = mwe.commonest_lemmas(mwe.dimsum(data, "train"))
    entries = {}
    for sentence in (*mwe.dimsum(data, "train"), *mwe.streusle(data, "train"), *mwe.parseme(data, "train")):
        for chain in sentence.mwes:
            keys = [word_key(sentence.words[chain[0]], lemmas)]
            for last, place in pairwise(chain):
                keys += [GAP] * (place > last + 1) + [word_key(sentence.words[place], lemmas)]
            entries[" ".join(keys)] = 1
    return {"lemmas": lemmas, "entries": with_beginnings(entries)}


class _TrunkVectors:
    """Lets LSR read the classifier's own frozen encoder, so that a bundle needs only one."""

    def __init__(self, sentences: Sequence[mwe.Sentence], reader: Reader, trunk: Trunk) -> None:
        self.width = trunk.width
        texts = [reader.of_words(sentence.words) for sentence in sentences]
        self._vectors = {}
        for sentence, text, states in zip(
            sentences, texts, trunk.states([t.ids for t in texts]), strict=True
        ):
            beyond_window = [0] * (len(sentence.words) - len(text.firsts))
            self._vectors[id(sentence)] = torch.from_numpy(states[text.firsts + beyond_window]).float()

    def __call__(self, sentences: Sequence[mwe.Sentence]) -> list[Tensor]:
        return [self._vectors[id(sentence)] for sentence in sentences]


class _TagScores(nn.Module):
    def __init__(self, tagger: LsrTagger) -> None:
        super().__init__()
        self.network = tagger.network

    def forward(self, vectors: Tensor) -> tuple[Tensor, Tensor]:
        crf, scores = self.network.crf, self.network.output(self.network.lstm(vectors)[0])[0]
        place = torch.ones_like(scores).cumsum(0)
        ends = (place == 1) * crf.start_transitions + (place == place.max()) * crf.end_transitions
        return scores + ends, crf.transitions.clone()


def _lsr(data: Path, reader: Reader, trunk: Trunk) -> bytes:
    training = mwe.streusle(data, "train") + mwe.dimsum_tweets(data, "train")
    development = mwe.streusle(data, "dev")
    vectors: Any = _TrunkVectors(training + development, reader, trunk)
    recipe = Lsr(trunk.key[0], ("streusle", "dimsum"), width=128, rate=4e-3, epochs=6)
    tagger = LsrTagger(recipe, vectors, training, development, seed=1)
    return to_onnx(_TagScores(tagger), {"vectors": torch.zeros(1, 3, trunk.width)})
