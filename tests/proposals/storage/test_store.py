import sys
from concurrent.futures import ThreadPoolExecutor, wait

import pytest

from fnexpand.errors import InputError
from fnexpand.proposals.decisions import edits
from fnexpand.proposals.propose import propose_into
from fnexpand.proposals.storage import files
from fnexpand.proposals.storage.store import Store


@pytest.fixture(params=["p.jsonl", "p.csv"])
def path(request, tmp_path, file):
    files.write(tmp_path / request.param, file)
    return tmp_path / request.param


def test_writers_at_the_same_time_lose_nothing(path, file, evidence, uses):
    stores = [Store(path), Store(path)]

    def work(number):
        key = file.proposals[number].id
        stores[number % 2].update(lambda current: edits.decide(current, key, "reject"))
        propose_into(path, evidence(*uses("snarf.v", "Ingestion", 1), source=f"{number}.txt"))

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(work, range(6)))
    after = stores[0].load()
    assert [p.decision for p in after.proposals] == ["reject"] * 6
    assert after.proposals[0].count == 12
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.skipif(sys.platform == "win32", reason="the lock lies in the cache")
def test_two_cache_folders_share_the_lock_and_keep_no_file(path, ids, tmp_path, monkeypatch):
    def reject(file):
        return edits.decide(file, ids["yeet.v"], "reject")

    def accept_while_another_waits(file):
        monkeypatch.setenv("FNEXPAND_CACHE", str(tmp_path / "other"))
        assert wait([pool.submit(Store(path).update, reject)], timeout=0.3).not_done
        return edits.decide(file, ids["snarf.v"], "accept")

    with ThreadPoolExecutor(1) as pool:
        Store(path).update(accept_while_another_waits)
    assert [p.decision for p in files.read(path).proposals[:2]] == ["accept", "reject"]
    assert not list(tmp_path.rglob("*.lock"))


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="absent"):
        Store(tmp_path / "absent" / "p.csv").update(lambda file: file, create=True)


def test_the_file_on_disk_is_the_one_in_memory(path, ids):
    store = Store(path)
    draft = store.load().frames[0].id
    for change in (
        lambda file: edits.decide(file, ids["snarf.v"], "accept"),
        lambda file: edits.rename_draft(file, draft, "Posting", store.frames),
        lambda file: edits.move(file, file.frames[0].members, None),
    ):
        assert store.update(change) is store.load()
        assert store.load() == files.read(path)


def test_a_refused_change_leaves_the_file_as_it_was(path):
    before = path.read_bytes()
    with pytest.raises(InputError, match="no proposal"):
        Store(path).update(lambda file: edits.decide(file, "absent", "accept"))
    assert path.read_bytes() == before
