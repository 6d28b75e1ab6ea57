"""Overlapping one stage of work with the next."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from typing import TypeVar

Item = TypeVar("Item")
WORKERS = min(os.cpu_count() or 1, 4)
"""Threads for a stage that runs a network on many inputs at once."""


@contextmanager
def ahead(items: Iterable[Item], count: int) -> Iterator[Iterator[Item]]:
    """The same items, made by another thread up to `count` ahead. It has stopped when the block ends."""
    source, context, pool = iter(items), copy_context(), ThreadPoolExecutor(1)

    def make() -> Item | None:
        return context.run(lambda: next(source, None))

    def made() -> Iterator[Item]:
        pending = deque(pool.submit(make) for _ in range(count))
        while (item := pending.popleft().result()) is not None:
            pending.append(pool.submit(make))
            yield item

    try:
        yield made()
    finally:
        pool.shutdown(cancel_futures=True)
