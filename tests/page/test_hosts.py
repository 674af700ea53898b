"""The page on hosts that get things wrong, and in WebKit, the engine of every iPhone browser."""

import os
import shutil
import signal
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx
import pytest
from page.browsing import hosting
from playwright.sync_api import expect

import stackpool
from stackpool.solver.cards import spell
from stackpool.solver.wording import percent


@pytest.mark.parametrize(
    ("lacks", "types", "where", "cause"),
    [
        ("", {".js": "text/plain"}, "#starting", "as text/plain"),
        ("page-*/game.js", {}, "#starting", "game.js (error 404)"),
        ("page-*/icon-512.png", {}, ".flight", "icon-512.png (error 404)"),
        ("offline.js", {}, ".flight", "lacks offline.js"),
    ],
)
def test_a_faulty_host_is_named(visit, site, tmp_path, lacks, types, where, cause):
    folder = shutil.copytree(site, tmp_path / "tasks")
    if lacks:
        next(folder.glob(lacks)).unlink()
    with hosting(folder, types) as address:
        expect(visit(address=address, whole=True).find(where)).to_contain_text(cause)


def test_an_address_without_its_slash_works(visit, site):
    with hosting(site, slashless=True) as address:
        player = visit("#missing=5", address=address, whole=True)
        player.page.goto(f"{address.rstrip('/')}#deck=euchre")
        player.press("Use this deck")
        player.go("Play")
        expect(player.find(".heading")).to_contain_text("Euchre deck")
        expect(player.find(".flight")).to_have_text("Ready for flight mode.")


class WebKit:
    """The little of the WebDriver protocol that playing a game needs."""

    def __init__(self, client):
        self.client, self.session = client, "/session"
        self.session += f"/{self.send('', capabilities={})['sessionId']}"

    def send(self, path, **body):
        reply = self.client.post(self.session + path, json=body)
        assert reply.is_success, reply.text
        return reply.json()["value"]

    def element(self, selector, text=""):
        """The first element that has this text, once there is one."""
        script = "return [...document.querySelectorAll(arguments[0])]"
        script += ".find((node) => node.textContent.includes(arguments[1]))"
        deadline = time.monotonic() + 30
        while not (found := self.send("/execute/sync", script=script, args=[selector, text])):
            assert time.monotonic() < deadline, f"No {selector} says {text!r}."
            time.sleep(0.05)
        return found

    def press(self, selector, text=""):
        self.send(
            "/execute/sync", script="arguments[0].click()", args=[self.element(selector, text)]
        )

    def type(self, text):
        (name,) = self.element("input[name=typed]").values()
        self.send(f"/element/{name}/value", text=f"{text}\ue007")  # which ends with Enter

    def play(self, game, enter):
        """Follows the advice, which must be the library's, to the end of the game."""
        self.press(".target", game.target.label)
        enter(spell(game.stack))
        while not game.over and (hint := stackpool.hint(game)).status == "open":
            enter(spell(game.pool))
            best = hint.swaps[0]
            self.element(".chance", percent(best.win))
            self.element(f'.take.best[data-card="{best.take}"]')
            self.press(".primary")
            game = game.play(best)
        if not game.over:
            enter(spell(game.pool))
        self.element(".ending", "You made" if game.won else "Not this time")
        self.press("button", "Leave game")


@contextmanager
def webkit():
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = ["xvfb-run", "--auto-servernum", "WebKitWebDriver", f"--port={port}"]
    driver = subprocess.Popen(command, start_new_session=True, stderr=subprocess.DEVNULL)
    try:
        with httpx.Client(
            base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False
        ) as client:
            for _ in range(300):
                with suppress(httpx.TransportError):
                    client.get("/status")
                    break
                time.sleep(0.1)
            yield WebKit(client)
    finally:
        os.killpg(driver.pid, signal.SIGTERM)  # the driver, its browser and their display
        driver.wait()


def test_whole_games_in_webkit_and_one_after_the_host_has_gone(site, installed):
    installed("WebKitWebDriver")
    installed("xvfb-run")
    with webkit() as browser:

        def tap(cards):
            for card in cards.split():
                browser.press(f'.grid [data-card="{card}"]')

        with hosting(site) as address:
            browser.send("/url", url=f"{address}#remove=threes")
            browser.press("nav button", "Play")
            browser.element(".flight", "Ready for flight mode")
            deck = stackpool.make_deck(remove="threes")
            browser.play(stackpool.Game.from_seed(deck, "royal", 3), browser.type)
        # The driver's profiles last for one run of the browser, so it cannot be restarted.
        browser.send("/url", url="about:blank")
        browser.send("/url", url=address)
        browser.play(stackpool.Game.from_seed(deck, "quads", 1), tap)
