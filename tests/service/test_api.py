import json
import re
from pathlib import Path

import pytest
from service.serving import QUADS, serving

import stackpool
from stackpool.service import bodies, limits
from stackpool.solver.deck_options import DeckOptions
from stackpool.solver.errors import InputError

DOCS = Path(__file__).parents[2] / "docs" / "service.md"
JSON = {"Content-Type": "application/json"}
LAST_POOL = {"deck": "Ah Kh Qh Jh 2c 3c 4d 5s 6s", "add": "Jk", "jokers": "wild", "ace_low": False}


@pytest.mark.parametrize(
    ("call", "body"),
    [
        ("hint", QUADS),
        ("hint", {"target": 8, "stack": ["Ah", "K♥️", "10h", "2c", "3c"], "pool": "Qh4s5s6s7s"}),
        ("hint", QUADS | {"discards": "2c,3c,4c,5c,6c", "effort": "Quick"}),
        ("hint", QUADS | {"discards": "2c 3c", "forgotten": 33}),
        ("hint", QUADS | {"target": "two pairs", "stack": "Kh Ks 2h 2c 4d"}),
        ("hint", {"target": "royal", "stack": "Ah Kh Qh Jh 2c", "pool": "3c4d5s6sJk", **LAST_POOL}),
        ("hint", QUADS | {"missing": 5}),
        ("hint", QUADS | {"add": "Kc", "missing": 1, "seen": "standard"}),
        ("hint", QUADS | {"pool": "Kd 4s Qd", "pool_size": 3, "max_pools": 2, "may_pass": True}),
        ("odds", {"target": "quads", "max_pools": 1}),
        ("odds", {}),
        ("odds", {"target": "royal", "remove": "tens"}),
        ("task", {"task": "MECHANIC 10", "rank": 4, "crystals": 20}),
        ("task", {"task": 3, "rank": 4}),
    ],
)
def test_replies_are_the_python_objects(client, call, body):
    assert (
        client.post(f"/v1/{call}", json=body).json() == getattr(stackpool, call)(**body).to_dict()
    )


@pytest.mark.parametrize(
    ("call", "body"),
    [
        ("hint", QUADS | {"stack": "Kh Ks 2h 9c"}),
        ("hint", QUADS | {"pool": "Kh 4s Qd 8c 8d"}),
        ("hint", QUADS | {"stack": "Kh Ks 2h 9c 6\N{CYRILLIC SMALL LETTER ES}"}),
        ("hint", QUADS | {"target": "flsh"}),
        ("hint", QUADS | {"forgotten": -5}),
        ("hint", QUADS | {"effort": "huge"}),
        ("hint", QUADS | {"missing": 43}),
        ("hint", QUADS | {"pool_size": 3}),
        ("odds", {"pool_size": 8}),
        ("odds", {"max_pools": 0}),
        ("odds", {"wraparound": True, "ace_low": False}),
        ("odds", {"add": "Jk"}),
        ("odds", {"deck": ""}),
        ("odds", {"add": "9999xAs"}),
        ("task", {"task": "MECHANIC 10", "rank": 0}),
    ],
)
def test_bad_input_is_the_python_error(client, call, body):
    with pytest.raises(InputError) as raised:
        getattr(stackpool, call)(**body)
    reply = client.post(f"/v1/{call}", json=body)
    assert (reply.status_code, reply.json()) == (422, raised.value.to_dict())


@pytest.mark.parametrize(
    ("content", "code", "field"),
    [
        ('{"target": 1,}', "bad-json", "body"),
        ("", "bad-json", "body"),
        ("[]", "bad-json", "body"),
        (b'{"target": "\xff"}', "bad-json", "body"),
        ("[" * 50_000, "bad-json", "body"),
        ('{"target": 1' + "0" * 5_000 + "}", "bad-json", "body"),
        ('{"target": 1, "stack": ""}', "missing-field", "pool"),
        ('{"target": 1, "stack": "", "pol": ""}', "unknown-field", "pol"),
        (json.dumps(QUADS | {"forgotten": True}), "bad-field", "forgotten"),
        (json.dumps(QUADS | {"target": float("nan")}), "bad-field", "target"),
        (json.dumps(QUADS | {"max_pools": "4"}), "bad-field", "max_pools"),
        (json.dumps(QUADS | {"ace_low": "no"}), "bad-field", "ace_low"),
        (json.dumps(QUADS | {"stack": [1, 2, 3, 4, 5]}), "bad-field", "stack"),
        (json.dumps(QUADS | {"stack": "\ud800"}), "bad-field", "stack"),
        (json.dumps(QUADS | {"\ud800": 1}), "bad-json", "body"),
        (json.dumps(QUADS | {"deck": "Ah " * 700}), "bad-field", "deck"),
    ],
    ids=lambda value: ascii(value)[-24:],
)
def test_a_malformed_body_names_its_fault(client, content, code, field):
    reply = client.post("/v1/hint", content=content, headers=JSON)
    assert (reply.status_code, reply.json()["code"], reply.json()["field"]) == (422, code, field)
    assert len(reply.json()["message"]) < 200


