"""Builds one tenant of many real packages, and times its updates, a cluster and an export.

python tests/bench/members.py
"""

import argparse
import shutil
from statistics import median

from corpora import GRAPHY, Work, add_work_option
from measure import cost, megabytes, show

import graphy

MEMBERS = """
    anyio-4.11.0 attrs-25.3.0 blinker-1.9.0 cachetools-5.5.2 click-8.2.1 fastapi-0.118.0
    filelock-3.19.1 flask-3.1.2 gunicorn-23.0.0 h11-0.16.0 h2-4.3.0 hpack-4.1.0 httpcore-1.0.9
    httpx-0.28.1 hyperframe-6.1.0 idna-3.10 iniconfig-2.1.0 itsdangerous-2.2.0 jinja2-3.1.6
    packaging-25.0 platformdirs-4.4.0 pluggy-1.6.0 pydantic-2.12.0 pytest-8.4.1 requests-2.32.5
    rich-14.1.0 sniffio-1.3.1 starlette-0.48.0 tenacity-9.1.2 tomlkit-0.13.3 urllib3-2.5.0
    uvicorn-0.37.0 werkzeug-3.1.3 wsproto-1.2.0
""".split()  # noqa: SIM905
RING = (
    "annotated-types==0.7.0",
    "certifi==2025.10.5",
    "markupsafe==3.0.3",
    "pydantic-core==2.41.1",
)
EDITED, SEED = "httpcore/httpcore/_utils.py", "httpcore.ConnectionPool.handle_request"


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add_work_option(parser)
    work = Work(parser.parse_args().work)
    root, export = work.folder / "copies/members", work.folder / "copies/members-export"
    for folder in (root, export):
        shutil.rmtree(folder, ignore_errors=True)
    for member in MEMBERS:
        work.copy(work.source(member), f"members/{member.rpartition('-')[0]}")
    site_packages = work.site_packages("members", RING)
    (root / "graphy.toml").write_text(
        f'repos = ["*"]\nsite-packages = ["{site_packages.as_posix()}"]\n'
    )

    def timed(*arguments):
        return cost(GRAPHY, *arguments, cwd=root, env=work.env, with_memory=True)

    def cold(*arguments):
        for folder in (root / ".graphy", work.cache):
            shutil.rmtree(folder, ignore_errors=True)
        return timed("eat", *arguments), {path.name for path in (root / ".graphy/shards").iterdir()}

    def edited(text):
        with (root / EDITED).open("a") as file:
            file.write(text)
        return timed("eat")

    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        remote, remote_shards = cold("--cluster", cluster.scheduler_address)
    local, local_shards = cold()
    disk = megabytes(root / ".graphy")
    rows = {
        "cold build": [local],
        "cold build on two Dask workers (memory is the client's)": [remote],
        "first export": [timed("estate", "--export", export)],
        "update, nothing changed": [timed("eat") for _ in range(3)],
        "update, one function added": [edited(f"\n\ndef added_{n}(): ...\n") for n in range(3)],
        "update, one import added": [
            edited(f"\nimport {name}\n") for name in ("wave", "shelve", "sched")
        ],
        "second export": [timed("estate", "--export", export)],
        "first-time blast": [timed("blast", SEED, "--depth", depth) for depth in (50, 51, 52)],
    }
    show(
        ["work", "time", "peak memory"],
        [
            [
                title,
                f"{median(run.seconds for run in runs):.3g} s",
                f"{max(run.megabytes for run in runs):,.0f} MB",
            ]
            for title, runs in rows.items()
        ],
    )
    estate = graphy.open(root)
    (counts,) = estate.sql("""
        SELECT (SELECT count(DISTINCT repo) FROM files) AS members,
               (SELECT count(*) FROM files WHERE origin = 'own') AS files,
               (SELECT sum(end_line) FROM nodes WHERE kind = 'module' AND origin = 'own') AS lines,
               (SELECT count(*) FROM nodes) AS nodes, (SELECT count(*) FROM adj) AS edges,
               (SELECT count(*) FROM adj a JOIN nodes n ON a.dst = n.id WHERE a.repo <> n.repo)
                   AS "between members"
    """).rows  # fmt: skip
    print("\n" + ", ".join(f"{count:,} {name}" for name, count in counts.items()))
    print(f".graphy {disk:.0f} MB, export {megabytes(export):.0f} MB")
    print(
        f"the cluster's shards are {'the same' if remote_shards == local_shards else 'DIFFERENT'}"
    )
    blast = estate.blast(SEED, limit=0)
    print(
        f"{SEED} has {blast.total:,} dependents in "
        f"{len({row['file'].partition('/')[0] for row in blast.rows})} members"
    )


if __name__ == "__main__":
    main()
