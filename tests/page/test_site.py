import json

import pytest

from stackpool.page.links import page_link
from stackpool.paper import qr_code
from stackpool.solver.deck_options import make_deck


def test_a_site_is_small_and_carries_its_deck_with_a_sheet_and_a_qr_code(cli, tmp_path):
    cards = "aces 2c 3d"
    out = cli(
        "site", "--out", tmp_path, "--deck", cards, "--url", "https://t.test/a/", "--json"
    ).out
    link = json.loads(out)["link"]
    assert link == page_link("https://t.test/a/", make_deck(cards))
    assert (tmp_path / "stackpool-qr.svg").read_text() == qr_code(link)
    (version,) = tmp_path.glob("page-*")
    assert "6 cards" in (version / "sheets" / "house-all.html").read_text(encoding="utf-8")
    assert "52 cards" in (version / "sheets" / "standard-all.html").read_text(encoding="utf-8")
    assert sum(path.stat().st_size for path in tmp_path.rglob("*")) < 6e6

    (notes := tmp_path / "page-notes.txt").write_text("mine")
    assert "--url" in cli("site", "--out", tmp_path).err
    assert cli("site", "--out", tmp_path, "--url", "https://t.test/a/").status == 0
    assert cli("site", "--out", tmp_path, "--force").status == 0
    assert (version.exists(), notes.read_text()) == (False, "mine")
    assert not (tmp_path / "stackpool-qr.svg").exists()


def test_another_site_is_replaced_only_when_forced(cli, tmp_path):
    (index := tmp_path / "index.html").write_text("mine")
    status, _, err = cli("site", "--out", tmp_path)
    assert (status, "--force" in err, list(tmp_path.iterdir())) == (2, True, [index])
    assert cli("site", "--out", index).status == 2
    assert cli("site", "--out", tmp_path, "--force").status == 0


@pytest.mark.parametrize("edited", ["index.html", "page-*/base.css"])
def test_an_edit_is_replaced_only_when_forced(cli, tmp_path, edited):
    assert [cli("site", "--out", tmp_path).status for _ in range(2)] == [0, 0]
    (path,) = tmp_path.glob(edited)
    path.write_bytes(mine := path.read_bytes() + b"/* mine */")
    assert (cli("site", "--out", tmp_path).status, path.read_bytes()) == (2, mine)


@pytest.mark.parametrize(
    ("typed", "link"),
    [
        ("https://example.com/tasks", "https://example.com/tasks/"),
        ("https://example.com/tâches/", "https://example.com/t%C3%A2ches/"),
        (
            "https://bücher.test/a%20b/index.html?x=1",
            "https://xn--bcher-kva.test/a%20b/index.html?x=1",
        ),
    ],
)
def test_a_link_is_plain_and_inside_its_folder(typed, link):
    assert page_link(typed) == link


@pytest.mark.parametrize("address", ["example.com", "javascript:alert(1)", "https://[", ""])
def test_an_address_must_be_whole(cli, tmp_path, address):
    status, _, err = cli("site", "--out", tmp_path, "--url", address)
    assert (status, "https://example.com/" in err) == (2, True)


def test_the_server_sends_the_same_page(client, site):
    (version,) = site.glob("page-*")
    served = client.get("/").text.partition('src="')[2].partition("/")[0]
    for name in ("engine/search.js", "networks.bin", "sheets/standard-flush.html"):
        assert client.get(f"/{served}/{name}").content == (version / name).read_bytes()
    assert client.get(f"/{served}/..%2Fapi.py").status_code == 404
