"""Train a recipe, step by step. Each step leaves its result in the run, and is skipped when resuming."""

import random
from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np
import torch
from msgspec.structs import replace
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from tqdm import tqdm
from transformers import AutoModel, AutoTokenizer

from hateblur.errors import HateblurError
from hateblur.normalise import Normaliser
from hateblur.tokens import LANGUAGES, PAD, VERDICTS
from hateblur.training.batches import Encoder, group
from hateblur.training.examples import Example
from hateblur.training.loop import Checkpoint, Pass, best_device, encoder_optimisers, predict
from hateblur.training.mwe import FrozenEncoder, Teacher, train_mwe_head
from hateblur.training.network import Network, Shape
from hateblur.training.normaliser import train_normaliser
from hateblur.training.objective import encoder_loss, gate_loss
from hateblur.training.recipe import Recipe
from hateblur.training.run import Run, write_whole
from hateblur.training.sources import CONTRAST, Sources
from hateblur.training.templates import contrast_sets
from hateblur.training.vocabulary import prune

MINING_DEPTH = 4
REPLAY_ROWS = 2500


def train(recipe: Recipe, data: Path, run: Run, excluded: Iterable[str] = ()) -> None:
    torch.manual_seed(recipe.seed)
    if not (run / "normaliser").exists():
        write_whole(run / "normaliser", partial(_train_normaliser, recipe, data))
    tqdm.write("Reading the corpora")
    sources = Sources(recipe.sources, data, Normaliser.load(run / "normaliser"), excluded, recipe.seed)
    run.write_json("development", sources.development)
    network = _resume_or_start(recipe, sources, run)
    encode = run.encoder()
    _train_encoder(recipe, sources, run, network, encode)

    rng = random.Random(recipe.seed)
    run.write_json("replay", _replay(sources))
    batches = group(encode(sources.mixed(recipe.gate.mix, {}, rng)), recipe.batch_tokens, rng)
    optimiser = torch.optim.AdamW(network.gate.parameters(), weight_decay=0.05, fused=True)
    Pass("gate", batches, gate_loss, [optimiser], (recipe.gate.rate, 0), 0.02).run(network)
    if not (run / "mwe").exists():
        write_whole(run / "mwe", partial(_train_mwe_head, recipe, data, sources, encode, network))
    run.finish(network)


