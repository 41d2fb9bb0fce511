"""Where the user's data lives."""

import os
from pathlib import Path

import platformdirs


def data_home() -> Path:
    """The folder for settings and fetched corpora. It may not exist yet."""
    return Path(os.environ.get("HATEBLUR_HOME") or platformdirs.user_data_dir("hateblur", appauthor=False))
