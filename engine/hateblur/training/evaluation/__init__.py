"""Measure runs and bundles on labelled text, and write the report of `hateblur evaluate`."""
