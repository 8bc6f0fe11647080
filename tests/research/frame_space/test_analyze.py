"""`analyze` with real encoders on some short documents, and its report in Chromium."""

import json

import numpy as np
import pytest
from playwright.sync_api import expect
from sklearn.metrics import silhouette_score

import fnexpand
from fnexpand.lexicon.release import Release
from fnexpand.proposals.gathering.glosses import credited
from fnexpand.proposals.records import ProposalFile
from fnexpand.proposals.storage import files
from fnexpand.records import NO_DEFINITION
from fnexpand.research.frame_space.fulltext import FullText
from fnexpand.research.frame_space.spaces import SentenceSpace
from fnexpand.research.frame_space.tuning import Head, fine_tune
from fnexpand.scoring.senses.model import TEXT_ENCODER

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
MARKUP = "</script><img src=x onerror=alert(1)>.n"


@pytest.fixture(scope="module")
def analysis(short_texts):
    return fnexpand.analyze([MINILM, "fast"], framenet=short_texts, fine_tune=True)


def of_kind(analysis, kind, *keys):
    return {tuple(r[key] for key in keys): r for r in analysis.records if r["kind"] == kind}


def test_the_full_text_has_the_papers_counts(release):
    text = FullText.of(release)
    counts = [len(text.groups(grouping)) for grouping in ("corpus", "document", "frame")]
    assert (counts, len(text.sentences)) == ([7, 102, 797], 4938)
    rest, test = text.split(0.2)
    assert set(rest.groups("document")).isdisjoint(test.groups("document"))
    assert set(rest.sentences).isdisjoint(test.sentences)
    assert len(test.groups("document")) == 21


def test_the_silhouette_is_that_of_the_two_libraries_alone(analysis, short_texts):
    from sentence_transformers import SentenceTransformer

    pairs = sorted(
        {(target.example.text, target.frame) for target in Release(short_texts).targets()}
    )
    sentences, frames = zip(*pairs, strict=True)
    distinct, rows = np.unique(sentences, return_inverse=True)
    encoder = SentenceTransformer(MINILM, revision=TEXT_ENCODER.revision, local_files_only=True)
    vectors = encoder.encode(distinct.tolist())[rows]
    summaries = of_kind(analysis, "summary", "encoder", "grouping")
    expected = silhouette_score(vectors, frames, metric="manhattan")
    assert summaries[MINILM, "frame"]["silhouette"] == pytest.approx(expected, abs=2e-4)
    assert summaries["fast", "frame"]["silhouette"] > 0 > expected
    assert summaries["fast", "frame"]["points"] == len(pairs)
    assert len(summaries) == 6


def test_the_experiments_report_on_the_test_documents_only(analysis, short_texts):
    test = FullText.of(Release(short_texts)).split(0.2)[1]
    predictions = of_kind(analysis, "prediction", "system")
    assert [record["sentences"] for record in predictions.values()] == [len(test.sentences)] * 4
    baseline, tagger = predictions["the most frequent frames",], predictions["fnexpand's tagger",]
    assert tagger["micro_f1"] > baseline["micro_f1"]
    variants = {variant for (variant,) in of_kind(analysis, "test", "variant")}
    assert variants == {"frozen", "frozen, PCA 32", "fine-tuned", "fine-tuned, PCA 32", "refitted"}


def test_tuning_on_kept_states_leaves_a_whole_network_that_agrees():
    space = SentenceSpace(MINILM, "cpu")
    sentences = ["We ate the whole cake at once.", "She ran.", "They ate.", "He ran far off."]
    frames = np.eye(2, dtype=bool)[[0, 1, 0, 1]]
    network, before = space.load(), space.vectors(sentences, cache=False)
    tuned = fine_tune(network, Head(before, frames), sentences, frames)
    assert np.abs(tuned - before).max() > 0.005
    np.testing.assert_allclose(tuned, network.encode(sentences), atol=5e-4)


