import torch
from threadpoolctl import ThreadpoolController

from fnexpand.scoring.threads import _libraries, one_numpy_thread, one_torch_thread


def test_overlapping_callers_give_the_threads_back():
    blas = _libraries("blas")
    first, second = one_numpy_thread(), one_numpy_thread()
    with blas.limit(limits=2):
        before = blas.info()
        first.__enter__()
        second.__enter__()
        assert all(library["num_threads"] == 1 for library in blas.info())
        first.__exit__(None, None, None)
        second.__exit__(None, None, None)
        assert blas.info() == before


def test_torch_gets_its_threads_back():
    torch.get_num_threads()
    with ThreadpoolController().limit(limits=2, user_api="openmp"):
        before = torch.get_num_threads()
        with one_torch_thread():
            assert torch.get_num_threads() == 1
        assert torch.get_num_threads() == before
