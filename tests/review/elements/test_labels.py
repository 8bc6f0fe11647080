import json
import re
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

from fnexpand import export
from fnexpand.elements.examples import ExampleLabeller
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.proposals.gathering.evidence import Evidence
from fnexpand.proposals.merging.merge import merge_into
from fnexpand.proposals.propose import propose_into
from fnexpand.proposals.storage import files
from fnexpand.records import Example
from fnexpand.review.server import create_app
from fnexpand.scoring.pooling import Tally

both_formats = pytest.mark.parametrize("path", ["p.jsonl", "p.csv"], indirect=True)
CAKE = [{"name": "Ingestibles", "offsets": [[17, 21]]}]


class Tab:
    def __init__(self, app):
        self.client = app.test_client()
        token = re.search(r'name="token" content="(.*?)"', self.client.get("/").text)[1]
        self.client.environ_base["HTTP_X_TOKEN"] = token

    def post(self, action, status=200, **fields):
        """Also waits for the labelling that follows an edit."""
        response = self.client.post(f"/api/{action}", data=fields)
        assert response.status_code == status, response.json
        for thread in threading.enumerate():
            if thread.name == "relabel":
                thread.join()
        return response.json

    def labels(self, key="snarf"):
        return self.client.get(f"/api/labels?id={key}").json

    def names(self, key="snarf"):
        return [[e["name"] for e in s["elements"]] for s in self.labels(key)["sentences"]]

    def correct(self, elements, key="snarf", status=200, **fields):
        labels = self.labels(key)
        about = {"id": key, "sentence": labels["sentences"][0]["key"], "frame": labels["frame"]}
        return self.post("sentence", status, **about | fields, elements=json.dumps(elements))


@pytest.fixture
def tab(app):
    return Tab(app)


def stored(path, key="snarf"):
    examples = files.read(path).by_id[key].examples
    return [(e.frame, e.checked, [element.name for element in e.elements]) for e in examples]


@both_formats
def test_a_correction_is_saved_as_checked_and_undone(tab, path):
    before = path.read_bytes()
    edit = tab.correct(CAKE)
    example = files.read(path).by_id["snarf"].examples[0]
    [element] = example.elements
    assert (example.checked, element.confidence) == (True, 1)
    assert element.as_record(example.text)["text"] == "cake"
    tab.post("undo", revision=edit["revision"])
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("elements", "fields", "message"),
    [
        ([{"name": "Goods", "offsets": [[2, 4]]}], {}, "Ingestion has no element 'Goods'"),
        # The sentence is one longer in UTF-16.
        ([{"name": "Time", "offsets": [[17, 23]]}], {}, "count from 0 to 22"),
        ([{"name": "Time", "offsets": [[-1, 4]]}], {}, "must cover some words"),
        ([{"name": "Time", "offsets": [[4, 5]]}], {}, "must cover some words"),
        ([{"name": "Time", "offsets": []}], {}, "must cover some words"),
        ([{"name": "Time", "offsets": [[13, 18]]}, *CAKE], {}, "Time and Ingestibles overlap"),
        ([{"name": "Time", "offsets": [2, 4]}], {}, "a name and pairs of offsets"),
        (CAKE, {"frame": "Theft"}, "no longer in Theft"),
        (CAKE, {"sentence": "0"}, "no longer has that sentence"),
    ],
)
def test_a_wrong_correction_is_explained_and_not_saved(tab, path, elements, fields, message):
    before = path.read_bytes()
    assert message in tab.correct(elements, status=400, **fields)["error"]
    assert path.read_bytes() == before


def test_another_frame_renews_the_labels_and_keeps_corrections_for_a_return(tab, path):
    correction = tab.correct(CAKE)
    moved = tab.post("proposal", id="snarf", frame="Theft")
    assert tab.names() == [["Perpetrator"], ["Perpetrator"]]
    assert tab.labels()["sentences"][0]["set_aside"] == "Ingestion"
    assert stored(path) == [("Ingestion", True, ["Ingestibles"]), ("Theft", False, ["Perpetrator"])]
    assert "proposals" not in tab.client.get(f"/api/file?have={moved['revision']}").json

    tab.post("undo", revision=moved["revision"])
    assert stored(path) == [
        ("Ingestion", True, ["Ingestibles"]),
        ("Ingestion", False, ["Ingestor"]),
    ]
    tab.post("undo", revision=correction["revision"])
    assert tab.names()[0] == ["Ingestor", "Ingestibles"]


