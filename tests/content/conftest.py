import pytest

from chromesearch.content.extract import extract
from tests.content.stand_in import CHROME, DRIVER, open_browser

PAGE_URL = "http://site.example/guide/page"


@pytest.fixture(scope="module")
def browser():
    if not (CHROME and DRIVER):
        pytest.skip("needs Chromium and chromedriver on the PATH")
    with open_browser() as opened:
        yield opened


@pytest.fixture
def snapshot(browser):
    def take(body, head="", selector=None, title="Coast survey", url=PAGE_URL):
        browser.serve(url, f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>")
        browser.driver.get(url)
        return browser.snapshot(selector)

    return take


@pytest.fixture
def read(snapshot):
    return lambda *arguments, **options: extract(snapshot(*arguments, **options)["html"], PAGE_URL)


@pytest.fixture
def markdown(read):
    """The Markdown of a fragment, with no choice of content."""
    return lambda body, head="": read(body, head, selector="body").text
