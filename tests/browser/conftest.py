import pytest
from playwright.sync_api import expect

from benchmarks import harness
from tests.browser.driving import need, settle

expect.set_options(timeout=30_000)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """One process takes all the browser tests, so that they share a server."""
    for item in items:
        if "browser" in item.fixturenames:
            item.add_marker(pytest.mark.xdist_group("browser"))


@pytest.fixture(scope="session")
def browser():
    need(harness.find_chromium(), "Chromium is not on PATH (on Debian: apt-get install chromium)")
    with harness.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def server(browser):
    with harness.serve() as server:
        yield server
        assert "Traceback" not in server.log.read_text(), server.log.read_text()


@pytest.fixture
def visit(browser, server):
    """Opens an address as a new visitor. No page may ask any other host for anything."""
    contexts, outside = [], []

    def visit(address="", width=1440, **options):
        url = address if "://" in address else server.url + address
        home = "/".join(url.split("/")[:3]) + "/"
        context = browser.new_context(viewport={"width": width, "height": 1000}, **options)
        contexts.append(context)
        allowed = (home, "data:", "blob:")
        context.on("request", lambda request: request.url.startswith(allowed) or outside.append(request.url))
        page = context.new_page()
        page.goto(url)
        return settle(page)

    yield visit
    for context in contexts:
        context.close()
    assert outside == []
