"""Keeps a server's processes small, and lets them share a few numbers."""

import ctypes
import gc
import mmap
import os
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import DTypeLike

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8  # from glibc's malloc.h
_LARGE_BLOCK = 2**21  # above the encoder's buffers, which would be slow to map each time
_LIBC = ctypes.CDLL(None)
_IS_GLIBC = hasattr(_LIBC, "gnu_get_libc_version")


def tune_allocator() -> None:
    """glibc would give threads heaps of their own, each keeping the most that it ever held."""
    if not _IS_GLIBC:
        return
    if "MALLOC_ARENA_MAX" not in os.environ:
        _LIBC.mallopt(_M_ARENA_MAX, 1)
        os.environ["MALLOC_ARENA_MAX"] = "1"  # for the children that train
    # Unless they are set, these grow with the largest block freed, to 32 and 64 MB.
    _LIBC.mallopt(_M_MMAP_THRESHOLD, _LARGE_BLOCK)
    _LIBC.mallopt(_M_TRIM_THRESHOLD, 4 * _LARGE_BLOCK)


def trim_heap() -> None:
    """Returns freed pages to the system. By itself, glibc returns only those at the heap's end."""
    if _IS_GLIBC:
        _LIBC.malloc_trim(0)


@contextmanager
def collector_paused() -> Iterator[None]:
    gc.disable()  # loading makes many objects and little garbage
    try:
        yield
    finally:
        gc.enable()
        trim_heap()


def shared_zeros(count: int, dtype: DTypeLike) -> np.ndarray:
    """An array that this process and those forked from it all read and write."""
    return np.frombuffer(mmap.mmap(-1, count * np.dtype(dtype).itemsize), dtype)
