"""Remakes the page's pictures: `PYTHONPATH=tests python -m page.screenshots`."""

import base64
from pathlib import Path

from page.browsing import Player, chromium
from service.serving import serving

IMAGES = Path(__file__).parents[2] / "docs" / "images"
PHONE, DESKTOP = {"width": 375, "height": 720}, {"width": 1200, "height": 740}


def scenes(page, address):
    """A picture of entering cards, one of the advice, and one of the odds."""

    def picture():
        page.wait_for_function("() => !document.body.innerText.includes('…')")
        page.wait_for_timeout(300)
        page.mouse.move(0, 0)
        return page.screenshot()

    player = Player(page)
    page.goto(address)
    player.press("Four of a kind")
    player.tap("Kh Ks 2h 9c 4d")
    for pool in ("Qd Ts 3c 8c 8d", "4s 5h 6d 7s Jh", "2c 3d 5s Ah 9d"):
        player.tap(pool)
        page.wait_for_selector(".chance")
        player.press("Confirm swap")
    player.tap("Js Kc 6h")
    entering = picture()
    player.tap("7d Qc")
    advice = picture()
    player.go("Odds")
    return entering, advice, picture()


def main():
    with serving() as server, chromium() as browser:
        address, still = str(server.base_url), {"reduced_motion": "reduce"}
        _, advice, _ = scenes(browser.new_page(viewport=DESKTOP, **still), address)
        (IMAGES / "page-desktop.png").write_bytes(advice)
        phones = scenes(browser.new_page(viewport=PHONE, device_scale_factor=2, **still), address)
        row = browser.new_page(device_scale_factor=1.5)
        images = "".join(
            f'<img width=375 style="border-radius: 18px" src="data:image/png;base64,{data}">'
            for data in (base64.b64encode(phone).decode() for phone in phones)
        )
        row.set_content(f'<div style="display: inline-flex; gap: 20px">{images}</div>')
        row.locator("div").screenshot(path=IMAGES / "page-phone.png", omit_background=True)


if __name__ == "__main__":
    main()