def test_the_shipped_labeller_and_a_correction_reach_the_export(labelled, tmp_path, open_export):
    tab = Tab(create_app(labelled, reviewer="Ann"))
    tab.post("proposal", id="snarf", frame="Theft")
    dawn = tab.labels()["sentences"][1]["key"]
    tab.correct([{"name": "Time", "offsets": [[11, 18]]}], sentence=dawn)
    reader = open_export(export(labelled, tmp_path / "out").folder)
    sentences = reader.frame("Theft").lexUnit["snarf.v"].exemplars
    found = {
        s.annotationSet[-1].status: {name: s.text[start:end] for start, end, name in s.FE[0]}
        for s in sentences
    }
    assert found["MANUAL"] == {"Time": "at dawn"}
    assert found["AUTO_APP"]["Goods"] == "the cake"


def test_a_decision_does_not_wait_for_the_labeller(tab, path, labeller, monkeypatch):
    label, released = type(labeller).label, threading.Event()
    monkeypatch.setattr(type(labeller), "label", lambda *given: released.wait() and label(*given))
    try:
        tab.client.post("/api/proposal", data={"id": "snarf", "frame": "Theft"})
        labels = tab.client.get("/api/proposal?id=snarf").json["labels"]
        assert labels["partial"]
        assert [s["elements"] for s in labels["sentences"]] == [[], []]
    finally:
        released.set()
    tab.post("proposal", id="blorp", decision="reject")
    assert stored(path) == [("Theft", False, ["Perpetrator"])] * 2


def test_words_accepted_together_are_labelled_in_the_file(tab, path):
    tab.post("bulk", words=json.dumps({"Theft": ["yoink", "hashtag"]}))
    assert stored(path, "yoink") == stored(path, "hashtag") == [("Theft", False, ["Perpetrator"])]


@both_formats
def test_a_frame_changed_outside_is_followed_and_reading_writes_nothing(tab, path):
    file = files.read(path)
    words = [replace(p, frame="Theft") if p.id == "snarf" else p for p in file.proposals]
    files.write(path, replace(file, proposals=words))
    before = path.read_bytes()
    assert tab.names() == [["Perpetrator"], ["Perpetrator"]]
    assert path.read_bytes() == before
    tab.post("proposal", id="blorp", decision="reject")
    assert stored(path) == [("Theft", False, ["Perpetrator"])] * 2


@pytest.mark.parametrize("rated", [True, False])
def test_a_dropped_sentence_stays_out_of_later_runs_and_merges(tmp_path, rated):
    def met(*texts):
        found = Evidence(pooling={"threshold": 0.5, "pooled_threshold": 0.5, "confidence": [0, 0]})
        for text in texts:
            tally = Tally.of([{"frame": "Ingestion", "probability": 0.9}], 0.1)
            found.add_occurrence("snarf.v", tally, Example(text, ((5, 10),), "pets.txt"))
        return found

    def texts():
        return [e.text for e in files.read(path).proposals[0].examples]

    path, copy = tmp_path / "pets.jsonl", tmp_path / "copy.jsonl"
    file = propose_into(path, met("Dogs snarf meat.", "Cats snarf fish.")).file
    [word] = file.proposals
    if not rated:  # As are the sentences that a user types in.
        word = replace(word, evidence={**word.evidence, "examples": []})
    for each in (path, copy):
        files.write(each, replace(file, proposals=[word]))
    tab = Tab(create_app(path))
    dropped = tab.labels(word.id)["sentences"][0]
    tab.post("drop", id=word.id, sentence=dropped["key"])
    propose_into(path, met("Dogs snarf meat.", "Cats snarf fish.", "Pigs snarf corn."))
    assert len(texts()) == 2
    assert dropped["text"] not in texts()
    merge_into(path, [copy, path], Lexicon())
    assert len(texts()) == 2
    assert dropped["text"] not in texts()


def test_labels_follow_a_drafts_elements_and_its_name(tab, path):
    def define(*names):
        structure = {"elements": [{"name": name} for name in names], "relations": []}
        return tab.post("draft", id="f1", structure=json.dumps(structure))

    define("Reader", "Span")
    tab.correct([{"name": "Span", "offsets": [[16, 25]]}], "doomscroll")
    tab.post("draft", id="f1", name="Scrolling")
    assert stored(path, "doomscroll") == [("Scrolling", True, ["Span"])]
    edit = define("User", "Reader")
    assert tab.names("doomscroll") == tab.names("hashtag") == [["User"]]
    assert stored(path, "hashtag") == [("Scrolling", False, ["User"])]
    tab.post("undo", revision=edit["revision"])
    assert (tab.names("doomscroll"), tab.names("hashtag")) == ([["Span"]], [["Reader"]])


