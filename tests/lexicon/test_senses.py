import pytest

from fnexpand import InputError
from fnexpand.lexicon import senses
from fnexpand.lexicon.names import lemma
from fnexpand.lexicon.senses import JUNK, NONE, Answers, read_senses
from fnexpand.lexicon.wordnet import load_wordnet
from fnexpand.records import PARTS_OF_SPEECH
from fnexpand.training.occurrences import shipped


@pytest.mark.parametrize("name", ["senses.tsv", "second_pass.tsv"])
def test_each_line_has_its_own_synset_and_real_frames(release, name):
    table = read_senses(load_wordnet(), name)
    assert len(table) == len(senses.resource(name).read_text().strip().splitlines()) - 1
    assert {answer for answers in table.values() for answer in answers} <= {
        NONE,
        *(unit.frame for unit in release.units),
    }


def test_the_table_has_every_verb_and_all_that_semcor_attests():
    wordnet = load_wordnet()
    names = (name for pos in PARTS_OF_SPEECH for name in wordnet.names(pos))
    wanted = {s.id for n in names for s in wordnet.senses(n) if s.count or n.endswith(".v")}
    assert len(wanted) > 30_000 and wanted <= read_senses(wordnet).keys()


def test_a_line_may_be_typed_loosely_but_must_name_a_synset(tmp_path, monkeypatch):
    monkeypatch.setattr(senses, "resource", lambda name: tmp_path / name)
    (tmp_path / "good").write_text("synset\tframe\talso\n\ncola.n.02  Food none | Substance\r\n")
    assert [*read_senses(load_wordnet(), "good").values()] == [("Food", NONE, "Substance")]
    (tmp_path / "bad").write_text("synset\tframe\talso\ncola.n.02\tFood\ncola\tFood\n")
    with pytest.raises(InputError, match="line 3: give a synset"):
        read_senses(load_wordnet(), "bad")


def test_the_cached_table_follows_a_correction(tmp_path, monkeypatch):
    wordnet = load_wordnet()
    monkeypatch.setenv("FNEXPAND_CACHE", str(tmp_path))
    monkeypatch.setattr(senses, "resource", lambda name: tmp_path / name)
    for frame in ("Food", "Substance"):
        (tmp_path / "senses.tsv").write_text(f"synset\tframe\talso\ncola.n.02\t{frame}\tnone\n")
        answers = Answers.shipped(wordnet)
        assert [answers.names[label] for label in answers.labels] == [frame, NONE]


def test_no_tested_lemma_or_sentence_is_trained_on(release):
    test, training = (
        [*shipped(f"{part}_unseen"), *shipped(f"{part}_known")] for part in ("test", "training")
    )
    for key in (lambda o: lemma(o.entry.lu), lambda o: o.example.text):
        assert set(map(key, test)).isdisjoint(map(key, training))
    assert {a for o in test + training for a in o.answers} <= {NONE, JUNK, *release.frame_names}
