import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

import fnexpand
from fnexpand.cli import main
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.proposals.propose import propose_into
from fnexpand.proposals.storage import files
from fnexpand.review.server import create_app, listen

both_formats = pytest.mark.parametrize("path", ["p.jsonl", "p.csv"], indirect=True)
ACCEPT = {"id": "snarf", "decision": "accept"}


def open_tab(app):
    client = app.test_client()
    token = re.search(r'name="token" content="(.*?)"', client.get("/").text)[1]
    client.environ_base["HTTP_X_TOKEN"] = token
    return client


@pytest.fixture
def tab(path):
    return open_tab(create_app(path))


def post(tab, action, **fields):
    response = tab.post(f"/api/{action}", data=fields)
    assert response.status_code == 200, response.json
    return response.json


def test_the_listing_is_by_worth_and_is_sent_again_only_after_a_change(tab):
    listing = tab.get("/api/file").json
    assert [p["count"] for p in listing["proposals"]] == [6, 5, 4, 3, 2, 1]
    again = f"/api/file?have={listing['revision']}"
    assert "proposals" not in tab.get(again).json
    assert post(tab, "proposal", **ACCEPT)["previous"] == listing["revision"]
    assert tab.get(again).json["proposals"][0]["decision"] == "accept"


def test_the_server_binds_the_loopback_address_only(tab):
    with listen(tab.application) as server:
        assert server.socket.getsockname()[0] == "127.0.0.1"


def test_only_the_page_itself_can_read_or_edit(tab, path):
    before = path.read_bytes()
    for headers in (
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:1"},
        {"Origin": "null"},
        {"Host": "other.example", "Origin": "http://other.example"},
        {"Host": "localhost.other.example"},
        {"X-Token": ""},
        {"X-Token": "é"},
    ):
        assert tab.post("/api/proposal", data=ACCEPT, headers=headers).status_code == 403
        assert tab.get("/api/file", headers=headers).status_code == 403
    assert tab.get("/", headers={"Host": "other.example"}).status_code == 403
    assert "frame-ancestors 'none'" in tab.get("/").headers["Content-Security-Policy"]
    assert path.read_bytes() == before
    own = tab.post("/api/proposal", data=ACCEPT, headers={"Origin": "http://localhost"})
    assert own.status_code == 200


def test_a_wrong_edit_is_explained_and_no_part_of_it_is_saved(tab, path):
    before = path.read_bytes()
    for action, fields, message in (
        ("proposal", {"id": "snarf", "definition": "new", "frame": "Ingestoin"}, "is Ingestion"),
        ("proposal", {"id": "snarf", "lu": "snarf"}, "part of speech"),
        ("proposal", {"id": "snarf", "decision": "maybe"}, "not a decision"),
        ("proposal", {"id": "snarf", "definition": "x" * 2**21}, "limit"),
        ("proposal", {"id": "gone", "decision": "accept"}, "no proposal"),
        ("draft", {"id": "f1", "name": "theft"}, "already a frame"),
        ("create", {"name": "../Up"}, "cannot name a frame"),
        ("bulk", {"words": '{"Theft": ["snarf", "gone"]}'}, "no proposal"),
        ("bulk", {"words": "[1]"}, "lists of IDs"),
        ("add", {"lu": "snarf.v"}, "in the file already"),
        ("undo", {"revision": "old"}, "before the server started"),
    ):
        assert message in tab.post(f"/api/{action}", data=fields).json["error"]
    assert path.read_bytes() == before


@both_formats
def test_every_edit_is_on_disk_when_it_is_answered_and_can_be_undone(tab, path):
    states, revisions = [files.read(path)], []
    for action, fields in (
        ("proposal", {"id": "snarf", "frame": "theft"}),
        ("proposal", {"id": "skedadle", "lu": "skedaddle.v", "definition": "=run, “fast”"}),
        ("draft", {"id": "f1", "name": "Online life", "parent": "Using"}),
        ("move", {"id": "yoink", "draft": "f1"}),
        ("move", {"id": "hashtag"}),
        ("create", {"name": "Noises", "member": "blorp"}),
        ("add", {"lu": "nick.v", "example": "He nicked it."}),
        ("bulk", {"words": '{"Online_life": ["yoink", "blorp"], "Sending": ["skedadle"]}'}),
        ("remove", {"id": "blorp", "draft": "f1"}),
        ("draft", {"id": "f1", "decision": "accept"}),
        ("delete", {"id": "f1"}),
    ):
        revisions.append(post(tab, action, **fields)["revision"])
        states.append(files.read(path))
        assert states[-1] != states[-2]
    states.pop()
    for revision in reversed(revisions):
        post(tab, "undo", revision=revision)
        assert files.read(path) == states.pop()