def _replay(sources: Sources) -> dict[str, list[Example]]:
    """Model-written texts for the bundle, which retraining goes over so as not to forget."""
    written = [name for name in sources.development if name.startswith(CONTRAST)]
    return {
        "train": [example for name in written for example in sources.draw(name, REPLAY_ROWS // len(written))],
        "dev": [example for name in written for example in sources.development[name][:100]],
    }


def _train_mwe_head(
    recipe: Recipe, data: Path, sources: Sources, encode: Encoder, network: Network, out: Path
) -> None:
    teacher = None
    if plan := recipe.mwe_teacher:
        texts = [example.text for draw in plan.mix.items() for example in sources.draw(*draw)]
        teacher = Teacher(FrozenEncoder(plan.encoder), texts)
    figures = train_mwe_head(
        data,
        out,
        encode=encode,
        network=network,
        seed=recipe.seed,
        open_only=recipe.open_only,
        teacher=teacher,
    )
    tqdm.write(f"MWE head, on development data: {figures}")


def _train_normaliser(recipe: Recipe, data: Path, out: Path) -> None:
    rng = random.Random(recipe.seed)
    written = {
        language: [example.text for example in contrast_sets(language).sample("train", 20_000, rng)]
        for language in LANGUAGES
    }
    figures = train_normaliser(data, out, seed=recipe.seed, open_only=recipe.open_only, extra_texts=written)
    tqdm.write(f"Normaliser, on development data: {figures}")


def _resume_or_start(recipe: Recipe, sources: Sources, run: Run) -> Network:
    if (run / "checkpoint.pt").exists():
        return Network(run.shape()).to(best_device())
    try:
        pretrained = AutoModel.from_pretrained(recipe.encoder, add_pooling_layer=False)
        full = AutoTokenizer.from_pretrained(recipe.encoder).backend_tokenizer
    except OSError as error:
        raise HateblurError(f"Cannot load the encoder {recipe.encoder}: {error}") from error
    if pretrained.config.model_type != "bert" or pretrained.config.num_hidden_layers != recipe.exits[-1]:
        raise HateblurError(
            f"{recipe.encoder} must be a BERT with {recipe.exits[-1]} layers, as `exits` says"
        )
    normaliser = Normaliser.load(run / "normaliser")
    tokenizer, kept = prune(full, [normaliser(text).text for text in sources.texts()], recipe.vocabulary)
    tokenizer.save(str(run / "tokenizer.json"), pretty=False)
    sizes = ("hidden_size", "intermediate_size", "num_attention_heads", "num_hidden_layers", "layer_norm_eps")
    config = {name: getattr(pretrained.config, name) for name in sizes}
    config |= {"vocab_size": len(kept), "max_position_embeddings": recipe.window + 2, "pad_token_id": PAD}
    run.write_json("shape", Shape(config, recipe.exits, recipe.word_depth, recipe.window))
    weights = pretrained.state_dict()
    for name, rows in (("word", kept), ("position", list(range(recipe.window + 2)))):
        weights[f"embeddings.{name}_embeddings.weight"] = weights[f"embeddings.{name}_embeddings.weight"][
            rows
        ]
    network = Network(run.shape())
    network.encoder.load_state_dict(weights)
    return network.to(best_device())


def _train_encoder(recipe: Recipe, sources: Sources, run: Run, network: Network, encode: Encoder) -> None:
    optimisers = encoder_optimisers(network)
    checkpoint = Checkpoint(run / "checkpoint.pt", network, optimisers)
    first_phase, first_step = checkpoint.load()
    for number, phase in list(enumerate(recipe.phases))[first_phase:]:
        # Kept, since mining depends on the model as it was when the phase began.
        if not (run / f"phase-{number}.json").exists():
            drawn = sum((earlier.drawn for earlier in recipe.phases[:number]), Counter[str]())
            draw = partial(sources.mixed, drawn=drawn, rng=random.Random(f"{recipe.seed} {number}"))
            mixed = draw(phase.mix)
            drawn.update(phase.mix)
            hardest = [
                example
                for source, (tried, kept) in tqdm(phase.hardest.items(), "mining", disable=not phase.hardest)
                for example in _hardest_first(draw({source: tried}), network, encode)[:kept]
            ]
            run.write_json(f"phase-{number}", {"mix": mixed, "hardest": hardest})
        rows = encode(example for part in run.examples(f"phase-{number}").values() for example in part)
        batches = group(rows, recipe.batch_tokens, random.Random(recipe.seed + number))
        name = f"{phase.name} ({number + 1} of {len(recipe.phases)})"
        depth = recipe.depth_in(phase)
        rises = number == 0 or phase.rate[0] > recipe.phases[number - 1].rate[1]
        one_pass = Pass(name, batches, partial(encoder_loss, depth), optimisers, phase.rate, 0.04 * rises)
        one_pass.run(network, first_step, partial(checkpoint.save, number))
        checkpoint.save(number + 1, first_step := 0)
        tqdm.write(f"Development AUC: {_development_auc(network, depth, sources, encode)}")


def _hardest_first(examples: Iterable[Example], network: Network, encode: Encoder) -> list[Example]:
    """Ranked by an early exit's error, which costs a small part of a training step to find."""
    depth = min(network.shape.exits, key=lambda exit_depth: abs(exit_depth - MINING_DEPTH))
    rows = encode(dict.fromkeys(replace(example, english=None) for example in examples))
    labels = np.array([(row.example.hate, row.example.offensive) for row in rows], float)
    errors = np.nan_to_num(np.abs(expit(predict(network, rows, depth)[:, :2]) - labels)).max(1)
    return [rows[number].example for number in np.argsort(-errors)]


def _development_auc(network: Network, depth: int, sources: Sources, encode: Encoder) -> str:
    figures = []
    for name, examples in sources.development.items():
        for column, verdict in enumerate(VERDICTS[:2]):
            labelled = [example for example in examples[:300] if getattr(example, verdict) is not None]
            gold = [getattr(example, verdict) > 0.5 for example in labelled]
            if 25 <= sum(gold) <= len(gold) - 25:
                logits = predict(network, encode(labelled), depth)[:, column]
                figures.append(f"{name} {verdict} {roc_auc_score(gold, logits):.3f}")
                break
    return ", ".join(figures)
