"""Handing the newest item from one thread to others."""

from collections.abc import Iterator
from threading import Condition
from typing import Generic, TypeVar

Item = TypeVar("Item")


class Feed(Generic[Item]):
    """Holds one item. A slow reader skips items, and so never falls behind.

    Attributes:
        count: how many items have been put.
    """

    def __init__(self) -> None:
        self.count, self.closed = 0, False
        self._item: Item | None = None
        self._changed = Condition()

    def put(self, item: Item) -> None:
        with self._changed:
            self._item, self.count = item, self.count + 1
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self.closed = True
            self._changed.notify_all()

    def after(self, seen: int, timeout: float | None = None) -> tuple[int, Item | None]:
        """The count and the newest item, once the count is past `seen`. None if closed or timed out."""
        with self._changed:
            self._changed.wait_for(lambda: self.count > seen or self.closed, timeout)
            return self.count, self._item if self.count > seen else None

    def __iter__(self) -> Iterator[Item]:
        seen, item = self.after(0)
        while item is not None:
            yield item
            seen, item = self.after(seen)