def test_undo_keeps_what_another_tab_has_done_since(tab, path):
    other = open_tab(tab.application)
    accepted = post(tab, "proposal", **ACCEPT)["revision"]
    post(other, "proposal", id="snarf", definition="eat greedily")
    post(tab, "undo", revision=accepted)
    snarf = files.read(path).by_id["snarf"]
    assert (snarf.decision, snarf.definition) == ("", "eat greedily")

    for action, mine, other_action, theirs in (
        ("proposal", ACCEPT, "proposal", {"id": "snarf", "decision": "reject"}),
        ("draft", {"id": "f1", "name": "Mine"}, "draft", {"id": "f1", "decision": "reject"}),
        ("draft", {"id": "f1", "name": "Ours"}, "create", {"name": "Mine"}),
        ("move", {"id": "hashtag"}, "create", {"name": "Theirs", "member": "hashtag"}),
        ("create", {"name": "New"}, "proposal", {"id": "yoink", "frame": "New"}),
        (
            "proposal",
            {"id": "yoink", "frame": "Theirs"},
            "proposal",
            {"id": "yoink", "decision": ""},
        ),
    ):
        revision = post(tab, action, **mine)["revision"]
        post(other, other_action, **theirs)
        before = path.read_bytes()
        assert "elsewhere" in tab.post("/api/undo", data={"revision": revision}).json["error"]
        assert path.read_bytes() == before


@both_formats
def test_two_servers_and_propose_at_once_lose_nothing(tab, path, make_proposal):
    apps = [tab.application, create_app(path)]
    keys = list(files.read(path).by_id)
    with ThreadPoolExecutor(8) as pool:
        jobs = []
        for number, key in enumerate(keys):
            client = open_tab(apps[number % 2])
            jobs.append(pool.submit(post, client, "proposal", id=key, decision="reject"))
            jobs.append(pool.submit(propose_into, path, [make_proposal(f"re{key}.v")]))
        for job in jobs:
            job.result()
    decisions = {p["id"]: p["decision"] for p in tab.get("/api/file").json["proposals"]}
    assert decisions == dict.fromkeys(keys, "reject") | {f"re{key}": "" for key in keys}


def test_a_file_damaged_meanwhile_is_reported_and_not_written_over(tab, path):
    damaged = path.read_bytes() + b"{oops\n"
    path.write_bytes(damaged)
    assert "line 7" in tab.post("/api/proposal", data=ACCEPT).json["error"]
    assert path.read_bytes() == damaged


def test_the_frames_of_an_expansion_can_be_chosen(tab, path, tmp_path, make_proposal):
    post(tab, "draft", id="f1", parent="Using", decision="accept")
    fnexpand.export(path, tmp_path / "out")
    later = tmp_path / "later.jsonl"
    propose_into(later, [make_proposal("lurk.v")])
    tab = open_tab(create_app(later, Lexicon(expansion=tmp_path / "out")))
    units = {frame["name"]: frame["units"] for frame in tab.get("/api/frames").json}
    assert sorted(units["Doomscroll"]) == ["doomscroll.v", "hashtag.n"]
    assert {"eat.v", "snarf.v"} <= set(units["Ingestion"])
    assert post(tab, "proposal", id="lurk", frame="Doomscroll")["proposals"][0]["decision"]


@pytest.mark.parametrize(
    ("name", "message"), [("notes.txt", ".jsonl, .csv or .xlsx"), ("notes.jsonl", "line 1")]
)
def test_the_command_refuses_a_file_that_holds_no_proposals(tmp_path, name, message):
    (tmp_path / name).write_text("Some text.\n")
    result = CliRunner().invoke(main, ["review", str(tmp_path / name), "--no-browser"])
    assert result.exit_code == 1
    assert message in result.stderr
