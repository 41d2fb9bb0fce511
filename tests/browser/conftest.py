"""One Chromium and one Firefox serve all of these tests. tests/browser/install.sh installs what they need."""

import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
sys.path.append(str(ROOT / "benchmarks"))
pytest.register_assert_rewrite(f"{__package__}.tabs")

from browser_harness import Chromium, Site  # noqa: E402

from .backend import Backend  # noqa: E402
from .tabs import ChromiumTab, Firefox, FirefoxTab  # noqa: E402

expect.set_options(timeout=20_000)


@pytest.fixture(scope="package")
def driver():
    with sync_playwright() as playwright:
        yield playwright


@pytest.fixture(scope="package")
def site():
    with Site() as site:
        yield site
        site.shutdown()


@pytest.fixture(scope="package")
def shared_backend(tmp_path_factory):
    backend = Backend(tmp_path_factory.mktemp("home"))
    yield backend
    backend.server.shutdown()


@pytest.fixture
def backend(shared_backend):
    shared_backend.reset()
    return shared_backend


@pytest.fixture(scope="package")
def chromium(driver, shared_backend, tmp_path_factory):
    browser = Chromium(driver, tmp_path_factory.mktemp("chromium"), shared_backend.port)
    yield browser
    browser.context.close()


@pytest.fixture(scope="package")
def firefox(shared_backend, tmp_path_factory):
    browser = Firefox(tmp_path_factory.mktemp("firefox"), shared_backend.port)
    try:
        browser.start()
        yield browser
    finally:
        browser.close()


def ready(tab, backend):
    tab.expect_in_step(backend)
    yield tab
    tab.close()


@pytest.fixture
def chrome_tab(chromium, site, backend):
    yield from ready(ChromiumTab(chromium, site), backend)


@pytest.fixture
def firefox_tab(firefox, site, backend):
    yield from ready(FirefoxTab(firefox, site), backend)


@pytest.fixture(params=["chrome", "firefox"])
def tab(request):
    return request.getfixturevalue(f"{request.param}_tab")


@pytest.fixture(scope="package")
def node_modules():
    folder = ROOT / "extension" / "node_modules"
    assert folder.is_dir(), "run tests/browser/install.sh"
    return folder
