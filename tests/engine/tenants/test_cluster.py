"""Builds on a real Dask cluster, on loopback."""

import os
import socket
import subprocess
import sys
from contextlib import contextmanager

import psutil
import pytest
from distributed import Client, LocalCluster

import graphy
import samples
from graphy.build import cluster as on_dask
from graphy.build import work
from support import TIMEOUT, make_environment


def shards(repo):
    return {path.name: path.read_bytes() for path in (repo.root / ".graphy/shards").iterdir()}


@contextmanager
def worker(scheduler, folder):
    """With no nanny, which would spend seconds on starting it again."""
    command = [
        sys.executable,
        "-m",
        "distributed.cli.dask_worker",
        scheduler,
        "--no-nanny",
        "--nthreads=1",
    ]
    command += [
        "--host=127.0.0.1",
        "--no-dashboard",
        "--dashboard-address=127.0.0.1:0",
        f"--local-directory={folder}",
    ]
    with subprocess.Popen(
        command, cwd=folder, stdin=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        try:
            yield
        finally:
            process.kill()


def test_a_cluster_gives_the_bytes_of_a_local_build_though_a_worker_dies(
    project, tmp_path, monkeypatch
):
    def forbid_reading(folder):
        """Makes a worker fail if it opens anything of the client's."""

        def audit(event, arguments):
            if event == "open" and str(arguments[0]).startswith(folder):
                raise PermissionError(arguments[0])

        sys.addaudithook(audit)

    monkeypatch.setenv("GRAPHY_CACHE_MB", "0")
    monkeypatch.setattr(work, "_BATCH_BYTES", 300)  # so that small files make several batches
    files = samples.SHOP | {
        f"more/m{n}.py": f"from shop import *\ndef f{n}(): ...\n" for n in range(8)
    }
    files |= {
        "web/a.ts": "export const a = () => b();",
        "web/b.d.ts": "declare function b(): void;",
    }
    site_packages = make_environment(tmp_path / "client/env", samples.INSTALLED)
    local, calm, troubled = (
        project(files, f"client/{name}/shop") for name in ("local", "calm", "troubled")
    )
    local.eat(site_packages=site_packages, jobs=1)
    options = {"host": "127.0.0.1", "dashboard_address": None, "scheduler_port": 0}
    with (
        LocalCluster(n_workers=0, **options) as cluster,
        Client(cluster) as client,
        worker(cluster.scheduler_address, tmp_path),
        worker(cluster.scheduler_address, tmp_path),
    ):
        client.wait_for_workers(2, timeout=TIMEOUT)
        client.run(forbid_reading, str(tmp_path / "client"))
        calm.eat(site_packages=site_packages, cluster=cluster.scheduler_address)
        assert shards(calm) == shards(local)
        victims = list(client.run(os.getpid).values())[:1]

        def kill_midway(stage, done, total):
            if stage == "binding" and victims:
                assert done < total
                psutil.Process(victims.pop()).kill()

        troubled.eat(
            site_packages=site_packages, cluster=cluster.scheduler_address, progress=kill_midway
        )
        assert not victims
        assert shards(troubled) == shards(local)
        calm.write("late.py", "def late(): ...")
        with pytest.raises(graphy.GraphyError, match="stopped answering"):
            calm.eat(cluster=cluster.scheduler_address, progress=lambda *_: cluster.close())
        assert shards(calm) == shards(local)


def test_a_cluster_without_workers_is_an_error(project, monkeypatch):
    monkeypatch.setattr(on_dask, "_WORKERLESS_SECONDS", 0)
    with (
        LocalCluster(
            n_workers=0, host="127.0.0.1", dashboard_address=None, scheduler_port=0
        ) as cluster,
        pytest.raises(graphy.GraphyError, match="has no workers"),
    ):
        project({"a.py": "def f(): ..."}).eat(cluster=cluster.scheduler_address)


def test_an_unreachable_scheduler_is_an_error_and_nothing_is_lost(project, monkeypatch):
    monkeypatch.setattr(on_dask, "_CONNECT_SECONDS", on_dask._CONNECT_SECONDS / 25)
    repo = project({"a.py": "def f(): ..."})
    generation = repo.eat().generation
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with pytest.raises(graphy.GraphyError, match="no Dask scheduler answers"):
            repo.eat(cluster=f"tcp://127.0.0.1:{unanswered.getsockname()[1]}")
    for address in ("foo://127.0.0.1:1", "tcp://127.0.0.1:x", "127.0.0.1:99999", "127.0.0.1"):
        with pytest.raises(graphy.GraphyError, match="such as tcp://HOST:8786"):
            repo.eat(cluster=address)
    assert repo.open().hunt("f").generation == generation
