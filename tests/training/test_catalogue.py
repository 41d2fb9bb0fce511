import hashlib
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from click.testing import CliRunner

from hateblur import HateblurError
from hateblur.cli import main
from hateblur.training.catalogue import File, catalogue, files_of
from hateblur.training.catalogue.fetch import faults, fetch

DIGEST = hashlib.sha256(b"rows").hexdigest()


@pytest.fixture
def publisher(tmp_path):
    (tmp_path / "rows.csv").write_bytes(b"rows")
    with zipfile.ZipFile(tmp_path / "all.zip", "w") as archive:
        archive.writestr("inner/rows.csv", "rows")
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_files_and_archive_members_are_fetched_and_checked(publisher, tmp_path):
    files = [
        File("a.csv", DIGEST, f"{publisher}/rows.csv"),
        File("b/c.csv", DIGEST, f"{publisher}/all.zip", "inner/rows.csv"),
    ]
    fetch(tmp_path / "corpus", files)
    assert faults(tmp_path / "corpus", files) == {}
    (tmp_path / "corpus" / "a.csv").write_text("edited")
    fetch(tmp_path / "corpus", files)
    assert faults(tmp_path / "corpus", files) == {files[0]: "differs from the published file"}


@pytest.mark.parametrize(("name", "cause"), [("all.zip", "wrong checksum"), ("gone.csv", "Cannot download")])
def test_a_bad_download_leaves_nothing(publisher, tmp_path, name, cause):
    with pytest.raises(HateblurError, match=cause):
        fetch(tmp_path / "corpus", [File("a.csv", DIGEST, f"{publisher}/{name}")])
    assert list((tmp_path / "corpus").iterdir()) == []


def test_a_corpus_that_must_be_asked_for_is_never_downloaded():
    assert not any(file.url for name, corpus in catalogue().items() if corpus.ask for file in files_of(name))
    result = CliRunner().invoke(main, ["data", "fetch", "haspeede2020"])
    assert result.exit_code == 1
    assert "ask https://github.com/msang/haspeede, then put san20_it.csv in" in result.stderr


def test_the_list_gives_terms():
    assert "restricted  CC BY-NC 4.0" in CliRunner().invoke(main, ["data", "list"]).stdout
