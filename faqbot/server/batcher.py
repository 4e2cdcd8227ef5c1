"""Micro-batching: threads that call at the same time share one call."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


class Batcher(Generic[Item, Result]):
    """A lone caller runs at once. Those who come meanwhile run together, as soon as it is done."""

    def __init__(
        self,
        run: Callable[[list[Item]], Sequence[Result]],
        choose: Callable[[list[Item]], Sequence[int]] = lambda items: range(len(items)),
    ):
        """`choose` gives the places, among those that wait, of the items that run next."""
        self._run, self._choose = run, choose
        self._turn = threading.Condition()
        self._waiting: list[tuple[Item, Future[Result]]] = []
        self._busy = False

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    def __call__(self, item: Item) -> Result:
        mine: Future[Result] = Future()
        with self._turn:
            self._waiting.append((item, mine))
        while batch := self._next_batch(mine):
            self._run_batch(batch)
        return mine.result()

    def _next_batch(self, mine: Future[Result]) -> list[tuple[Item, Future[Result]]]:
        with self._turn:
            self._turn.wait_for(lambda: mine.done() or not self._busy)
            if mine.done():
                return []
            waiting = dict(enumerate(self._waiting))
            places = self._choose([item for item, _ in self._waiting]) if len(waiting) > 1 else [0]
            batch = [waiting.pop(place) for place in places]
            self._waiting, self._busy = list(waiting.values()), True
            return batch

    def _run_batch(self, batch: list[tuple[Item, Future[Result]]]) -> None:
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
