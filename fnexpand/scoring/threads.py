"""Keeping small products on one thread.

A scorer's products are too small to share out. The libraries' spare threads would only spin between
them, on the cores that the parser and the encoders need.
"""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any

import torch
from threadpoolctl import ThreadpoolController


@cache
def _libraries(kind: str) -> Any:
    return ThreadpoolController().select(user_api=kind)


@contextmanager
def one_numpy_thread() -> Iterator[None]:
    """The limit is the whole process's, so of callers that overlap only the first lifts it."""
    blas = _libraries("blas")
    if all(library.num_threads == 1 for library in blas.lib_controllers):
        yield
        return
    with blas.limit(limits=1):
        yield


def one_torch_thread() -> AbstractContextManager[object]:
    """The limit is the calling thread's alone."""
    torch.get_num_threads()  # A thread's first call into torch would undo the limit.
    limit: AbstractContextManager[object] = _libraries("openmp").limit(limits=1)
    return limit
