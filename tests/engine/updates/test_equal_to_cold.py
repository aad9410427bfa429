"""An update equals a cold build, and a cold build is the same wherever and however it runs."""

import os
import shutil
from random import Random

import pytest

from grammars import LANGUAGES
from grown_projects import GrownProject
from random_edits import Project
from support import Repo


def shards(repo):
    return {path.name: path.read_bytes() for path in (repo.root / ".graphy/shards").iterdir()}


def cold_copy(repo, folder):
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(repo.root, folder, ignore=shutil.ignore_patterns(".graphy"))
    return Repo(folder)


def walked(repo, random):
    estate = repo.open()
    ids = repo.column("SELECT id FROM nodes ORDER BY id")
    return [
        estate.blast(seed, limit=0).to_dict() | {"from_store": None}
        for seed in random.sample(ids, min(3, len(ids)))
    ]


def seeds(count):
    return range(int(os.environ.get("EDIT_SEQUENCES", count)))


@pytest.mark.parametrize("seed", seeds(4))
def test_random_edits_give_the_shards_and_walks_of_a_cold_build(
    project, active_site_packages, tmp_path, monkeypatch, seed
):
    random, repo = Random(seed), project()
    edit_and_compare(
        Project(random, repo, active_site_packages), repo, random, tmp_path, monkeypatch
    )


@pytest.mark.parametrize("seed", seeds(2))
@pytest.mark.parametrize("language", LANGUAGES)
def test_random_edits_equal_a_cold_build_in_the_other_languages(
    project, tmp_path, monkeypatch, language, seed
):
    random, repo = Random(seed), project()
    model = GrownProject(random, repo, LANGUAGES[language])
    model.write()
    repo.eat()
    across_files = "SELECT count(*) FROM adj JOIN nodes ON id = dst WHERE adj.file <> nodes.file"
    assert repo.column(across_files)[0] > 10
    edit_and_compare(model, repo, random, tmp_path, monkeypatch)


def edit_and_compare(model, repo, random, tmp_path, monkeypatch):
    history = []
    for step in range(20):
        history.append([model.edit() for _ in range(random.choice((1, 1, 3)))])
        model.write()
        result = repo.eat()
        assert not [row for row in result.rows if row["status"] == "skipped"]
        cold = cold_copy(repo, tmp_path / "cold" / "repo")
        with monkeypatch.context() as patch:
            patch.setenv("GRAPHY_CACHE_MB", "0")
            cold.eat()
        if shards(repo) != shards(cold):
            assert repo.rows() == cold.rows(), history
            pytest.fail(f"the rows are equal, but not their bytes, after {history}")
        if step % 5 == 4:
            assert walked(repo, Random(step)) == walked(cold, Random(step)), history
    assert (
        repo.select(
            "SELECT src, dst FROM adj WHERE src NOT IN (SELECT id FROM nodes) OR dst NOT IN (SELECT id FROM nodes)"
        )
        == []
    )


def test_shards_are_the_same_bytes_whatever_the_workers_the_hash_seed_and_the_path(
    project, active_site_packages, tmp_path
):
    repo = project()
    Project(Random(1), repo, active_site_packages).write()
    built = []
    for jobs, hash_seed, folder in ((1, 1, "one"), (2, 2, "an other/plâce [2]"), (3, 3, "three")):
        copy = cold_copy(repo, tmp_path / folder)
        environment = os.environ | {"PYTHONHASHSEED": str(hash_seed), "GRAPHY_CACHE_MB": "0"}
        assert copy.run("eat", ".", "--jobs", jobs, env=environment).returncode == 0
        assert copy.select("SELECT count(*) > 100 FROM adj WHERE edge_type = 'calls'") == [(True,)]
        built.append(shards(copy))
    assert built[0] == built[1] == built[2]
