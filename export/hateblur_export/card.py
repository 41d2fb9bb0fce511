"""The model card that export writes: what a bundle learnt from, and on what terms."""

import json

from hateblur.training import normaliser
from hateblur.training.catalogue import entry
from hateblur.training.papers import PaperRecipe, folders_of
from hateblur.training.recipe import Retraining
from hateblur.training.run import Run

CARD = "MODEL_CARD.md"


def model_card(run: Run) -> str:
    recipe = run.recipe()
    if isinstance(recipe, Retraining):
        origin = (
            f"It is the bundle `{recipe.base.name}`, retrained on its owner's rows, whose terms apply too."
        )
    else:
        origin = f"It is `{recipe.encoder}`, trained by hateblur's recipe `{recipe.name}`."
    terms, table = _terms(json.loads((run / "corpora.json").read_bytes()))
    return (
        f"# Model card: {recipe.name}\n\n"
        f"This bundle finds hate and abuse in English, Spanish, Italian, French and Vietnamese. {origin}\n\n"
        f"## Data and terms\n\n{terms}\n\n"
        "The contrast sets, the replay set and the word lists are model-written. "
        "The normaliser's word frequencies derive from wordfreq (Robyn Speer, CC BY-SA 4.0). "
        "The corpora are the work of the people credited here.\n\n"
        f"{table}"
    )


def paper_card(recipe: PaperRecipe) -> str:
    terms, table = _terms(
        sorted({*folders_of(recipe), *(normaliser.CORPORA if recipe.restore_spelling else ())})
    )
    return (
        f"# Model card: {recipe.name}\n\n"
        f"This classifier knows only the language and the labels of the corpus `{recipe.corpora[0]}`. "
        f"It is `{recipe.encoder}`, trained by hateblur's recipe `{recipe.name}`.\n\n"
        f"## Data and terms\n\n{terms}\n\n{table}"
    )


def _terms(names: list[str]) -> tuple[str, str]:
    """What the corpora allow, and a table of their credits."""
    corpora = {name: entry(name) for name in names}
    if all(corpus.open for corpus in corpora.values()):
        terms = "All its corpora are openly licensed. Keep their credits, and share alike where they ask it."
    else:
        terms = "**For non-commercial research and personal use only**, as the strictest of its corpora ask."
    rows = "\n".join(f"| {name} | {corpus.credit} | {corpus.licence} |" for name, corpus in corpora.items())
    return terms, f"| Corpus | Credit | Licence |\n|---|---|---|\n{rows}\n"
