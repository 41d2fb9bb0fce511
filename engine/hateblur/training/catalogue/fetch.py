"""Download a corpus's files, and check those that are there."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

import pooch

from hateblur.bundle import checksum
from hateblur.errors import HateblurError
from hateblur.training.catalogue import File


def faults(folder: Path, files: Sequence[File]) -> dict[File, str]:
    """What is wrong with each file that is not as published."""
    return {
        file: "differs from the published file" if (folder / file.name).exists() else "is missing"
        for file in files
        if not (folder / file.name).exists() or checksum(folder / file.name) != file.sha256
    }


def fetch(folder: Path, files: Sequence[File]) -> None:
    """Get the missing files. One that is there is the user's, and is never replaced."""
    pooch.get_logger().setLevel("WARNING")
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder, prefix=".fetch-") as scratch:
        for file in files:
            if (target := folder / file.name).exists():
                continue
            try:
                downloaded = Path(pooch.retrieve(file.url, None, path=scratch))
            except OSError as error:
                raise HateblurError(f"Cannot download {file.url}: {error}") from error
            if file.member:
                unpack = pooch.Unzip if file.url.endswith(".zip") else pooch.Untar
                downloaded = Path(unpack([file.member])(str(downloaded), "download", None)[0])
            if checksum(downloaded) != file.sha256:
                raise HateblurError(f"{file.url} has the wrong checksum, so it was not kept")
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.move(downloaded, target)
