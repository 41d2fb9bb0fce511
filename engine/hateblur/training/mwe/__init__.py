"""Training for multiword expressions: the served head, and the thesis's taggers as recipes."""

from hateblur.training.mwe.head import CORPORA, train_mwe_head

__all__ = ["CORPORA", "train_mwe_head"]
