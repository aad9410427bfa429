"""Builds on a real Dask cluster, on loopback."""

import os
import socket

import psutil
import pytest
from distributed import Client, LocalCluster

import graphy
import samples
from support import make_environment


def shards(repo):
    return {path.name: path.read_bytes() for path in (repo.root / ".graphy/shards").iterdir()}


def test_a_cluster_gives_the_bytes_of_a_local_build_though_a_worker_dies(project, tmp_path, monkeypatch):
    def forbid_reading(folder):
        """Makes a worker fail if it opens anything of the client's."""
        import sys

        def audit(event, arguments):
            if event == "open" and str(arguments[0]).startswith(folder):
                raise PermissionError(arguments[0])

        sys.addaudithook(audit)

    monkeypatch.setenv("GRAPHY_CACHE_MB", "0")
    padding = "x = 'long enough for several batches, ' 'and quick to read'\n" * 1200
    files = samples.SHOP | {f"more/m{n}.py": f"from shop import *\ndef f{n}(): ...\n{padding}" for n in range(8)}
    files |= {"web/a.ts": "export const a = () => b();", "web/b.d.ts": "declare function b(): void;"}
    site_packages = make_environment(tmp_path / "client/env", samples.INSTALLED)
    local, calm, troubled = (project(files, f"client/{name}/shop") for name in ("local", "calm", "troubled"))
    local.eat(site_packages=site_packages, jobs=1)
    options = {"host": "127.0.0.1", "dashboard_address": None, "worker_dashboard_address": None, "scheduler_port": 0}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, local_directory=tmp_path / "dask", **options) as cluster,
        Client(cluster) as client,
    ):
        client.run(forbid_reading, str(tmp_path / "client"))
        calm.eat(site_packages=site_packages, cluster=cluster.scheduler_address)
        assert shards(calm) == shards(local)
        victims = list(client.run(os.getpid).values())[:1]

        def kill_midway(stage, done, total):
            if stage == "binding" and victims:
                assert done < total
                psutil.Process(victims.pop()).kill()

        troubled.eat(site_packages=site_packages, cluster=cluster.scheduler_address, progress=kill_midway)
        assert not victims
        assert shards(troubled) == shards(local)


def test_an_unreachable_scheduler_is_an_error_and_nothing_is_lost(project):
    repo = project({"a.py": "def f(): ..."})
    generation = repo.eat().generation
    with socket.socket() as unanswered:
        unanswered.bind(("127.0.0.1", 0))
        with pytest.raises(graphy.GraphyError, match="no Dask scheduler answers"):
            repo.eat(cluster=f"tcp://127.0.0.1:{unanswered.getsockname()[1]}")
    assert repo.open().hunt("f").generation == generation
