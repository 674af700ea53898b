import socket
from contextlib import ExitStack

import pytest
from service.serving import serving

from stackpool.service import limits, server

STALLED_UPLOAD = (
    b"POST /v1/odds HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    b"Content-Length: 9\r\n\r\n{"
)


def connect(client):
    return socket.create_connection(("127.0.0.1", client.base_url.port), timeout=60)


@pytest.mark.parametrize("sent", [b"", b"GET /health HT", STALLED_UPLOAD])
def test_a_request_that_never_arrives_is_dropped(client, monkeypatch, sent):
    monkeypatch.setattr(limits, "ARRIVAL_SECONDS", 0.2)
    with connect(client) as silent:
        silent.sendall(sent)
        assert silent.recv(1) == b""


def test_silent_connections_give_way(monkeypatch):
    monkeypatch.setattr(limits, "CONNECTIONS", 8)
    monkeypatch.setattr(server, "CONNECTIONS", 8)
    with serving() as client, ExitStack() as silent:
        for _ in range(8):
            silent.enter_context(connect(client))
        assert client.get("/health").status_code == 200


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Host": "other.test"}, "wrong-host"),
        ({"Host": "localhost.other.test:80"}, "wrong-host"),
        ({"Sec-Fetch-Site": "cross-site"}, "wrong-origin"),
        ({"Referer": "http://other.test/page"}, "wrong-origin"),
        ({"Origin": "null"}, "wrong-origin"),
    ],
)
def test_another_site_cannot_use_the_server(client, headers, code):
    for reply in client.get("/sheet", headers=headers), client.post("/v1/odds", headers=headers):
        assert (reply.status_code, reply.json()["code"]) == (403, code)


def test_its_own_names_its_own_page_and_named_origins_can():
    with serving(origins=["https://table.test"]) as client:
        for headers in (
            *({"Host": name} for name in ("LOCALHOST:1", "[::1]:80", "table.test")),
            {"Referer": f"{client.base_url}/"},
            {"Sec-Fetch-Site": "cross-site", "Referer": "https://table.test/rules"},
        ):
            assert client.get("/sheet?target=8", headers=headers).status_code == 200
        assert client.get("/", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 200


def test_every_address_means_both_kinds(monkeypatch):
    asked, create = {}, socket.create_server

    def on_loopback(address, **options):
        asked.update(options)
        return create(("127.0.0.1", 0))

    monkeypatch.setattr(socket, "create_server", on_loopback)
    server.listen("::", 0).close()
    assert (asked["family"], asked["dualstack_ipv6"]) == (socket.AF_INET6, True)
