"""`hateblur data`."""

from collections.abc import Sequence
from pathlib import Path

import click

from hateblur.errors import HateblurError, needs_extra
from hateblur.home import data_home
from hateblur.training.catalogue import catalogue, entry, files_of

corpora_option = click.option(
    "--corpora",
    type=click.Path(file_okay=False, path_type=Path),
    default=lambda: data_home() / "corpora",
    help="The folder that holds the corpora.  [default: corpora, in the data folder]",
)
recipe_option = click.option("--recipe", help="All that this recipe reads.")


def _chosen(names: Sequence[str], recipe: str | None) -> list[str]:
    if recipe:
        with needs_extra("train"):
            from hateblur.training.systems import corpora_of, load_recipe
        names = [*names, *corpora_of(load_recipe(recipe))]
    if not names:
        raise click.UsageError("Name some corpora, or give --recipe.")
    return sorted({name for name in names if entry(name)})


@click.group()
def data() -> None:
    """List, fetch and check the public corpora."""


@data.command("list")
@corpora_option
def list_corpora(corpora: Path) -> None:
    """Show each corpus with its terms, and whether you have it."""
    for name, corpus in catalogue().items():
        state = "here" if (corpora / name).is_dir() else "ask" if corpus.ask else "fetch"
        terms = "open" if corpus.open else "restricted"
        click.echo(f"{name:27} {state:6} {terms:11} {corpus.licence} | {corpus.credit}")


@data.command()
@click.argument("names", nargs=-1)
@recipe_option
@corpora_option
def fetch(names: Sequence[str], recipe: str | None, corpora: Path) -> None:
    """Download corpora, with checksums. For those that only their publishers hand out, say where to ask."""
    with needs_extra("train"):
        from hateblur.training.catalogue.fetch import fetch as fetch_files
    to_ask = []
    for name in _chosen(names, recipe):
        corpus, files = entry(name), files_of(name)
        if not corpus.ask:
            click.echo(f"{name} ({corpus.licence})", err=True)
            fetch_files(corpora / name, files)
        elif not (corpora / name).is_dir():
            wanted = ", ".join(file.name for file in files) or "it"
            to_ask.append(
                f"{name}: ask {corpus.ask}, then put {wanted} in {corpora / name} ({corpus.expects})"
            )
    if to_ask:
        raise HateblurError("Only their publishers hand these out:\n  " + "\n  ".join(to_ask))


@data.command()
@click.argument("names", nargs=-1)
@recipe_option
@corpora_option
def check(names: Sequence[str], recipe: str | None, corpora: Path) -> None:
    """Compare your copies with the published checksums: all that you have, unless you name some."""
    with needs_extra("train"):
        from hateblur.training.catalogue.fetch import faults
    chosen = (
        _chosen(names, recipe)
        if names or recipe
        else [name for name in catalogue() if (corpora / name).is_dir()]
    )
    if not chosen:
        raise HateblurError(f"There are no corpora in {corpora}. `hateblur data fetch` gets them.")
    found = [
        f"{name}/{file.name} {fault}"
        for name in chosen
        for file, fault in faults(corpora / name, files_of(name)).items()
    ]
    if found:
        raise HateblurError("\n  ".join(["Not all files are as published:", *found]))
    click.echo(f"{len(chosen)} corpora are as published.")
