from dataclasses import replace

import pytest

from fnexpand.proposals.gathering.keyness import by_keyness
from fnexpand.proposals.merging.merge import merge
from fnexpand.proposals.propose import extended
from fnexpand.proposals.records import ProposalFile
from fnexpand.proposals.storage import files


@pytest.fixture
def text(evidence, uses):
    """Some days of 1,000 words, each with one use of a word that English lacks."""

    def make(start, days):
        found = uses("zzyzzq.n", "Money", days, start=start)
        found += uses("ago.adv", "Time_vector", 2 * days, start=2 * start)
        return replace(evidence(*found), size=1000 * days)

    return make


def test_the_texts_own_word_comes_before_a_more_frequent_common_one(text):
    proposals = extended(ProposalFile(), text(0, 5)).proposals
    assert [p.lu for p in proposals] == ["ago.adv", "zzyzzq.n"]
    first, second = by_keyness(proposals)
    assert (first.lu, first.keyness) == ("zzyzzq.n", (1000 + 100) / (0 + 100))
    assert 1 < second.keyness < first.keyness


@pytest.mark.parametrize(("start", "days"), [(0, 6), (0, 9), (6, 3), (3, 6), (2, 2)])
def test_the_corpus_grows_only_by_its_new_text(text, frames, start, days):
    one, other = (extended(ProposalFile(), text(*span)) for span in ((0, 6), (start, days)))
    for file in (extended(one, text(start, days)), merge({"a": one, "b": other}, frames).file):
        word = by_keyness(file.proposals)[0]
        assert (word.count, word.keyness) == (max(6, start + days), 11)


def test_a_file_without_a_size_is_given_one(text):
    old = extended(ProposalFile(), replace(text(0, 6), size=0))
    assert {p.keyness for p in old.proposals} == {None}
    assert by_keyness(extended(old, text(6, 3)).proposals)[0].keyness == 11


def test_keyness_reads_with_a_decimal_comma(tmp_path):
    (tmp_path / "p.csv").write_text("lu;frame;keyness\nbond.n;Money;2,67\ndebt.n;Money;1.204,5\n")
    assert [p.keyness for p in files.read(tmp_path / "p.csv").proposals] == [2.67, 1204.5]
