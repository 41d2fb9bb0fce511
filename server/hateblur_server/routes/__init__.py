"""The HTTP routes, one blueprint a concern."""
