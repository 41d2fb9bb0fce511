import json
import os
import subprocess
import zipfile

import pytest
from click.testing import CliRunner

from hateblur.cli import main
from hateblur_server.commands import DEFAULT_HOST, DEFAULT_PORT


def write(*arguments):
    return CliRunner().invoke(main, ["extension", *map(str, arguments)])


def test_it_looks_for_the_default_server_and_asks_for_few_permissions(tmp_path):
    assert "Load unpacked" in write(tmp_path / "new" / "folder").output
    assert f'"http://{DEFAULT_HOST}:{DEFAULT_PORT}"' in (tmp_path / "new/folder/defaults.js").read_text()
    manifest = json.loads((tmp_path / "new/folder/manifest.json").read_text())
    assert manifest["permissions"] == ["contextMenus", "scripting", "storage"]
    assert "scripts" not in manifest["background"]


def test_the_firefox_zip_passes_web_ext_lint(tmp_path, node_modules):
    assert write(tmp_path, "--browser", "Firefox", "--zip").exit_code == 0
    lint = subprocess.run(
        [node_modules / ".bin" / "web-ext", "lint", "--output=json", "-s", tmp_path / "hateblur-firefox.zip"],
        env=os.environ | {"NO_UPDATE_NOTIFIER": "1"},
        capture_output=True,
        check=False,
    )
    report = json.loads(lint.stdout)
    assert report["errors"] + report["warnings"] == []


def test_writing_again_updates_in_place(tmp_path):
    for browser in ("firefox", "chrome"):
        assert write(tmp_path, "--browser", browser, "--zip").exit_code == 0
    with zipfile.ZipFile(tmp_path / "hateblur-chrome.zip") as package:
        assert package.read("manifest.json") == (tmp_path / "manifest.json").read_bytes()
        assert not [name for name in package.namelist() if name.endswith(".zip")]


def test_a_folder_with_other_files_is_left_alone(tmp_path):
    (tmp_path / "manifest.json").write_text("mine")
    result = write(tmp_path)
    assert (result.exit_code, (tmp_path / "manifest.json").read_text()) == (1, "mine")
    assert "already holds other files" in result.output


@pytest.mark.parametrize(
    "address", ["", "localhost:8756", "http://", "http://[", "http://host:port", "ftp://host"]
)
def test_a_bad_server_address_is_named(tmp_path, address):
    assert "is not an address" in write(tmp_path, "--server", address).output
    assert not list(tmp_path.iterdir())
