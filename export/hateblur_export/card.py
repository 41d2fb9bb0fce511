"""The model card that export writes: what a bundle learnt from, and on what terms."""

import json

from hateblur.training.catalogue import entry
from hateblur.training.recipe import Retraining
from hateblur.training.run import Run

CARD = "MODEL_CARD.md"


def model_card(run: Run) -> str:
    recipe = run.recipe()
    corpora = {name: entry(name) for name in json.loads((run / "corpora.json").read_bytes())}
    if isinstance(recipe, Retraining):
        origin = (
            f"It is the bundle `{recipe.base.name}`, retrained on its owner's rows, whose terms apply too."
        )
    else:
        origin = f"It is `{recipe.encoder}`, trained by hateblur's recipe `{recipe.name}`."
    if all(corpus.open for corpus in corpora.values()):
        terms = "All its corpora are openly licensed. Keep their credits, and share alike where they ask it."
    else:
        terms = "**For non-commercial research and personal use only**, as the strictest of its corpora ask."
    rows = "\n".join(f"| {name} | {corpus.credit} | {corpus.licence} |" for name, corpus in corpora.items())
    return (
        f"# Model card: {recipe.name}\n\n"
        f"This bundle finds hate and abuse in English, Spanish, Italian, French and Vietnamese. {origin}\n\n"
        f"## Data and terms\n\n{terms}\n\n"
        "The contrast sets, the replay set and the word lists are model-written. "
        "The normaliser's word frequencies derive from wordfreq (Robyn Speer, CC BY-SA 4.0). "
        "The corpora are the work of the people credited here.\n\n"
        f"| Corpus | Credit | Licence |\n|---|---|---|\n{rows}\n"
    )
