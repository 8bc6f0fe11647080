"""The real data that the tests share. Each part is loaded once, when a test first asks for it."""

from pathlib import Path

import pytest

from fnexpand.lexicon.locate import framenet_root
from fnexpand.lexicon.release import Release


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
    from fnexpand.model.scorer import load_scorer

    return load_scorer()


@pytest.fixture(scope="session")
def shared():
    """The folder of cases and data beside the checkout, which not every clone has."""
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not folder.is_dir():
        pytest.skip(f"{folder} is absent")
    return folder
