"""The commands against a real scheduler and two workers, all on loopback."""

import json
import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import pytest
from click.testing import CliRunner
from distributed import Client, WorkerPlugin
from samples import blobs

from jgcviz import Project
from jgcviz.cli import main
from jgcviz.core.model.cache import Cache
from jgcviz.core.prediction import cluster as cluster_module
from jgcviz.core.prediction import predictor

COMMANDS = {
    "predict": "predict work new.parquet --probabilities -o {}/out.csv",
    "study": "study known.csv --counts 2 --splits 1 --first-classes 2 -o {}",
}


def run(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def wait_for_text(path):
    deadline = time.monotonic() + 90
    while not (path.exists() and path.read_text()):
        assert time.monotonic() < deadline, f"nothing was written to {path.name}"
        time.sleep(0.05)
    return path.read_text()


class Cluster:
    """Its processes run in a folder of their own, where the commands' paths mean nothing."""

    def __init__(self, folder):
        self.folder, self.processes, self.workers = folder, [], {}

    def start(self, line):
        local = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
        command = [sys.executable, "-m", "dask", *f"{line} {local}".split()]
        settings = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=settings))
        return self.processes[-1]

    def connect(self):
        self.start("scheduler --port 0 --scheduler-file scheduler.json")
        self.address = json.loads(wait_for_text(self.folder / "scheduler.json"))["address"]
        self.client = Client(self.address, set_as_default=False)
        return self.client

    def fill(self):
        while len(self.workers) < 2:
            worker = self.start(f"worker {self.address} --nthreads 1 --no-nanny")
            self.workers[worker.pid] = worker
        self.client.wait_for_workers(2, timeout=90)

    def kill(self, pid):
        psutil.Process(pid).kill()
        self.workers.pop(pid).wait()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        with cluster.connect():
            yield cluster
    finally:
        for process in cluster.processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    views, truth = blobs()
    table = pd.DataFrame(views[1]).add_prefix("x")
    table.assign(label=[f"c{value}" for value in truth]).to_csv(folder / "known.csv", index=False)
    new = table.sample(8000, replace=True, random_state=0, ignore_index=True)
    (new + np.random.default_rng(0).normal(size=new.shape)).to_parquet(folder / "new.parquet")
    with Project.create(folder / "work", folder / "known.csv") as project:
        project.label({"0": "c0", "30": "c1"})
        project.wait()
    return folder


@pytest.fixture(autouse=True)
def beside_the_data(data, monkeypatch):
    monkeypatch.chdir(data)
    monkeypatch.setattr(predictor, "MOST_BLOCKS", 1)
    monkeypatch.setattr(predictor, "BLOCK_ROWS", 1024)


def refusal(address):
    result = run(f"predict work new.parquet -o refused.csv --scheduler {address}")
    assert result.exit_code == 2
    assert not Path("refused.csv").exists()
    return result.stderr


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert 'pip install ".[cluster]"' in refusal("unused")


def test_an_unreachable_scheduler_is_explained(monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        assert "No Dask scheduler answers" in refusal(f"127.0.0.1:{silent.getsockname()[1]}")


def test_a_scheduler_without_workers_is_explained(cluster, monkeypatch):
    monkeypatch.setattr(cluster_module, "WORKER_SECONDS", 0.3)
    for pid in list(cluster.workers):
        cluster.kill(pid)
    assert "has no workers" in refusal(cluster.address)


def test_workers_of_another_version_are_refused(cluster, monkeypatch):
    cluster.fill()
    here = os.getpid()
    monkeypatch.setattr(cluster_module, "version", lambda _: "2" if os.getpid() == here else "1")
    assert "A worker has jgcviz 1. Install jgcviz 2" in refusal(cluster.address)


def test_only_a_few_items_are_read_ahead(cluster):
    cluster.fill()
    items = iter(range(-20, 0))
    with cluster_module.mapper_on(cluster.address) as mapper:
        results = mapper(abs, items)
        assert next(results) == 20
        assert len(list(items)) == 15
        assert list(results) == [19, 18, 17, 16]


def stall_at(marker):
    class Stall(WorkerPlugin):
        """Stops the first worker that starts on real work, and names it in the marker."""

        def transition(self, key, start, finish, **_):
            if finish == "executing" and key.startswith("jgcviz-work"):
                try:
                    with marker.open("x") as file:
                        file.write(str(os.getpid()))
                except FileExistsError:
                    return
                time.sleep(90)

    return Stall()


@pytest.mark.parametrize("command", COMMANDS)
def test_the_result_is_the_local_one_even_if_a_worker_dies(command, cluster, tmp_path, monkeypatch):
    def tables(name, more=""):
        folder = Path(f"{command}-{name}")
        folder.mkdir()
        result = run(f"{COMMANDS[command].format(folder)} {more}")
        assert result.exit_code == 0, result.stderr
        return {path.name: path.read_bytes() for path in folder.glob("*.csv")}

    def all_but_trials(cache, *key, get=Cache.get):
        return None if key[0] == "study trial" else get(cache, *key)

    monkeypatch.setattr(Cache, "get", all_but_trials)
    cluster.fill()
    local = tables("local")
    assert local
    assert tables("whole", f"--scheduler {cluster.address}") == local
    cluster.client.register_plugin(stall_at(tmp_path / "stalled"), name="stall")
    with ThreadPoolExecutor(1) as thread:
        killing = thread.submit(lambda: cluster.kill(int(wait_for_text(tmp_path / "stalled"))))
        assert tables("bereft", f"--scheduler {cluster.address}") == local
        killing.result()
    assert len(cluster.client.nthreads()) == 1
