import logging

from tests.ui.driving import open_app
from ui import server
from ui.work import CACHE


def test_after_warming_no_page_computes_anything():
    server.warm_home()
    server.warm_other_pages()
    computed = CACHE.computed
    for name in ("compare", "plan", "story", "paper"):
        open_app(name)
    assert CACHE.computed == computed


def test_the_log_has_the_traceback_but_not_the_message(caplog):
    usual, secret = logging.getLogRecordFactory(), "Acme " + "Ltd"
    server.scrub_logs()
    try:
        raise KeyError(secret)
    except KeyError:
        logging.getLogger("test").exception("Uncaught")
    finally:
        logging.setLogRecordFactory(usual)
    assert "raise KeyError(secret)" in caplog.text
    assert secret not in caplog.text
