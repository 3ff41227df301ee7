import multiprocessing
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

from threadpoolctl import ThreadpoolController, threadpool_info, threadpool_limits

from jgcviz import blas
from jgcviz.blas import one_blas_thread


def threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def threads_while_and_after_two_overlap():
    entered, leave = threading.Event(), threading.Event()

    @one_blas_thread()
    def hold():
        entered.set()
        leave.wait()

    with ThreadPoolExecutor(1) as passing:
        passing.submit(threadpool_limits, 2, "blas")
    other = threading.Thread(target=hold)
    with one_blas_thread():
        other.start()
        entered.wait()
    during = threads()
    leave.set()
    other.join()
    return during, threads()


def test_the_limit_lasts_until_its_last_holder_is_done():
    # In its own process, since this one's limit is held for all the tests.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(threads_while_and_after_two_overlap).result() == ({1}, {2})


class OpenMPBuild(threading.local):
    """Each thread has a limit of its own."""

    user_api, prefix, filepath, num_threads = "blas", "libopenblas", "libopenblas.so", 4

    def info(self, **_):
        return {key: getattr(self, key) for key in ("user_api", "filepath", "num_threads")}

    def set_num_threads(self, count):
        self.num_threads = count


def test_a_limit_that_is_per_thread_is_set_and_lifted_in_each(monkeypatch):
    pools, build = ThreadpoolController(), OpenMPBuild()
    pools.lib_controllers = [build]
    monkeypatch.setattr(blas, "_pools", lambda: pools)
    limited = one_blas_thread()(lambda: build.num_threads)
    with ThreadPoolExecutor(1) as other:
        with one_blas_thread():
            assert (limited(), build.num_threads) == (1, 1)
            assert other.submit(limited).result() == 1
            assert other.submit(lambda: build.num_threads).result() == 4
        assert build.num_threads == 4
