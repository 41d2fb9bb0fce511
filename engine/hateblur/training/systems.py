"""The kinds of system that a recipe can name in its `system` field, and how each is trained."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from hateblur.errors import HateblurError
from hateblur.training import mwe, normaliser, papers, trainer
from hateblur.training.catalogue import entry
from hateblur.training.corpora import folder_of
from hateblur.training.recipe import Recipe
from hateblur.training.run import Run
from hateblur.training.sources import CONTRAST, check_source

FOLDER = Path(__file__).parent / "recipes"
AnyRecipe = Recipe | mwe.MweRecipe | papers.PaperRecipe


def shipped_recipes() -> list[str]:
    return sorted(path.relative_to(FOLDER).with_suffix("").as_posix() for path in FOLDER.rglob("*.toml"))


def load_recipe(name: str) -> AnyRecipe:
    """From a path, or by the name of a recipe that ships with hateblur."""
    path = Path(name) if Path(name).is_file() else FOLDER / f"{name}.toml"
    if not path.is_file():
        shipped = ", ".join(shipped_recipes())
        raise HateblurError(f"{name} is not a file or one of our recipes ({shipped})")
    try:
        recipe: AnyRecipe = msgspec.toml.decode(path.read_text("utf-8-sig"), type=AnyRecipe)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise HateblurError(f"{path} is not a valid recipe: {error}") from error
    return recipe


def corpora_of(recipe: AnyRecipe) -> list[str]:
    """The folders that a recipe learns from."""
    if isinstance(recipe, mwe.MweRecipe):
        return sorted(mwe.CORPORA)
    if isinstance(recipe, papers.PaperRecipe):
        return papers.folders_of(recipe)
    tables = {
        name for name in (*normaliser.CORPORA, *mwe.CORPORA) if entry(name).open or not recipe.open_only
    }
    return sorted(tables | {folder_of(name) for name in recipe.sources if not name.startswith(CONTRAST)})


def train(recipe: AnyRecipe, data: Path, run: Run, excluded: Iterable[str] = ()) -> None:
    if not data.is_dir():
        raise HateblurError(f"There are no corpora in {data}. Run `hateblur data fetch`, or name --corpora.")
    if isinstance(recipe, mwe.MweRecipe):
        run.claim(recipe)
        mwe.train_tagger(recipe, data, run)
        return
    if isinstance(recipe, papers.PaperRecipe):
        papers.train_paper(recipe, data, run, excluded)
        return
    for source in recipe.draws:
        check_source(source, data)
    corpora = corpora_of(recipe)
    if recipe.open_only and (restricted := [name for name in corpora if not entry(name).open]):
        raise HateblurError(f"The recipe says open_only, but {restricted[0]} is not openly licensed")
    run.claim(recipe)
    run.write_json("corpora", [name for name in corpora if (data / name).is_dir()])
    trainer.train(recipe, data, run, excluded)