def test_deep_nesting_is_refused_at_every_depth(client):
    for depth in range(900, 1000, 3):
        content = '{"deck": ' + "[" * depth + "]" * depth + "}"
        assert client.post("/v1/odds", content=content, headers=JSON).status_code == 422


def test_a_form_is_told_which_header_to_send(client):
    reply = client.post("/v1/hint", data=QUADS)
    assert reply.status_code == 422
    assert "Content-Type: application/json" in reply.json()["message"]


def test_a_body_saved_on_windows_reads_the_same(client):
    content = json.dumps(QUADS, indent=1).replace("\n", "\r\n").encode("utf-8-sig")
    reply = client.post("/v1/hint", content=content, headers=JSON)
    assert reply.json() == stackpool.hint(**QUADS).to_dict()


def test_whole_numbers_with_a_point_and_nulls_read_the_same(client):
    loose = QUADS | {"target": 6.0, "forgotten": None, "discards": None, "deck": None}
    assert client.post("/v1/hint", json=loose).json() == stackpool.hint(**QUADS).to_dict()
    assert client.post("/v1/task", json={"task": 10, "rank": 4.0}).json()["cost"] == 6
    assert client.post("/v1/task", json={"task": 10, "rank": 4.5}).json()["field"] == "rank"


def test_a_deck_is_never_a_file(client, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").write_text("euchre")
    for name in ("mine", str(tmp_path / "mine")):
        assert client.post("/v1/deck", json={"deck": name}).json()["code"] == "unreadable-card"
        assert client.post("/v1/odds", json={"deck_file": name}).json()["code"] == "unknown-field"
        assert client.get("/sheet", params={"deck": name}).json()["code"] == "unreadable-card"
        assert client.post("/v1/odds", json={"tablebase": name}).json()["code"] == "unknown-field"


def test_a_batch_answers_in_order_and_keeps_going_past_a_bad_position(client):
    royal = QUADS | {"target": "royal"}
    reply = client.post("/v1/hint/batch", json={"hints": [QUADS, QUADS | {"pool": "Kd"}, royal]})
    first, failed, last = reply.json()["hints"]
    assert [first, last] == [stackpool.hint(**body).to_dict() for body in (QUADS, royal)]
    assert (failed["error"]["code"], failed["error"]["field"]) == ("bad-count", "pool")
    reply = client.post("/v1/hint/batch", json={"hints": [QUADS, {"target": 1, "stack": ""}]})
    assert (reply.status_code, reply.json()["field"]) == (422, "hints[1].pool")


def test_the_batch_limit(client):
    full = client.post("/v1/hint/batch", json={"hints": [QUADS] * limits.BATCH_SIZE})
    assert len(full.json()["hints"]) == limits.BATCH_SIZE
    over = client.post("/v1/hint/batch", json={"hints": [QUADS] * (limits.BATCH_SIZE + 1)})
    assert (over.status_code, over.json()["code"]) == (422, "batch-too-large")


@pytest.mark.parametrize("send", [bytes, lambda body: iter([body])], ids=["stated", "chunked"])
def test_the_body_limit(client, send):
    body = b"{}".ljust(limits.BODY_BYTES)
    assert client.post("/v1/odds", content=send(body), headers=JSON).status_code == 200
    over = client.post("/v1/odds", content=send(body + b" "), headers=JSON)
    assert (over.status_code, over.json()["code"]) == (413, "body-too-large")


def test_deep_effort_is_refused_unless_allowed(client):
    deep = QUADS | {"effort": " DEEP"}
    assert client.post("/v1/hint", json=deep).json()["code"] == "effort-too-high"
    [inside] = client.post("/v1/hint/batch", json={"hints": [deep]}).json()["hints"]
    assert inside["error"]["code"] == "effort-too-high"
    with serving(max_effort="deep") as generous:
        assert generous.post("/v1/hint", json=deep).json() == stackpool.hint(**deep).to_dict()


def test_only_the_named_origins_may_call_from_a_browser(client):
    def allowed(server, origin):
        asking = {"Access-Control-Request-Method": "POST", "Origin": origin}
        asking["Access-Control-Request-Headers"] = "content-type"
        asking["Access-Control-Request-Private-Network"] = "true"
        return server.options("/v1/hint", headers=asking).status_code == 200

    assert not allowed(client, "https://table.test")
    with serving(origins=["HTTPS://Table.test:443/"]) as server:
        assert allowed(server, "https://table.test")
        assert not allowed(server, "https://other.test")
        refused = server.post("/v1/hint", json={}, headers={"Origin": "https://table.test"})
        assert refused.headers["Access-Control-Allow-Origin"] == "https://table.test"


def test_the_servers_deck_is_the_default():
    with serving(deck=stackpool.make_deck("euchre")) as server:
        bodies = {}, {"remove": "9c"}, {"deck": "standard"}
        sizes = [len(server.post("/v1/deck", json=body).json()["cards"]) for body in bodies]
    assert sizes == [24, 23, 52]


def test_the_helpers(client):
    def post(path, **body):
        return client.post(f"/v1/{path}", json=body).json()

    assert post("cards", cards="10♦, ah;6♠️")["cards"] == ["Td", "Ah", "6s"]
    assert post("hand", target=3, stack="As 2d 3c 4h 5s")["won"]
    assert not post("hand", target=3, stack="As 2d 3c 4h 5s", ace_low=False)["won"]
    assert post("hand", target=1, stack="As As 3c 3h 5s")["code"] == "card-not-in-deck"
    assert post("grade", **QUADS, discard="Kh", take="Qd")["verdict"] == "blunder"
    assert post("grade", **QUADS, discard="Kh Ks", take="Qd")["field"] == "discard"
    assert post("grade", **QUADS, discard="Qd", take="Kh")["code"] == "illegal-swap"
    won = QUADS | {"target": 1, "stack": "Kh Ks 2h 2c 4d"}
    assert post("grade", **won, discard="4d", take="Qd")["code"] == "game-over"


def test_every_example_works_and_its_reply_has_exactly_the_documented_fields(client):
    spec = client.get("/openapi.json").json()

    def name(part):
        return part["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]

    posts = {path: item["post"] for path, item in spec["paths"].items() if "post" in item}
    assert {"/v1/hint", "/v1/hint/batch", "/v1/odds", "/v1/task"} <= set(posts)
    for path, post in posts.items():
        fields = spec["components"]["schemas"][name(post["responses"]["200"])]["required"]
        for example in spec["components"]["schemas"][name(post["requestBody"])]["examples"]:
            assert list(client.post(path, json=example).json()) == fields


def test_each_call_takes_the_python_arguments():
    from inspect import signature

    models = {"hint": bodies.HintRequest, "odds": bodies.OddsRequest, "task": bodies.TaskRequest}
    for call, model in models.items():
        names = {*signature(getattr(stackpool, call)).parameters, *DeckOptions.__annotations__}
        assert set(model.model_fields) == names - {"options", "tablebase", "strategy"}


def test_a_request_overrules_the_servers_house_rules_and_may_grade_a_pass():
    house = stackpool.make_deck(may_pass=True, max_pools=1, or_better=True)
    with serving(deck=house) as server:

        def post(path, body):
            return server.post(f"/v1/{path}", json=body).json()

        assert post("deck", {})["rules"] == house.rules.changes
        assert post("deck", {"max_pools": "none", "may_pass": False})["rules"] == {
            "or_better": True
        }
        assert "rules" not in post("deck", {"deck": "standard"})
        assert post("hand", {"target": "trips", "stack": "Kh Ks Kd Kc 2d"})["won"]
        passing = QUADS | {"discard": None, "take": None}
        assert post("grade", passing)["played"]["take"] is None
        assert post("grade", passing | {"may_pass": False})["code"] == "illegal-swap"
        assert post("grade", passing | {"take": "Kd"})["field"] == "discard"
        assert server.get("/sheet").json()["code"] == "unsupported-rule"


def test_an_unknown_path_or_method_is_refused_in_the_same_form(client):
    assert client.get("/docs").json()["code"] == "not-found"
    reply = client.get("/v1/hint")
    assert (reply.json()["code"], reply.headers["Allow"]) == ("method-not-allowed", "POST")


def test_the_manual_states_the_limits_and_its_curl_examples_work(client):
    manual = DOCS.read_text(encoding="utf-8")
    stated = manual.partition("## Limits")[2].partition("\n## ")[0]
    sizes = limits.BODY_BYTES, limits.TEXT_LENGTH, limits.LIST_LENGTH, limits.BATCH_SIZE
    for figure in (*sizes, limits.CONNECTIONS, limits.ARRIVAL_SECONDS, *limits.WorkLimits()):
        assert f" {figure:,} " in stated
    examples = re.findall(r"curl \S+8000(\S+) .*?-d '(.*?)'", manual, re.DOTALL)
    assert len(examples) >= 3
    for path, body in examples:
        assert client.post(path, content=body, headers=JSON).status_code == 200
