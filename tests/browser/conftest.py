from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from benchmarks import harness
from parity_lab.documents.outline import OnScreen
from parity_lab.documents.outputs import OUTPUTS
from tests.browser.driving import LAUNCHER, address, need, settle

expect.set_options(timeout=30_000)

# A page lives for seconds: too short for optimised code to pay its way, or for its garbage to matter.
SHORT_LIVED = (
    "--js-flags=--no-maglev --no-turbofan --no-flush-bytecode --no-script-streaming --single-threaded "
    "--no-lazy-feedback-allocation --min-semi-space-size=64 --max-semi-space-size=64 --initial-old-space-size=1024"
)
# Drawing takes a quarter of a page's time. With this, the charts keep their places and stay blank.
BLANK_CHARTS = """
let plotly;
Object.defineProperty(window, "Plotly", {
  get: () => plotly,
  set: (loaded) => (plotly = Object.assign(loaded, { react: () => new Promise(() => {}) })),
});
"""


@pytest.fixture(scope="session")
def browser():
    need(harness.find_chromium(), "Chromium is not on PATH (on Debian: apt-get install chromium-headless-shell)")
    with harness.chromium("--process-per-site", "--disable-features=ScriptStreaming", SHORT_LIVED) as browser:
        yield browser


@pytest.fixture(scope="session")
def window(browser):
    with browser.new_context() as context:
        yield context


@pytest.fixture(scope="session")
def server(window):
    with harness.serve(LAUNCHER) as server:
        # A tab that stays open keeps Chromium's process, and the 7 MB of script that it has compiled, for the next.
        window.new_page().goto(f"{server.url}_stcore/health")
        yield server
        assert "Traceback" not in server.log.read_text(), server.log.read_text()


@pytest.fixture
def new_tab(window):
    """Opens a URL in a new tab, which is a new visitor. No page may ask any other host for anything."""
    pages, outside = [], []

    def new_tab(url, width=1440, height=1000, color_scheme="light", permissions=(), script=None, charts=True):
        allowed = ("/".join(url.split("/")[:3]) + "/", "data:", "blob:")
        pages.append(page := window.new_page())
        page.on("request", lambda request: request.url.startswith(allowed) or outside.append(request.url))
        page.set_viewport_size({"width": width, "height": height})
        page.emulate_media(color_scheme=color_scheme)
        if permissions:
            window.grant_permissions(permissions)
        if script:
            page.add_init_script(script)
        if not charts:
            page.add_init_script(BLANK_CHARTS)
        page.goto(url)
        return settle(page)

    yield new_tab
    for page in pages:
        page.close()
    window.clear_permissions()
    assert outside == []


@pytest.fixture
def visit(new_tab, server):
    """Opens an address of the shared server in a new tab."""
    return lambda address="", *args, **options: new_tab(urljoin(server.url, address), *args, **options)


@pytest.fixture(scope="session")
def open_brief(browser, sim, tmp_path_factory):
    """Opens a study's brief from a file, with no network."""
    with browser.new_context(offline=True) as context:
        page = context.new_page()

        def open_brief(study):
            path = tmp_path_factory.mktemp("brief") / "brief.html"
            screen = OnScreen(link=address(study, "http://127.0.0.1:8501/"))
            path.write_text(OUTPUTS[".html"].make(sim, study, screen), "utf-8")
            page.goto(path.as_uri())
            return page

        yield open_brief
