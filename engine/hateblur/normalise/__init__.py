"""Rewrites text as people type it into plain spelling, keeping a map to the original."""

from hateblur.normalise.edits import Edit, Normalised
from hateblur.normalise.normaliser import Normaliser

__all__ = ["Edit", "Normalised", "Normaliser"]
