import pytest
from scanner_double import ScannerDouble
from server_process import ServerProcess

from hateblur_server import create_app, pin
from hateblur_server.context import context
from hateblur_server.dashboard_token import dashboard_token


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """No test may touch the user's own data folder."""
    monkeypatch.setenv("HATEBLUR_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("HATEBLUR_TOKEN", raising=False)
    return tmp_path / "home"


@pytest.fixture
def app(home, monkeypatch):
    monkeypatch.setattr(pin, "HASH_METHOD", "pbkdf2:sha256:1")
    return create_app(ScannerDouble())


@pytest.fixture
def store(app):
    return context(app).store


@pytest.fixture
def client(app):
    """A local program or an extension."""
    return app.test_client()


@pytest.fixture
def parent(app, home):
    """The dashboard."""
    client = app.test_client()
    client.environ_base["HTTP_X_HATEBLUR_DASHBOARD"] = dashboard_token(home)
    return client


@pytest.fixture
def hidden(client):
    """The parts of an ASCII text that a scan says to hide."""

    def scan(text, **fields):
        (result,) = client.post("/v1/scan", json={"texts": [text], **fields}).json["results"]
        return [text[span["start"] : span["end"]] for span in result["spans"]]

    return scan


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """The double under gunicorn, shared by a module's tests."""
    with ServerProcess(tmp_path_factory.mktemp("served")) as running:
        yield running
