"""Turn a trained run into a checked, quantised bundle."""