def test_the_report_has_the_experiments(analysis, page, tmp_path):
    analysis.save(tmp_path / "report.html")
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.get_by_role("cell", name="fnexpand's tagger")).to_be_visible()
    assert page.evaluate("[...document.images].map((image) => image.naturalWidth > 0)") == [1, 1]
    page.get_by_label("Encoder").select_option("fast")
    frame = analysis.frames["fast"][5]
    page.get_by_label("Search the map").fill(frame["name"].replace("_", " ").upper())
    page.keyboard.press("Enter")
    nearest = [analysis.frames["fast"][number]["name"] for number, _ in frame["nearest"]]
    expect(page.locator("#panel button :first-child")).to_have_text(nearest)


def test_proposals_are_on_the_map_as_text(run_command, short_texts, make_proposal, page, tmp_path):
    proposals = [
        make_proposal(),
        make_proposal(MARKUP, None),
        make_proposal("blorp.v", decision="reject"),
    ]
    files.write(tmp_path / "new.jsonl", ProposalFile(proposals, []))
    result = run_command(
        *("analyze", "--encoder", MINILM, "--framenet", short_texts, "--format", "jsonl"),
        *("--proposals", tmp_path / "new.jsonl", "-o", tmp_path / "report.html"),
    )
    groupings = [json.loads(line)["grouping"] for line in result.stdout.splitlines()]
    assert groupings == ["frame", "corpus", "document"]
    page.goto((tmp_path / "report.html").as_uri())
    expect(page.locator("#map .assigned")).to_have_count(1)
    page.locator("#map .anomalous").click()
    expect(page.locator("#panel h3")).to_have_text(MARKUP)
    page.get_by_label("anomalies").uncheck()
    expect(page.locator("#map .anomalous")).to_have_count(0)


def test_a_sentence_encoder_places_the_word_and_not_its_sentence(short_texts, make_proposal):
    proposals = [
        make_proposal("salt.n", text="Too much [salt] worsens fibrosis.", definition=""),
        make_proposal("fibrosis.n", text="Too much salt worsens [fibrosis].", definition=""),
        make_proposal("salt.n", text="Pass the [salt].", definition=""),
    ]
    spots = fnexpand.analyze(MINILM, framenet=short_texts, proposals=proposals).proposals[MINILM]
    assert spots[0]["nearest"] == spots[2]["nearest"] != spots[1]["nearest"]


def test_a_release_without_full_text_is_named(run_command, small_release):
    result = run_command("analyze", "--framenet", small_release, status=1)
    assert f"{small_release} has no full text" in result.stderr


def test_an_unknown_encoder_is_named(run_command, short_texts, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    for name, message in [
        ("no/such", "Could not fetch the encoder"),
        ("my encoder/", "There is no folder"),
        (tmp_path, "not a text encoder"),
    ]:
        result = run_command("analyze", "--framenet", short_texts, "--encoder", name, status=1)
        assert message in result.stderr and str(name) in result.stderr


def test_an_encoder_saved_without_its_tokenizer_is_refused(tmp_path):
    SentenceSpace(MINILM, "cpu").load()[0].auto_model.save_pretrained(tmp_path)
    with pytest.raises(fnexpand.InputError, match="tokenizer"):
        SentenceSpace(str(tmp_path), "cpu")


def test_a_folder_whose_pooling_changed_is_encoded_again(tmp_path, monkeypatch):
    monkeypatch.setenv("FNEXPAND_CACHE", str(tmp_path / "cache"))
    network = SentenceSpace(MINILM, "cpu").load()
    network.save(str(tmp_path / "encoder"), create_model_card=False)
    mean = SentenceSpace(str(tmp_path / "encoder"), "cpu").vectors(["She ran far."])
    (tmp_path / "encoder/1_Pooling/config.json").write_text(
        json.dumps({"word_embedding_dimension": 384, "pooling_mode": "max"})
    )
    largest = SentenceSpace(str(tmp_path / "encoder"), "cpu").vectors(["She ran far."])
    assert np.abs(mean - largest).max() > 0.01


def test_neither_a_credit_nor_a_missing_definition_moves_a_proposal(short_texts, make_proposal):
    definitions = ["eat greedily", credited("eat greedily"), "", NO_DEFINITION]
    proposals = [make_proposal(definition=text, examples=()) for text in definitions]
    spots = fnexpand.analyze("fast", framenet=short_texts, proposals=proposals).proposals["fast"]
    assert spots[0] == spots[1] != spots[2] == spots[3]
