"""`hateblur train`."""

from pathlib import Path

import click

from hateblur.errors import needs_extra
from hateblur.training.catalogue.command import corpora_option


@click.command()
@click.argument("recipe", required=False)
@click.option(
    "--out",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    metavar="RUN",
    help="The run's folder. An unfinished run there is resumed.",
)
@click.option("--from", "base", metavar="BUNDLE", help="Retrain this bundle, or `default`, on --data.")
@click.option(
    "--data",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="CSV, TSV or JSONL with the columns text and label (clean, offensive or hate).",
)
@corpora_option
@click.option(
    "--exclude",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of JSONL test sets. A recipe never trains on their texts.",
)
def train(
    recipe: str | None, out: Path, base: str | None, data: Path | None, corpora: Path, exclude: Path | None
) -> None:
    """Train a RECIPE (a file, or a name such as `default`), or retrain a bundle on your own rows."""
    if recipe and not (base or data):
        with needs_extra("train"):
            from hateblur.training import systems
            from hateblur.training.run import Run
            from hateblur.training.sources import texts_to_exclude
        systems.train(
            systems.load_recipe(recipe), corpora, Run(out), texts_to_exclude(exclude) if exclude else ()
        )
    elif base and data and not recipe:
        from hateblur.training.labelled import read_labelled

        examples = read_labelled(data)  # before the slow imports, so that a bad file is refused at once
        with needs_extra("train"):
            from hateblur.training.retrain import retrain
            from hateblur.training.run import Run
        click.echo(retrain(None if base == "default" else Path(base), examples, Run(out)))
        click.echo(f"Next: hateblur export {out} --out BUNDLE", err=True)
    else:
        raise click.UsageError("Give either a RECIPE, or --from with --data.")
