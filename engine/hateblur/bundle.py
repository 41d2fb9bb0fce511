"""A bundle: a folder of models and tables, with a manifest that is checked before any of it is used."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import msgspec

from hateblur.errors import HateblurError
from hateblur.policy import LEVELS, Level
from hateblur.tokens import LANGUAGES

FORMAT = 1
MANIFEST = "manifest.json"
DEFAULT_FOLDER = Path(__file__).parent / "default_bundle"


class Thresholds(msgspec.Struct, frozen=True):
    hate: float
    offensive: float


class Calibration(msgspec.Struct, frozen=True):
    """A score is the sigmoid of `slope * logit + bias`."""

    slope: float = 1.0
    bias: float = 0.0


class Stage(msgspec.Struct, frozen=True):
    """Encoder layers up to `depth`, and the scores at which a passage need go no further."""

    depth: int
    clean_below: float = 0.0
    hate_above: float = 1.0
    offensive_above: float = 1.0  # if hate is under `not_hate_below`
    not_hate_below: float = 0.0

    @property
    def file(self) -> str:
        return f"layers-to-{self.depth}.onnx"

    def settles(self, hate: float, offensive: float) -> bool:
        if hate < self.clean_below and offensive < self.clean_below:
            return True
        return hate > self.hate_above or (offensive > self.offensive_above and hate < self.not_hate_below)


class Manifest(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    name: str
    window: int
    word_depth: int  # the stage whose output gives cue words and MWEs
    gate_below: float  # the gate's logit under which a passage is dismissed
    stages: tuple[Stage, ...]  # none for a plain classifier, which has no gate or word heads either
    calibration: dict[str, tuple[Calibration, Calibration]]  # by language: hate, offensive
    thresholds: dict[Level, Thresholds]
    cue_share: float  # a cue word scores at least this share of its passage's highest score
    files: dict[str, str] = {}  # path to SHA-256

    def __post_init__(self) -> None:
        if self.stages and self.word_depth not in [stage.depth for stage in self.stages]:
            raise ValueError("word_depth must be the depth of a stage")
        if (self.stages and set(self.calibration) != set(LANGUAGES)) or set(self.thresholds) != set(LEVELS):
            raise ValueError("it must calibrate every language and give thresholds for every level")


class _Versioned(msgspec.Struct):
    format: int


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def files_in(folder: Path) -> list[str]:
    """What a manifest must list. File managers add hidden files, which nothing reads."""
    paths = (path for path in folder.rglob("*") if path.is_file() and not path.name.startswith("."))
    return sorted({path.relative_to(folder).as_posix() for path in paths} - {MANIFEST})


@dataclass(frozen=True)
class Bundle:
    folder: Path
    manifest: Manifest

    @classmethod
    def open(cls, folder: str | Path | None = None) -> "Bundle":
        """Check a bundle, the built-in one by default."""
        folder = DEFAULT_FOLDER if folder is None else Path(folder)
        try:
            manifest = _read_manifest(folder)
            for name, expected in manifest.files.items():
                if not (folder / name).resolve().is_relative_to(folder.resolve()):
                    raise ValueError(f"the path {name} leaves its folder")
                if not (folder / name).is_file():
                    raise ValueError(f"{name} is missing")
                if checksum(folder / name) != expected:
                    raise ValueError(f"{name} has the wrong checksum")
            needed = {"gate.onnx", "tokenizer.json", *(stage.file for stage in manifest.stages)}
            if not manifest.stages:
                needed = {"encoder.onnx", "network.onnx", "tokenizer.json", "classifier.json"}
            tables = {name for name in files_in(folder) if "/" in name}
            if unlisted := (needed | tables) - set(manifest.files):
                raise ValueError(f"its manifest has no checksum for {min(unlisted)}")
        except (OSError, ValueError) as error:
            raise HateblurError(f"Cannot use the bundle {folder}: {error}") from error
        return cls(folder, manifest)

    def __truediv__(self, name: str) -> Path:
        return self.folder / name


def _read_manifest(folder: Path) -> Manifest:
    if not (folder / MANIFEST).is_file():
        raise ValueError(f"it has no {MANIFEST}. A bundle is the folder that `hateblur export` writes")
    content = (folder / MANIFEST).read_bytes()
    try:
        if (version := msgspec.json.decode(content, type=_Versioned).format) > FORMAT:
            raise ValueError(
                f"it has the newer format {version}, and this hateblur reads {FORMAT}. Upgrade hateblur"
            )
        return msgspec.json.decode(content, type=Manifest)
    except msgspec.DecodeError as error:
        raise ValueError(f"{MANIFEST} is damaged ({error})") from error
