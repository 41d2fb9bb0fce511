"""`hateblur train`."""

from pathlib import Path

import click

from hateblur.errors import needs_extra
from hateblur.home import data_home

FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("recipe")
@click.option("--out", required=True, type=FOLDER, help="The run's folder. An unfinished run resumes.")
@click.option("--corpora", type=FOLDER, help="Where the corpora are.  [default: the data folder]")
@click.option("--exclude", type=FOLDER, help="A folder of JSONL files whose texts are never trained on.")
def train(recipe: str, out: Path, corpora: Path | None, exclude: Path | None) -> None:
    """Train a model from a recipe."""
    with needs_extra("train"):
        from hateblur.training import trainer
        from hateblur.training.recipe import find_recipe, load_recipe
        from hateblur.training.run import Run
        from hateblur.training.sources import texts_to_exclude
    excluded = texts_to_exclude(exclude) if exclude else ()
    trainer.train(load_recipe(find_recipe(recipe)), corpora or data_home() / "corpora", Run(out), excluded)
