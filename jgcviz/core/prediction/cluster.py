"""`map` on a Dask cluster, whose workers share no disk with this process."""

import pickle
import time
import uuid
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib.metadata import version
from typing import Any, Final

from jgcviz.core.prediction.predictor import Predictor
from jgcviz.core.prediction.remote_calls import pack, require_version, run_packed
from jgcviz.errors import InputError, JgcvizError
from jgcviz.solvers.geometry import Geometry

CONNECT_SECONDS: Final = 10
WORKER_SECONDS: Final = 10  # that a cluster may be without workers at the start
RESTART_SECONDS: Final = 120  # and later, when giving up would lose work
_MOST_IN_FLIGHT: Final = 128
_SENT_ONCE: Final = (Predictor, Geometry)


@contextmanager
def mapper_on(address: str | None) -> Iterator[Callable[..., Iterable[Any]]]:
    """The built-in `map` if there is no address, and else its like on that scheduler's workers."""
    if address is None:
        yield map
        return
    try:
        import dask
        import distributed
    except ImportError as error:
        raise JgcvizError('--scheduler needs Dask: pip install ".[cluster]"') from error
    # Data travel inside their tasks on purpose; see `_Cluster._shared`.
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}):
        try:
            client: Any = distributed.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise InputError(
                f"No Dask scheduler answers at {address!r}. Give one like tcp://HOST:8786."
            ) from error
        with client:
            cluster = _Cluster(client, address, distributed.KilledWorker)
            cluster.check_workers()
            yield cluster.map


class _Cluster:
    def __init__(self, client: Any, address: str, killed_worker: type[Exception]) -> None:
        self._client, self._address, self._killed_worker = client, address, killed_worker
        self._version = version("jgcviz")
        self._sent: dict[int, tuple[object, Any]] = {}  # keeping the object keeps its id unique

    def check_workers(self) -> None:
        with self._explained():
            self._wait_for_threads(WORKER_SECONDS)
            found = self._client.run(version, "jgcviz", on_error="return").values()
        # A worker that has just died gives no answer, and will get no work.
        require_version(self._version, [one for one in found if not isinstance(one, OSError)])

    def map(self, work: Callable[[Any], Any], items: Iterable[Any]) -> Iterator[Any]:
        """In order, and reading only a few items a worker's thread ahead."""
        flying: deque[Any] = deque()
        with self._explained():
            for item in items:
                flying.append(self._submit(work, item))
                room = min(2 * self._wait_for_threads(RESTART_SECONDS), _MOST_IN_FLIGHT)
                while len(flying) > room:
                    yield self._result(flying.popleft())
            while flying:
                yield self._result(flying.popleft())

    def _submit(self, work: Callable[[Any], Any], item: object) -> Any:
        packed = pack(work, item, _SENT_ONCE)
        arguments = self._version, packed.call, *map(self._shared, packed.shared)
        return self._client.submit(run_packed, *arguments, key=f"jgcviz-work-{uuid.uuid4().hex}")

    def _shared(self, value: object) -> Any:
        """The scheduler keeps a task and reruns it. Scattered data would die with their worker."""
        if id(value) not in self._sent:
            packed, key = pickle.dumps(value), f"jgcviz-shared-{uuid.uuid4().hex}"
            self._sent[id(value)] = value, self._client.submit(pickle.loads, packed, key=key)
        return self._sent[id(value)][1]

    def _result(self, future: Any) -> Any:
        while True:
            try:
                return future.result(timeout=2)
            except TimeoutError:
                if future.status == "error":
                    future.result()  # the timeout may be the task's own
                self._wait_for_threads(RESTART_SECONDS)

    def _wait_for_threads(self, seconds: float) -> int:
        deadline = time.monotonic() + seconds
        while True:
            if self._client.status != "running":
                raise ConnectionError
            if threads := sum(self._client.nthreads().values()):
                return int(threads)
            if time.monotonic() > deadline:
                raise InputError(
                    f"The scheduler at {self._address} has no workers. "
                    f"Start some with: dask worker {self._address}"
                )
            time.sleep(0.2)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except self._killed_worker as error:
            raise JgcvizError(
                "Several workers died on the same task. They may need more memory."
            ) from error
        except (OSError, CancelledError) as error:
            raise JgcvizError(f"The scheduler at {self._address} was lost.") from error
