import random

import pytest

from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.proposals.gathering.evidence import Evidence
from fnexpand.proposals.names import FrameNames
from fnexpand.proposals.vectors import Vector, scorer_tag
from fnexpand.records import Example
from fnexpand.scoring.pooling import Tally


def near_frame(frame, text, width):
    """Signed bytes that the frame decides, and the sentence moves a little."""
    centre, noise = random.Random(frame), random.Random(text)
    return bytes((centre.randint(-100, 100) + noise.randint(-20, 20)) % 256 for _ in range(width))


@pytest.fixture(scope="session")
def frames():
    return FrameNames(Lexicon())


@pytest.fixture(scope="session")
def evidence():
    """Evidence with chosen scores, from (lu, frame, sentence) and optionally an anomaly score.

    The target is marked [like this]. A frame may also be a mapping to probabilities.
    """

    def make(
        *occurrences,
        source="day.txt",
        max_examples=5,
        definition="",
        scorer=0.0,
        width=64,
        identity=None,
    ):
        pooling = {"threshold": 0.5, "pooled_threshold": 0.5, "confidence": [scorer, 0.0]}
        pooling |= {"scorer": identity} if identity else {}
        made = Evidence(max_examples, pooling=pooling)
        for lu, frame, marked, *anomaly in occurrences:
            shares = {frame: 0.9, "Motion": 0.05} if isinstance(frame, str) else frame
            candidates = [{"frame": f, "probability": p} for f, p in shares.items()]
            text = marked.replace("[", "").replace("]", "")
            example = Example(text, ((marked.index("["), marked.index("]") - 1),), source)
            near = [{"lu": "do.v", "frame": next(iter(shares)), "similarity": len(text) % 9 / 10}]
            tally = Tally.of(candidates, anomaly[0] if anomaly else 0.1)
            vector = Vector(scorer_tag(pooling), near_frame(next(iter(shares)), text, width))
            made.add_occurrence(lu, tally, example, near, definition, vector)
        return made

    return make


@pytest.fixture(scope="session")
def uses():
    """Some occurrences of a word, each in a sentence of its own."""

    def make(lu, frame, count, *anomaly, start=0):
        word, topic = lu.partition(".")[0], frame if isinstance(frame, str) else "it"
        return [
            (lu, frame, f"On day {n} they would [{word}] all about {topic}.", *anomaly)
            for n in range(start, start + count)
        ]

    return make


@pytest.fixture
def file(evidence, uses):
    """Two assigned words, a draft of three anomalous ones, and an anomaly on its own."""
    from fnexpand.proposals.propose import extended
    from fnexpand.proposals.records import ProposalFile

    online = {"Contacting": 0.5, "Communication": 0.3}
    found = evidence(
        *uses("snarf.v", "Ingestion", 6),
        *uses("yeet.v", "Cause_motion", 5),
        *uses("retweet.v", online, 4, 0.9),
        *uses("subtweet.v", online, 3, 0.9),
        *uses("livestream.v", online, 2, 0.9),
        *uses("qubit.n", "Quantity", 1, 0.9),
    )
    return extended(ProposalFile(), found)


@pytest.fixture
def ids(file):
    return {proposal.lu: proposal.id for proposal in file.proposals}
