"""The hate-speech classifiers of the papers, as recipes over shared parts."""

from hateblur.training.papers.recipe import PaperRecipe
from hateblur.training.papers.trainer import folders_of, train_paper

__all__ = ["PaperRecipe", "folders_of", "train_paper"]
