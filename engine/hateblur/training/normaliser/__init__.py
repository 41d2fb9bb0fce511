"""Learns the normaliser's tables, and disguises words the way people do."""

from hateblur.training.normaliser.sources import CORPORA
from hateblur.training.normaliser.train import train_normaliser

__all__ = ["CORPORA", "train_normaliser"]
