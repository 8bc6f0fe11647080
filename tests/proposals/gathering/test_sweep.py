import pytest

from fnexpand.lexicon.lexicon import Lexicon
from fnexpand.lexicon.wordnet import load_wordnet
from fnexpand.proposals.decisions import edits
from fnexpand.proposals.gathering.sweep import sweep
from fnexpand.proposals.propose import propose_into
from fnexpand.proposals.storage import files
from fnexpand.proposals.vectors import scorer_tag, vector_in

NAMES = ["guzzle.v", "cancel.v", "wolf down.v", "eat.v", "analyze.v", "einstein.n", "paris.n"]


@pytest.fixture(scope="module")
def swept(scorer):
    return sweep(scorer, Lexicon(), names=NAMES, anomaly_recall=0.0)


def test_each_sense_of_a_word_that_framenet_lacks_is_placed(swept):
    assert {"cancel.v", "wolf down.v"} <= {p.lu for p in swept}
    assert not {"eat.v", "analyze.v", "paris.n"} & {p.lu for p in swept}
    cancel = [p for p in swept if p.lu == "cancel.v"]
    glosses = tuple(sense.gloss for sense in load_wordnet().senses("cancel.v"))
    assert sum(p.count for p in cancel) == len(glosses)
    assert len({p.frame for p in cancel}) == len(cancel) > 1
    assert all(p.definition.startswith(glosses) and "WordNet" in p.definition for p in cancel)
    targets = [e.text[slice(*e.offsets[0])] for p in cancel for e in p.examples]
    assert targets and all(target.lower().startswith("cancel") for target in targets)


def test_each_proposal_has_a_vector_of_the_scorer_whatever_the_recall(swept, scorer):
    [(tag, width)] = {vector_in(p.evidence).space for p in swept}
    assert tag == scorer_tag(scorer.pooling(0.9)) and width > 1


def test_a_second_sweep_into_a_file_adds_nothing(swept, tmp_path):
    path = tmp_path / "p.csv"
    file = edits.rename(propose_into(path, swept).file, swept[0].id, "other.v")
    files.write(path, file)
    outcome = propose_into(path, swept)
    assert (outcome.added, outcome.updated) == (0, 0)
