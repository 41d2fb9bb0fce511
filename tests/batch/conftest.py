import json

import batch_stand_in
import pytest
from click.testing import CliRunner

from hateblur.cli import main


@pytest.fixture
def scan(monkeypatch, tmp_path):
    """Run `hateblur scan` with the stand-in, in an empty folder. `.records` is its parsed output."""
    batch_stand_in.install(monkeypatch.setitem)
    monkeypatch.chdir(tmp_path)

    def run(*arguments, stdin=None, status=0):
        outcome = CliRunner().invoke(main, ["scan", *map(str, arguments)], stdin, catch_exceptions=False)
        assert outcome.exit_code == status, outcome.stderr
        outcome.records = [json.loads(line) for line in outcome.stdout.splitlines()]
        return outcome

    return run
