import os
import shutil
from urllib.parse import urljoin

import pytest
from page.browsing import Player, chromium, hosting
from service.serving import serving

from stackpool.experiments.benchmarks.page.engine import engine_of
from stackpool.page.site import site_files, write_site
from stackpool.solver.deck import STANDARD

# Keeps from the engine every question but a hint.
HINTS_ONLY = """
const post = Worker.prototype.postMessage;
Worker.prototype.postMessage = function (jobs) {
  post.call(this, jobs.filter(({ kind }) => kind === "hint"));
};
"""


@pytest.fixture(scope="session")
def client():
    with serving() as client:
        yield client


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    write_site(folder := tmp_path_factory.mktemp("host") / "folder", site_files(STANDARD))
    return folder


@pytest.fixture(scope="session")
def host(site):
    with hosting(site) as address:
        yield address


@pytest.fixture(scope="session")
def installed():
    def check(program):
        if not shutil.which(program):
            stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            stop(f"{program} is not on PATH")

    return check


@pytest.fixture(scope="module")
def engine(site, installed):
    installed("node")
    with engine_of(site) as engine:
        yield engine


# Not for the whole session: Playwright's event loop would stay running under other tests.
@pytest.fixture(scope="module")
def browser(installed):
    installed("chromium")
    with chromium() as browser:
        yield browser


@pytest.fixture
def visit(browser, host):
    """Opens the page in a new profile. Any script error, or request elsewhere, fails the test.

    Unless a test asks for the `whole` page, it works out no odds and keeps no copy for flight mode.
    Those two run in the background of every visit, and would take most of the tests' time.
    """
    from playwright.sync_api import expect

    expect.set_options(timeout=20_000)
    faults, contexts = [], []

    def open_page(fragment="", size=(375, 667), address=host, whole=False):
        viewport = dict(zip(("width", "height"), size, strict=True))
        context = browser.new_context(
            viewport=viewport,
            reduced_motion="reduce",
            service_workers="allow" if whole else "block",
        )
        if not whole:
            context.add_init_script(HINTS_ONLY)
        context.set_default_timeout(20_000)
        contexts.append(context)
        origin = urljoin(address, "/")
        context.on("weberror", lambda error: faults.append(error.error))
        context.on(
            "request",
            lambda sent: sent.url.startswith((origin, "blob:")) or faults.append(sent.url),
        )
        context.on("console", lambda line: "Policy" in line.text and faults.append(line.text))
        page = context.new_page()
        page.goto(address + fragment)
        return Player(page)

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
