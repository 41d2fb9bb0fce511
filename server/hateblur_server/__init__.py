"""The local server: scan API, settings store and dashboard."""
