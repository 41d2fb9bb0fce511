"""Rebuilds the tables in docs/papers.md from runs: python benchmarks/papers.py RUNS [--corpora DIR]"""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean, median

import click
import msgspec

from hateblur.training import systems
from hateblur.training.evaluation.predictions import PREDICTIONS_FILE, Predictions
from hateblur.training.papers import PaperRecipe
from hateblur.training.papers.trainer import macro_f1
from hateblur.training.run import Run

PAGE = Path(__file__).parents[1] / "docs" / "papers.md"
HEADER = (
    "| Recipe | Test set | Ours | Published | Encoder | Seeds | What differs |\n|---|---|--:|--:|---|--:|---|"
)
TRANSFER = re.compile(r"(\w+)->(\w+) (\w+)")
FENCED = re.compile(r"(?<=<!-- figures -->\n).*(?=<!-- /figures -->)", re.DOTALL)


def figures(run: Run) -> dict[str, float]:
    """For each test set, the median over seeds."""
    by_set = defaultdict(list)
    for each in msgspec.json.decode((run / PREDICTIONS_FILE).read_bytes(), type=list[Predictions]):
        by_set[each.name].append(macro_f1(each))
    return {name: median(seeds) for name, seeds in by_set.items()}


def rows(recipe: PaperRecipe, found: dict[str, float]) -> Iterator[str]:
    """Pairs of languages are averaged, as in their paper."""
    grouped = defaultdict(list)
    for name, figure in found.items():
        if pair := TRANSFER.fullmatch(name):
            name = f"{pair[3]}, {'same language' if pair[1] == pair[2] else 'across'}"
        grouped[name].append(figure)
    encoder = recipe.encoder.rpartition("/")[2] if recipe.uses_encoder else "none"
    encoder += f", top {recipe.tuned_layers} tuned" if recipe.tuned_layers else ""
    sample = f"{recipe.rows:,} training rows" if recipe.rows else ""
    notes = "; ".join(filter(None, [sample, recipe.differs]))
    for name, parts in grouped.items():
        cells = f"{fmean(parts):.1f}", recipe.published.get(name, ""), encoder, len(recipe.seeds), notes
        yield f"| `{recipe.name}` | {name} | {' | '.join(map(str, cells))} |"


def transfers(recipe: PaperRecipe, found: dict[str, float]) -> dict[str, str]:
    cells = {name.split()[0]: f"{figure:.1f}" for name, figure in found.items() if TRANSFER.fullmatch(name)}
    return {"Recipe": f"`{recipe.name}`", **cells} if cells else {}


def tables(runs: Path, names: list[str]) -> str:
    main, missing = [HEADER], []
    zero_shot: list[dict[str, str]] = []
    for name in names:
        if not (run := Run(runs / name)).finished:
            missing.append(f"`{name}`")
            continue
        recipe, found = (
            msgspec.json.decode((run / "recipe.json").read_bytes(), type=PaperRecipe),
            figures(run),
        )
        main += rows(recipe, found)
        zero_shot += filter(None, [transfers(recipe, found)])
    if zero_shot:
        main += ["\nZero-shot transfer, from the training language to the test language:\n"]
        lines = [zero_shot[0], ["---"] * len(zero_shot[0]), *(row.values() for row in zero_shot)]
        main += [f"| {' | '.join(cells)} |" for cells in lines]
    return "\n".join(main + [f"\nNot run: {', '.join(missing)}."] * bool(missing)) + "\n"


@click.command()
@click.argument("runs", type=click.Path(file_okay=False, path_type=Path))
@click.option("--corpora", type=click.Path(exists=True, path_type=Path), help="First train what RUNS lacks.")
def main(runs: Path, corpora: Path | None) -> None:
    """RUNS holds a run for each recipe, in a folder of the recipe's name."""
    names = [name.removeprefix("papers/") for name in systems.shipped_recipes() if name.startswith("papers/")]
    names.sort(key=lambda name: not name.startswith("best"))
    for name in names:
        if corpora and not Run(runs / name).finished:
            systems.train(systems.load_recipe(f"papers/{name}"), corpora, Run(runs / name))
    if not any(Run(runs / name).finished for name in names):
        raise click.UsageError(f"{runs} holds no finished run. With --corpora, they are trained.")
    written = tables(runs, names)
    PAGE.write_text(FENCED.sub(lambda _: written, PAGE.read_text("utf-8")), "utf-8")
    click.echo(written)


if __name__ == "__main__":
    main()
