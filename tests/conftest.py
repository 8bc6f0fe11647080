"""The real data that the tests share. Each part is loaded once, when a test first asks for it."""

import json
import re
import shutil
from collections import defaultdict
from itertools import accumulate
from pathlib import Path

import pytest
from click.testing import CliRunner
from lxml import etree

from fnexpand.cli import main
from fnexpand.files import atomic_folder, copy_contents
from fnexpand.lexicon.locate import framenet_root
from fnexpand.lexicon.release import Release
from fnexpand.proposals.records import Proposal, proposal_id
from fnexpand.records import Example
from fnexpand.scoring.ranker.recipe import RECIPES

SCHEMAS = {
    "frameIndex.xml": "frameIndex",
    "luIndex.xml": "luIndex",
    "fulltextIndex.xml": "fulltextIndex",
    "frRelation.xml": "frameRelations",
    "semTypes.xml": "semTypes",
    "frame/*.xml": "frame",
    "lu/*.xml": "lexUnit",
    "fulltext/*.xml": "fullText",
}
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def release():
    return Release(framenet_root())


@pytest.fixture(scope="session")
def nlp():
    """`en_core_web_sm` as it comes. A test that adds a component loads a pipeline of its own."""
    import spacy

    return spacy.load("en_core_web_sm")


@pytest.fixture(scope="session")
def scorer():
    from fnexpand.scorers import load_scorer

    return load_scorer()


@pytest.fixture(scope="session")
def shared():
    """The folder of cases and data beside the checkout, which not every clone has."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip(f"{folder} is absent")
    return folder


@pytest.fixture
def make_proposal():
    """Makes an undecided proposal. Its example is `text`, with the target `[in brackets]`."""

    def make(lu="snarf.v", frame="Ingestion", text="He [snarfed] the cake.", **changes):
        pieces = re.split(r"[\[\]]", text)
        bounds = list(accumulate(map(len, pieces)))
        offsets = tuple(zip(bounds[:-1:2], bounds[1::2], strict=True))
        fields = {
            "id": proposal_id(lu, frame),
            "lu": lu,
            "status": "assigned" if frame else "anomalous",
            "frame": frame,
            "predicted_frame": frame,
            "confidence": 0.8,
            "anomaly_score": 0.1 if frame else 0.9,
            "count": 1,
            "definition": "eat greedily",
            "examples": (Example("".join(pieces), offsets, "notes.txt"),) if text else (),
        }
        return Proposal(**fields | changes)

    return make


@pytest.fixture
def open_export(release, monkeypatch):
    """Validates a folder against the release's schemas, and opens it with NLTK's own reader."""
    import nltk
    from nltk.corpus.reader import FramenetCorpusReader

    def open_folder(folder):
        for pattern, name in SCHEMAS.items():
            schema = etree.XMLSchema(file=str(release.root / "schema" / f"{name}.xsd"))
            files = list(folder.glob(pattern))
            assert files or name == "fullText", pattern
            for file in files:
                schema.assertValid(etree.parse(str(file)))
        monkeypatch.setattr(nltk.data, "path", [*nltk.data.path, str(folder)])
        return FramenetCorpusReader(str(folder), [])

    return open_folder


@pytest.fixture(scope="session")
def cut_release(release, tmp_path_factory):
    """Copies part of the release: the LUs named for each frame, and some full-text files."""

    def cut(kept, documents=()):
        units = {unit.id for unit in release.units if unit.name in kept.get(unit.frame, ())}
        belongs = {
            "frame": lambda e: e.get("name") in kept,
            "relatedFrame": lambda e: e.text in kept,
            "frameRelation": lambda e: (
                {e.get("superFrameName"), e.get("subFrameName")} <= {None, *kept}
            ),
            "lexUnit": lambda e: int(e.get("ID")) in units,
            "lu": lambda e: int(e.get("ID")) in units,
            "corpus": lambda e: False,
        }
        root = tmp_path_factory.mktemp("releases") / "small"
        with atomic_folder(root) as new:
            for name in ("frame", "lu", *["fulltext"] * bool(documents)):
                (new / name).mkdir()
            copy_contents(release.root / "schema", new / "schema")
            whole = [*(f"lu/lu{n}.xml" for n in units), *(f"fulltext/{d}" for d in documents)]
            for file in ("README.txt", "semTypes.xml", *whole):
                shutil.copyfile(release.root / file, new / file)
            indexes = ("frameIndex.xml", "luIndex.xml", "frRelation.xml", "fulltextIndex.xml")
            for file in (*indexes, *(f"frame/{name}.xml" for name in kept)):
                tree = etree.parse(str(release.root / file))
                for name, test in belongs.items():
                    for element in tree.findall(f".//{{*}}{name}"):
                        if not test(element):
                            element.getparent().remove(element)
                tree.write(str(new / file), encoding="UTF-8", xml_declaration=True)
        return root

    return cut


@pytest.fixture(scope="session")
def small_release(cut_release):
    """The release cut down to two frames, with two LUs each. Tests must not change it."""
    return cut_release(
        {"Ingestion": ("devour.v", "tuck.v"), "Ingest_substance": ("snort.v", "toke.n")}
    )


@pytest.fixture(scope="session")
def short_texts(release, cut_release):
    """Eight short documents, with some LUs of the frames that they have."""
    paths = sorted((release.root / "fulltext").iterdir(), key=lambda path: path.stat().st_size)
    documents = [path.name for path in paths if path.stat().st_size > 100_000][:8]
    kept = {"Ingestion": {"eat.v"}}
    for target in Release(cut_release(kept, documents)).targets():
        kept.setdefault(target.frame, set()).add(target.lu)
    return cut_release(kept, documents)


@pytest.fixture(scope="session")
def run_command():
    """Runs `fnexpand` in this process. An exception that is no message fails the test."""

    def run(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture(scope="module")
def browser():
    """For one module only, since Playwright holds the thread's event loop while it runs."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on the PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture
def page(browser):
    """A tab. The test fails if a script throws, or if anything is asked of another host."""
    faults = []
    with browser.new_context() as context:
        context.on("weberror", lambda error: faults.append(error.error))
        local = ("http://127.0.0.1:", "file:")
        context.on("request", lambda r: r.url.startswith(local) or faults.append(r.url))
        yield context.new_page()
    assert faults == []


@pytest.fixture(scope="session")
def some_frames(release, cut_release):
    """Six units each of the first thirty frames that have so many."""
    names = defaultdict(list)
    for unit in release.units:
        names[unit.frame].append(unit.name)
    large = [frame for frame in names if len(names[frame]) >= 6]
    return cut_release({frame: names[frame][:6] for frame in large[:30]})


@pytest.fixture(scope="session")
def narrow_recipe(tmp_path_factory):
    encoder = RECIPES["fast"].to_json()["context_encoder"]
    settings = {"base": "paper", "encoder": encoder, "exemplars": 2, "sdec_sizes": [128, 32]}
    path = tmp_path_factory.mktemp("recipes") / "narrow.json"
    path.write_text(json.dumps(settings | {"sdec_epochs": [2, 3, 2], "learning_rate": 0.002}))
    return path
