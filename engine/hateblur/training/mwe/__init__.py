"""Training for multiword expressions: the served head, and the thesis's taggers as recipes."""

from hateblur.training.mwe.frozen import FrozenEncoder
from hateblur.training.mwe.head import CORPORA, Teacher, train_mwe_head
from hateblur.training.mwe.recipe import MweRecipe
from hateblur.training.mwe.systems import train_tagger

__all__ = ["CORPORA", "FrozenEncoder", "MweRecipe", "Teacher", "train_mwe_head", "train_tagger"]
