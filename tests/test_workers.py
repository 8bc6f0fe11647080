import os
import socket

import pytest

from fnexpand import workers
from fnexpand.errors import FnexpandError, InputError


def test_results_keep_their_order_and_little_is_read_ahead():
    items = iter(range(0, -100, -1))
    results = workers.map_in_order(abs, items, jobs=2)
    assert [next(results) for _ in range(20)] == list(range(20))
    assert len(list(items)) > 70


def test_a_process_that_dies_is_reported():
    with pytest.raises(FnexpandError, match="fewer --jobs"):
        list(workers.map_in_order(os._exit, [1], jobs=2))


def test_a_scheduler_that_does_not_answer_is_named(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "PATIENCE", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(InputError, match=f"No Dask scheduler answers at {address}"):
            list(workers.map_in_order(abs, [1], scheduler=address))


def test_a_cluster_without_workers_is_reported(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(workers, "PATIENCE", 1)
    with (
        distributed.LocalCluster(
            n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        pytest.raises(InputError, match="no workers"),
    ):
        list(workers.map_in_order(abs, [1], scheduler=cluster.scheduler_address))
