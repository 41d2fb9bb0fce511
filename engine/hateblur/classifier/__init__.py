"""Serves plain classifiers, such as the papers' systems: one verdict for a passage, and nothing by word."""
