import signal

import pytest
from hypothesis import HealthCheck, settings

from hateblur import Scanner

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

# A background job ignores Ctrl-C, and would pass that on to the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _own_data_folder(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("HATEBLUR_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture(scope="session")
def default_scanner():
    return Scanner()
