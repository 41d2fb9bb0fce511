import json
import shutil

import pytest

from hateblur import HateblurError, Scanner
from hateblur.bundle import DEFAULT_FOLDER, FORMAT, Bundle


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(DEFAULT_FOLDER, tmp_path / "bundle")


def edit_manifest(folder, change):
    manifest = json.loads((folder / "manifest.json").read_bytes())
    change(manifest)
    (folder / "manifest.json").write_text(json.dumps(manifest))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: (folder / "gate.onnx").write_bytes(b"x"), "gate.onnx has the wrong checksum"),
        (lambda folder: (folder / "tokenizer.json").unlink(), "tokenizer.json is missing"),
        (lambda folder: (folder / "manifest.json").write_text("{"), "manifest.json is damaged"),
        (lambda folder: (folder / "manifest.json").unlink(), "no manifest.json"),
        (lambda folder: edit_manifest(folder, lambda m: m.update(format=FORMAT + 1)), "newer format"),
        (lambda folder: edit_manifest(folder, lambda m: m["files"].update({"../x": ""})), "../x leaves its"),
        (lambda folder: edit_manifest(folder, lambda m: m["files"].pop("gate.onnx")), "no checksum for gate"),
        (lambda folder: edit_manifest(folder, lambda m: m.update(word_depth=5)), "word_depth"),
        (lambda folder: edit_manifest(folder, lambda m: m["calibration"].pop("vi")), "every language"),
    ],
)
def test_a_damaged_bundle_is_refused_by_name(copy, damage, cause):
    damage(copy)
    with pytest.raises(HateblurError, match=cause) as refusal:
        Scanner(copy)
    assert str(copy) in str(refusal.value)


def test_a_file_managers_hidden_files_do_no_harm(copy):
    (copy / "normaliser" / ".DS_Store").write_bytes(b"x")
    assert Bundle.open(copy).manifest.name == "default"


def test_the_default_bundle_is_small_and_holds_no_pickle():
    files = [path for path in DEFAULT_FOLDER.rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) <= 50_000_000
    assert {path.suffix for path in files} <= {".onnx", ".json", ".npz", ".md", ".txt", ".gz"}
