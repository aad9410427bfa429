"""Embeddings, with the real model."""

import os
import sys

import pytest

from graphy.features.explore.semantic import DEFAULT_MODEL
from support import execute

FILES = {
    "a.py": "def delete_customer(key):\n    row = key\n    return row\n"
    "def draw_circle(size):\n    r = size\n    return r\n"
}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    pytest.importorskip("onnxruntime")  # it has no wheels for the newest Python
    from huggingface_hub import hf_hub_download

    folder = tmp_path_factory.mktemp("model")
    try:
        for path in ("onnx/model.onnx", "tokenizer.json"):
            hf_hub_download(DEFAULT_MODEL, path, local_dir=folder, cache_dir=folder / "cache")
    except Exception as error:
        pytest.skip(f"the model hub cannot be reached: {error}")
    return folder


def test_meaning_finds_what_shares_no_word_and_is_cached(project, model, monkeypatch):
    monkeypatch.setenv("GRAPHY_MODEL", str(model))
    repo = project(FILES)
    repo.eat()
    assert repo.run("explore", "remove a client").returncode == 1
    first = repo.json("explore", "remove a client", "--semantic")
    assert first["rows"][0]["name"] == "delete_customer"
    assert repo.json("cache")["rows"][0]["entries"] == 3
    assert repo.json("explore", "remove a client", "--semantic") == first


def test_a_folder_without_a_model_is_named(project, monkeypatch, tmp_path):
    pytest.importorskip("onnxruntime")
    monkeypatch.setenv("GRAPHY_MODEL", str(tmp_path))
    repo = project(FILES)
    repo.eat()
    assert repo.json("explore", "client", "--semantic")["error"]["code"] == "no-model"


def test_without_the_extra_nothing_is_downloaded_and_the_flag_says_what_to_install(project):
    script = """if True:
        import sys
        sys.modules["onnxruntime"] = None
        sys.addaudithook(lambda event, _: event in ("socket.connect", "socket.getaddrinfo") and print(event))
        import graphy
        graphy.eat(jobs=1)
        print(graphy.open().explore("circle").rows[0]["name"])
        graphy.open().explore("circle", semantic=True)
    """
    done = execute(sys.executable, "-P", "-c", script, cwd=project(FILES).root, env=os.environ)
    assert done.stdout == "draw_circle\n" and "[semantic]" in done.stderr
