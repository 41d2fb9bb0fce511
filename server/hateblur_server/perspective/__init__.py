"""Perspective's `comments:analyze`, so that its clients need to change only the address."""
