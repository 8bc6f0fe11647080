import pytest

from fnexpand import corpus
from fnexpand.corpus import tagger
from fnexpand.documents.passages import Passage

VERBS = ["snarfed", "glorped", "retweeted", "phished"]
OBJECTS = ["cake", "message", "bank", "blort", "servers", "story"]
PASSAGES = [Passage(f"{o}.txt", 0, f"She {verb} the {o}.") for o in OBJECTS for verb in VERBS]


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(tagger, "BLOCK", 80)


def test_jobs_give_the_same_proposals():
    alone = corpus.propose(PASSAGES)
    assert sum(p.count for p in alone if p.lu == "snarf.v") == len(OBJECTS)
    assert corpus.propose(PASSAGES, jobs=2) == alone


def test_a_cluster_gives_the_same_proposals_although_a_worker_is_lost():
    distributed = pytest.importorskip("distributed")
    # The workers are threads of this process, which spares each the loading of a pipeline.
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=False,
            protocol="tcp",
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
        ) as cluster,
    ):
        lost = []

        def losing_a_worker_midway():
            yield from PASSAGES[:16]
            worker = max(cluster.scheduler.workers.values(), key=lambda w: len(w.has_what))
            lost.extend([*worker.has_what, *worker.processing])
            cluster.sync(cluster.scheduler.remove_worker, worker.address, stimulus_id="test")
            yield from PASSAGES[16:]

        together = corpus.propose(losing_a_worker_midway(), scheduler=cluster.scheduler_address)
        assert lost
        assert len(cluster.scheduler.workers) == 1
    assert together == corpus.propose(PASSAGES)


def test_the_first_records_come_before_the_rest_is_read():
    passages = iter(PASSAGES)
    assert next(corpus.tag(passages))["lu"] == "snarf.v"
    assert len(list(passages)) == len(PASSAGES) - 2


def test_the_vocabulary_does_not_grow_with_the_text(monkeypatch):
    monkeypatch.setattr(tagger, "_NEW_STRINGS", 500)
    many = Passage("", 0, " ".join(f"id{number}" for number in range(600)))
    records = list(corpus.tag([many, PASSAGES[0]]))
    nlp, _ = tagger._load(tagger.Tagger.configured())
    assert records[-1]["lu"] == "snarf.v"
    assert "id599" not in nlp.vocab.strings


def test_an_edited_glossary_is_read_again(tmp_path):
    terms, found = tmp_path / "terms.csv", []
    for lu in ("bank.n", "snarf the cake.v"):
        terms.write_text(f"lu\n{lu}\n")
        found.append(next(corpus.tag(PASSAGES[:1], terms=str(terms)))["lu"])
    assert found == ["snarf.v", "snarf the cake.v"]
