"""Micro-batching: threads that call at the same time share one call."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batcher(Generic[Item, Result]):
    """A lone caller runs at once. Those who come meanwhile run together, as soon as it is done."""

    def __init__(self, run: Callable[[list[Item]], Sequence[Result]]):
        self._run = run
        self._turn = threading.Condition()
        self._waiting: list[tuple[Item, Future[Result]]] = []
        self._busy = False

    def __call__(self, item: Item) -> Result:
        mine: Future[Result] = Future()
        with self._turn:
            self._waiting.append((item, mine))
            self._turn.wait_for(lambda: mine.done() or not self._busy)
            if mine.done():
                return mine.result()
            batch, self._waiting, self._busy = self._waiting, [], True
        try:
            results = self._run([item for item, _ in batch])
            for (_, future), result in zip(batch, results, strict=True):
                future.set_result(result)
        except Exception as error:
            for _, future in batch:
                if not future.done():
                    future.set_exception(error)
        finally:
            with self._turn:
                self._busy = False
                self._turn.notify_all()
        return mine.result()
