import os
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import combinations

import nltk
import numpy as np
import pytest
from nltk.corpus.reader import FramenetCorpusReader

from fnexpand import Entry, Example, ExpandedFramenetReader, InputError, MissingDataError
from fnexpand import framenet as fn

WOLF = {"lu": "wolf down.v", "definition": "eat greedily", "examples": ["He wolfed the cake down."]}


@pytest.fixture(autouse=True)
def own_nltk_path(monkeypatch):
    monkeypatch.setattr(nltk.data, "path", list(nltk.data.path))


def test_it_is_nltks_reader():
    assert isinstance(fn, ExpandedFramenetReader) and isinstance(fn, FramenetCorpusReader)
    assert fn.fileids() == nltk.corpus.framenet.fileids()
    assert (len(fn.frames()), len(fn.lus())) == (1221, 13572)
    assert "devour.v" in fn.frame("Ingestion").lexUnit
    assert fn.lu(4896).exemplars[0].frame is fn.lu(4896).frame
    assert not hasattr(fn, "nonesuch") and not hasattr(fn, "_nonesuch")


def test_missing_data_shows_on_first_use(tmp_path):
    nltk.data.path[:] = [str(tmp_path)]
    reader = ExpandedFramenetReader()
    assert "framenet_v17" in repr(reader)
    with pytest.raises(MissingDataError, match="fnexpand download"):
        reader.frames()


@pytest.mark.parametrize("kind", [str, lambda path: path, nltk.data.FileSystemPathPointer])
def test_a_release_of_ones_own_may_lie_anywhere(small_release, kind):
    reader = ExpandedFramenetReader(kind(small_release))
    assert sorted(reader.frame("Ingestion").lexUnit) == ["devour.v", "tuck.v"]


def test_nltks_zip_is_read(tmp_path, small_release):
    shutil.copytree(small_release, tmp_path / "framenet_v17")
    shutil.make_archive(tmp_path / "data/corpora/framenet_v17", "zip", tmp_path, "framenet_v17")
    nltk.data.path[:] = [str(tmp_path / "data")]
    assert len(ExpandedFramenetReader().lus()) == 4
    assert len(ExpandedFramenetReader(ExpandedFramenetReader().root).lus()) == 4


def test_a_folder_that_is_no_release_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"luIndex\.xml"):
        ExpandedFramenetReader(tmp_path)


@pytest.mark.filterwarnings("ignore:NLTK will not read")
@pytest.mark.parametrize("spoil", [lambda p: p.chmod(0o664), lambda p: os.link(p, f"{p}.twin")])
def test_files_that_nltk_refuses_get_the_repair(tmp_path, small_release, spoil):
    shutil.copytree(small_release, tmp_path / "copy")
    spoil(tmp_path / "copy/luIndex.xml")
    with pytest.raises(InputError, match="chmod -R go-w"):
        ExpandedFramenetReader(tmp_path / "copy").lus()


def test_a_used_reader_can_be_pickled(small_release):
    reader = ExpandedFramenetReader(small_release)
    reader.frame("Ingestion")
    assert pickle.loads(pickle.dumps(reader)).lu_ids_and_names() == reader.lu_ids_and_names()


def test_an_lu_and_its_id_have_one_unit_length_vector():
    vector = fn.embed(fn.lu(4896))
    assert vector.ndim == 1
    assert np.linalg.norm(vector) == pytest.approx(1, abs=1e-3)
    assert np.array_equal(vector, fn.embed(4896))


def test_without_examples_the_definition_tells_senses_apart():
    bare = [lu for lu in fn.lus(r"^(get|take|make|have)\.v$") if not lu.sentenceCount.total]
    one, other = next(pair for pair in combinations(bare, 2) if pair[0].name == pair[1].name)
    assert not one.exemplars and not other.exemplars
    assert fn.embed(one) @ fn.embed(other) < 0.99


def test_vectors_lie_nearer_within_a_frame():
    devour, gobble = (fn.embed(fn.frame("Ingestion").lexUnit[n]) for n in ("devour.v", "gobble.v"))
    assert devour @ gobble > devour @ fn.embed(fn.frame("Commerce_buy").lexUnit["buy.v"])


def test_an_unknown_id_is_refused():
    with pytest.raises(InputError, match="No LU has the ID 0"):
        fn.embed(0)


def test_a_new_word_is_placed():
    answer = fn.assign(**WOLF, anomaly_recall=0)
    assert (answer.lu, answer.status, answer.frame) == ("wolf down.v", "assigned", "Ingestion")
    assert len(answer.candidates) == 5 and answer.neighbours


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("analyze.v", "analyse.v"),
        ("realise.v", "realize.v"),
        ("devour.V", "devour.v"),
        ("Eat.v", "eat.v"),
        ("Monday.n", "monday.n"),
        ("farm (out).v", "farm.v"),
    ],
)
def test_another_spelling_is_no_discovery(typed, name):
    answer = fn.assign(typed)
    assert (answer.lu, answer.status) == (name, "known")


def test_a_definition_can_show_a_new_sense():
    assert fn.assign("buy.v", "obtain in exchange for payment", "She bought it.").status == "known"
    assert fn.assign("buy.v", "to dye or paint in a shade of blue").status != "known"


def test_entries_of_any_kind_are_answered_in_order():
    entry = Entry("mosey.v", examples=(Example("We moseyed home.", ((3, 10),)),))
    answers = fn.assign_many(
        iter([WOLF, "devour.v", entry, {"lu": "yeet.v", "definition": np.nan, "examples": ()}])
    )
    alone = [
        fn.assign(**WOLF),
        fn.assign("devour.v"),
        fn.assign("mosey.v", "", "We moseyed home."),
    ]
    assert [answer.lu for answer in answers] == ["wolf down.v", "devour.v", "mosey.v", "yeet.v"]
    for batched, single in zip(answers, alone, strict=False):
        assert batched.frame == single.frame
        assert batched.confidence == pytest.approx(single.confidence, abs=1e-4)
    assert fn.assign_many([]) == []


@pytest.mark.parametrize(
    ("entries", "message"),
    [
        (["snarf.v", "snarf"], "Entry 2: 'snarf' has no part of speech"),
        ([{"lu": "snarf.v", "example": "He ate."}], "Entry 1: .* does not contain"),
        ([4896], "not int"),
        ("snarf.v", "use assign"),
    ],
)
def test_a_faulty_entry_is_named(entries, message):
    with pytest.raises(InputError, match=message):
        fn.assign_many(entries)


def test_a_first_use_from_several_threads_gives_what_one_thread_gets():
    reader = ExpandedFramenetReader()
    asks = [
        lambda: reader.frame("Ingestion").ID,
        lambda: reader.frame(263).ID,
        lambda: len(reader.frame("Ingestion").frameRelations),
        lambda: reader.frame("Ingestion").lexUnit["devour.v"].exemplars[0].text,
    ] * 2
    with ThreadPoolExecutor(len(asks)) as threads:
        answers = list(threads.map(lambda ask: ask(), asks))
    assert answers == [ask() for ask in asks]
