"""A small proposal file, and a server for it."""

import threading

import pytest

from fnexpand.proposals.records import DraftFrame, Proposal, ProposalFile
from fnexpand.proposals.storage import files
from fnexpand.records import Example
from fnexpand.review.server import create_app, listen

CANDIDATES = ("Ingestion", "Theft", "Self_motion", "Sending", "Reading_activity")


@pytest.fixture(scope="session")
def make_proposal():
    def make(lu, sentence="They [do] it.", count=1, frame="Ingestion"):
        start, end = sentence.index("["), sentence.index("]") - 1
        text = sentence.replace("[", "").replace("]", "")
        return Proposal(
            id=lu.partition(".")[0],
            lu=lu,
            status="assigned" if frame else "anomalous",
            frame=frame,
            predicted_frame=frame,
            confidence=0.5,
            anomaly_score=0.1 if frame else 0.9,
            count=count,
            definition=f"a definition of {lu}",
            candidates=[
                {"frame": name, "probability": 0.5**rank} for rank, name in enumerate(CANDIDATES, 1)
            ],
            neighbours=[{"lu": "gobble.v", "frame": "Ingestion", "similarity": 0.7}],
            examples=(Example(text, ((start, end),), "notes.txt"),),
        )

    return make


@pytest.fixture
def path(request, tmp_path, make_proposal):
    """Six proposals, in the reverse of their worth. The last two by worth share a draft."""
    proposals = [
        make_proposal("hashtag.n", "One [hashtag] won.", 1, None),
        make_proposal("doomscroll.v", "We [doomscrolled] all night.", 2, None),
        make_proposal("skedadle.v", "They [skedaddled] home.", 3),
        make_proposal("yoink.v", "She [yoinked] my pen.", 4),
        make_proposal("blorp.n", "A [blorp] came.", 5),
        make_proposal("snarf.v", "😀 He [snarfed] the cake.", 6),
    ]
    draft = DraftFrame("f1", "Doomscroll", "", ("doomscroll", "hashtag"))
    path = tmp_path / getattr(request, "param", "proposals.jsonl")
    files.write(path, ProposalFile(proposals, [draft]))
    return path


@pytest.fixture
def address(path):
    server = listen(create_app(path, reviewer="Ann"))
    thread = threading.Thread(target=server.serve_forever, args=[0.01])
    thread.start()
    yield f"http://127.0.0.1:{server.port}/"
    server.shutdown()
    thread.join()