@pytest.mark.parametrize(
    ("former_names", "expected"),
    [
        ({"User": "Reader", "long  span": "Span"}, (True, ["User", "Long_span"])),
        ({"Span": "Reader", "Reader": "Span"}, (True, ["Span", "Reader"])),
        ({"Reader": "Span"}, (True, ["Reader"])),
        ({"Reader": ""}, (True, ["Reader"])),
        ({"Feed": ""}, (False, ["Feed"])),
    ],
)
def test_corrections_follow_renamed_and_removed_elements(tab, path, former_names, expected):
    def define(former):
        elements = [{"name": name} for name in former]
        structure = {"elements": elements, "relations": [], "former": list(former.values())}
        return tab.post("draft", id="f1", structure=json.dumps(structure))

    define({"Reader": "", "Span": ""})
    marks = [{"name": "Reader", "offsets": [[0, 2]]}, {"name": "Span", "offsets": [[16, 25]]}]
    tab.correct(marks, "doomscroll")
    edit = define(former_names)
    assert stored(path, "doomscroll") == [("Doomscroll", *expected)]
    tab.post("undo", revision=edit["revision"])
    assert stored(path, "doomscroll") == [("Doomscroll", True, ["Reader", "Span"])]


def test_a_draft_without_elements_says_so(tab):
    tab.post("draft", id="f1", name="Scrolling")
    assert "Scrolling has no elements yet" in tab.labels("doomscroll")["problem"]


def test_an_anomalous_word_keeps_the_labels_that_it_was_accepted_with(tab, path):
    assert tab.names("hashtag") == [["Ingestor"]]
    tab.post("proposal", id="hashtag", frame="Ingestion")
    assert stored(path, "hashtag") == [("Ingestion", False, ["Ingestor"])]


def test_a_withdrawn_check_gives_the_sentence_back_to_the_labeller(tab, path):
    tab.correct(CAKE)
    tab.post("sentence", id="snarf", sentence=tab.labels()["sentences"][0]["key"])
    assert stored(path)[0] == ("Ingestion", False, ["Ingestor"])


def test_the_words_patterns_stand_beside_the_frames(tab):
    def rows():
        valences = tab.labels()["valences"]
        assert (valences["frame"], valences["pos"]) == ("Ingestion", "v")
        return {
            " ".join(f"{r['element']}.{r['form']}" for r in row["realisations"]): row
            for row in valences["own"]
        }

    transitive = rows()["Ingestor.NP.Ext Ingestibles.NP.Obj"]
    assert transitive["ours"] == 1
    assert transitive["theirs"] > 100
    dawn = tab.labels()["sentences"][1]["key"]
    tab.correct([{"name": "Ingestor", "offsets": [[11, 18]]}], sentence=dawn)
    odd = rows()["Ingestor.PP[at].Dep"]
    assert (odd["theirs"], odd["realisations"][0]["attested"]) == (0, False)


def test_without_a_model_the_stored_labels_show_and_can_be_corrected(labelled):
    app = create_app(labelled, labeller=ExampleLabeller(None, spacy_model="en_absent"))
    tab = Tab(app)
    assert "en_absent" in tab.labels()["problem"]
    assert tab.names() == [["Ingestor", "Ingestibles"], ["Ingestor"]]
    tab.post("proposal", id="snarf", frame="Theft")
    tab.correct([{"name": "Goods", "offsets": [[13, 21]]}])
    assert tab.names() == [["Goods"], []]


def test_a_file_without_elements_loads_no_model(path):
    script = f"""
import re, sys
from fnexpand.review.server import create_app
client = create_app({str(path)!r}).test_client()
client.environ_base["HTTP_X_TOKEN"] = re.search('token" content="(.*?)"', client.get("/").text)[1]
assert client.post("/api/proposal", data=dict(id="snarf", frame="Theft")).status_code == 200
assert "elements" not in client.get("/api/labels?id=snarf").json
assert not {{"spacy", "torch", "onnxruntime", "fnexpand.elements.labeller"}} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
    assert '"elements": [{' not in path.read_text()
