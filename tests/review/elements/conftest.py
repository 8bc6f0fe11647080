"""A file with labelled sentences, and a labeller whose answers no training changes."""

import threading
from dataclasses import replace

import pytest

from fnexpand.elements.examples import ExampleLabeller
from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.proposals.records import ProposalFile
from fnexpand.proposals.storage.store import Store
from fnexpand.records import Element, Example
from fnexpand.review.server import create_app, listen

SUBJECTS = {"Ingestion": "Ingestor", "Theft": "Perpetrator"}


class SubjectLabeller(ExampleLabeller):
    """Parses in earnest, and takes the word before the target for the frame's subject."""

    def label(self, asked):
        names = SUBJECTS | {f.name: f.elements[0].name for f in self.new_frames if f.elements}
        labelled = []
        for example, frame in asked:
            end = example.offsets[0][0] - 1
            span = (example.text.rfind(" ", 0, end) + 1, end)
            elements = (Element(names[frame], (span,), 0.4),) if frame in names else ()
            labelled.append(replace(example, elements=elements, frame=frame, checked=False))
        return labelled


@pytest.fixture(scope="session")
def labeller():
    return SubjectLabeller(Lexicon())


@pytest.fixture
def labelled(path):
    """The file, in which snarf.v has two sentences that are labelled for Ingestion."""
    he, cake = Element("Ingestor", ((2, 4),), 0.9), Element("Ingestibles", ((13, 21),), 0.3)
    examples = (
        Example("😀 He snarfed the cake.", ((5, 12),), "", (he, cake), "Ingestion"),
        Example(
            "Dogs snarf at dawn.", ((5, 10),), "", (replace(he, offsets=((0, 4),)),), "Ingestion"
        ),
    )

    def label(file):
        words = [replace(p, examples=examples) if p.id == "snarf" else p for p in file.proposals]
        return ProposalFile(words, file.frames)

    Store(path).update(label)
    return path


@pytest.fixture
def app(labelled, labeller):
    return create_app(labelled, labeller.lexicon, "Ann", labeller=labeller)


@pytest.fixture
def opened(page, app):
    server = listen(app)
    thread = threading.Thread(target=server.serve_forever, args=[0.01])
    thread.start()
    page.goto(f"http://127.0.0.1:{server.port}/")
    yield page
    server.shutdown()
    thread.join()
