import json
import pickle
import socket
from pathlib import Path

import pytest
import spacy

from fnexpand.errors import ModelError

TEXT = "He ate after the myocardial infarction."


@pytest.fixture(scope="module")
def saved(tmp_path_factory, answers):
    """A pipeline on disk, its component's bytes and its answers. Its glossary is gone since."""
    folder = tmp_path_factory.mktemp("saved")
    terms = folder / "terms.csv"
    terms.write_text("lu,definition\nmyocardial infarction.n,a heart attack\n")
    nlp = spacy.load("en_core_web_sm", exclude=["ner"])
    component = nlp.add_pipe("fnexpand", config={"terms": str(terms), "include_known": True})
    expected = answers(nlp(TEXT))
    assert [answer[0] for answer in expected] == ["ate", "myocardial infarction"]
    nlp.to_disk(folder / "first")
    packed = component.to_bytes()
    terms.unlink()
    return (folder / "first").rename(folder / "moved"), packed, expected


def test_a_saved_pipeline_carries_its_files_and_needs_no_network(saved, answers, monkeypatch):
    folder, _, expected = saved
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("used the network"))
    nlp = spacy.load(folder)
    assert answers(nlp(TEXT)) == expected
    nlp.to_disk(folder)
    assert answers(pickle.loads(pickle.dumps(nlp))(TEXT)) == expected


def test_a_component_of_the_first_format_opens(nlp):
    component = nlp.create_pipe("fnexpand").from_disk(Path(__file__).with_name("version_1"))
    assert (component.settings.pos, component.settings.include_known) == (("n",), True)
    assert [p.definition for p in component.finder.find(nlp(TEXT))] == ["a heart attack"]


def test_loading_can_override_a_setting_with_its_default(saved, answers):
    folder, _, expected = saved
    nlp = spacy.load(folder, config={"components.fnexpand.include_known": False})
    assert answers(nlp(TEXT)) == expected[1:]


def test_bytes_restore_a_new_component(saved, answers, nlp, monkeypatch, tmp_path):
    _, packed, expected = saved
    with monkeypatch.context() as patch:
        patch.setenv("FNEXPAND_CACHE", str(tmp_path))
        component = nlp.create_pipe("fnexpand").from_bytes(packed)
        bare = nlp.create_pipe("fnexpand").from_bytes(packed, exclude=["cfg", "terms"])
    assert answers(component(nlp(TEXT))) == expected
    assert component.to_bytes() == packed
    assert bare.to_bytes() == nlp.create_pipe("fnexpand").to_bytes()


@pytest.mark.parametrize(
    ("manifest", "message"), [({"format_version": 99}, "Upgrade"), ({}, "damaged")]
)
def test_a_newer_or_damaged_component_is_refused(nlp, tmp_path, manifest, message):
    (tmp_path / "component.json").write_text(json.dumps(manifest))
    with pytest.raises(ModelError, match=message):
        nlp.create_pipe("fnexpand").from_disk(tmp_path)
