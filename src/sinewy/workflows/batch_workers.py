"""Where a batch's tasks run: in processes on this machine, or on a Dask cluster."""

import multiprocessing
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait

from sinewy.core.errors import SinewyError, one_line
from sinewy.workflows.batch_task import Row, Task

_DIED = "the process working on it died, perhaps for lack of memory"
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def _end_with(parent: int) -> None:
    """Workers would outlive a parent that is killed."""

    def watch() -> None:
        # Windows goes on giving a dead parent's id, but there loky passes a handle to wait on.
        if sys.platform == "win32":
            multiprocessing.parent_process().join()
        else:
            while os.getppid() == parent:
                time.sleep(0.2)
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _each_alone(suspects: list[Task], run: Callable[[Task], Iterator[Row]]) -> Iterator[Row]:
    """A process that dies takes other tasks with it. Only one that gives no row by itself has failed."""
    for task in suspects:
        yield from list(run(task)) or [task.failure(_DIED)]


def on_cores(tasks: list[Task], workers: int | None) -> Iterator[Row]:
    from joblib.externals.loky import cpu_count

    waiting = deque(tasks)
    while waiting:
        suspects: list[Task] = []
        yield from _until_a_death(waiting, min(workers or cpu_count(), len(waiting)), suspects)
        yield from _each_alone(suspects, lambda task: _until_a_death(deque([task]), 1, []))


def _until_a_death(waiting: deque[Task], workers: int, suspects: list[Task]) -> Iterator[Row]:
    from joblib.externals.loky import ProcessPoolExecutor

    pool = ProcessPoolExecutor(workers, env=_ONE_THREAD, initializer=_end_with, initargs=(os.getpid(),))
    running: dict[Future[Row], Task] = {}
    try:
        while waiting or running:
            while waiting and len(running) < 2 * workers:
                running[pool.submit(waiting[0].run)] = waiting[0]
                waiting.popleft()
            for future in wait(running, return_when=FIRST_COMPLETED).done:
                yield future.result()
                del running[future]
    except BrokenExecutor:
        suspects.extend(running.values())
    finally:
        pool.shutdown(kill_workers=True)


def on_cluster(tasks: list[Task], address: str) -> Iterator[Row]:
    """The scheduler moves a dead worker's tasks to another. Those that it gives up on are tried alone."""
    try:
        from distributed import Client, KilledWorker, as_completed
        from distributed.comm import get_address_host_port
    except ModuleNotFoundError as error:
        raise SinewyError("--scheduler needs Dask: install sinewy with its `cluster` extra") from error
    try:
        get_address_host_port(address)
    except (ValueError, NotImplementedError) as error:
        raise SinewyError(f"--scheduler is an address such as tcp://HOST:8786, not {address!r}") from error
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, TypeError) as error:
        raise SinewyError(f"no Dask scheduler answers at {address}") from error

    def side_by_side(chosen: list[Task], suspects: list[Task]) -> Iterator[Row]:
        futures = dict(zip(client.map(Task.run, chosen, pure=False), chosen, strict=True))
        for future in as_completed(futures, loop=client.loop):
            try:
                yield future.result()
            except KilledWorker:
                suspects.append(futures[future])
            except Exception as error:  # The scheduler went away, or a worker lacks sinewy.
                yield futures[future].failure(f"the cluster failed: {one_line(error)}")

    with client:
        suspects: list[Task] = []
        yield from side_by_side(tasks, suspects)
        yield from _each_alone(suspects, lambda task: side_by_side([task], []))
