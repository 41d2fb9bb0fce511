"""Finds multiword expressions (MWEs), such as "piece of trash", from the encoder's states."""

from hateblur.mwe.tagger import MweTagger

__all__ = ["MweTagger"]
