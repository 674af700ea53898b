"""A web host and a browser of the tests' own, both kept to loopback."""

import math
import shutil
import threading
import time
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

CHROMIUM = {
    "executable_path": shutil.which("chromium"),
    "args": [
        *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
        *("--disable-component-update", "--disable-sync"),
    ],
}


class _Host(SimpleHTTPRequestHandler):
    """With two habits of real hosts: a Vary header, and addresses that drop their .html."""

    def log_message(self, *_):
        pass

    def send_head(self):
        del self.headers["If-Modified-Since"]  # a test can rewrite a file within the second
        if self.server.slashless and Path(self.translate_path(self.path)).is_dir():
            self.path = f"{self.path.rstrip('/')}/"
        if self.path.endswith(".html"):
            self.send_response(308)
            self.send_header("Location", self.path.removesuffix(".html"))
            return self.end_headers()
        if Path(self.translate_path(f"{self.path}.html")).is_file():
            self.path += ".html"
        return super().send_head()

    def guess_type(self, path):
        return self.server.types.get(Path(path).suffix) or super().guess_type(path)

    def end_headers(self):
        self.send_header("Vary", "Origin")
        super().end_headers()


@contextmanager
def hosting(site, types=None, slashless=False):
    """Yields the address of a site on a plain web host, where it is not the top folder.

    `types` overrules content types by suffix. A `slashless` host adds no slash to a folder's name.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Host, directory=site.parent)) as host:
        host.types, host.slashless = types or {}, slashless
        threading.Thread(target=host.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{host.server_port}/{site.name}/"
        finally:
            host.shutdown()


@contextmanager
def chromium():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(**CHROMIUM)


class Player:
    """Works the page as a person would."""

    def __init__(self, page):
        self.page = page
        self._tapped = (0, (0, 0))

    def find(self, selector):
        return self.page.locator(selector)

    def button(self, name, **options):
        return self.page.get_by_role("button", name=name, **options)

    def click(self, control, times=1):
        """Never so soon after a tap on the same spot that the page takes it for a stray one."""
        box, (when, where) = control.bounding_box(), self._tapped
        spot = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        if math.dist(spot, where) < 30:
            time.sleep(max(0, when + 0.42 - time.monotonic()))
        control.click(click_count=times)
        self._tapped = time.monotonic(), spot

    def press(self, *names):
        for name in names:
            self.click(self.button(name))

    def go(self, view):
        self.click(self.page.get_by_role("navigation").get_by_role("button", name=view))

    def tap(self, cards, where=".grid"):
        for card in str(cards).split():
            self.click(self.find(f'{where} [data-card="{card}"]'))

    def type(self, text):
        field = self.page.get_by_label("Or type")
        field.fill(text)
        field.press("Enter")

    def download(self, name, folder):
        with self.page.expect_download() as download:
            self.click(self.button(name).last)
        download.value.save_as(path := folder / download.value.suggested_filename)
        return path

    def cards(self, where):
        found = self.page.locator(f"{where} [data-card], {where}[data-card]")
        return " ".join(found.evaluate_all("cards => cards.map(card => card.dataset.card)"))
