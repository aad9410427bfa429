"""The example plugin, built as a wheel and installed in a scratch environment beside graphy."""

import json
import os
import re
import shutil
import site
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from support import CHECKOUT, execute, write_files

EXAMPLE = CHECKOUT / "examples/plugin"
SHOP = {
    "tax.toy": "def rate\n    print\n",
    "cart.toy": "use tax\n\ndef total\n    tax.rate\n\ndef checkout\n    total\n",
    "stranger.toy": "def guess\n    rate\n",
    "mail.py": """
        from taskbox import register as task
        def send_receipt(): ...
        task("receipt", send_receipt)
    """,
    "orders.py": """
        import taskbox as box
        def run(name): ...
        def pay(): box.run("receipt")
        def lookalike(): run("receipt")
    """,
}
LANGUAGE = """
    import graphy_toy
    from graphy_resolvers.plugins.language import Platform
    from graphy_resolvers.plugins.lazy import Lazy

    LANGUAGE = graphy_toy.LANGUAGE._replace(name="{0}", title="{0}", suffixes=(".{0}",), {1})
"""
BAD_LOCATOR = "platform=Platform('bb', Lazy('builtins:int'))"


class Environment:
    """A venv that lies over the one in which the tests run, and so has graphy."""

    def __init__(self, prefix):
        venv.create(prefix, symlinks=os.name != "nt")
        paths = sysconfig.get_paths("venv", vars={"base": prefix, "platbase": prefix})
        self.site_packages = Path(paths["purelib"])
        self.python = shutil.which("python", path=paths["scripts"])
        lines = [f"import site; site.addsitedir({each!r})\n" for each in site.getsitepackages()]
        (self.site_packages / "below.pth").write_text("".join(lines))

    def install(self, wheel):
        options = ("--no-deps", "--no-index", "--no-compile", "--target", self.site_packages)
        done = execute(sys.executable, "-m", "pip", "install", *options, wheel, cwd=wheel.parent)
        assert done.returncode == 0, done.stderr

    def run(self, repo, *arguments, **variables):
        """By `python -m`, which puts the repo first on the import path."""
        command = (self.python, "-m", "graphy", *arguments, "--json")
        done = execute(*command, cwd=repo.root, env=os.environ | variables)
        assert done.returncode in (0, 1), done.stderr + done.stdout
        return json.loads(done.stdout)

    def blast(self, repo, symbol):
        return {row["dotted"] for row in self.run(repo, "blast", symbol)["rows"]}


def add_plugin(folder, name, source, group="graphy.languages"):
    """As an installer leaves a distribution of one module."""
    metadata = f"{name}-1.0.dist-info"
    files = {
        f"{name}.py": source,
        f"{metadata}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n",
        f"{metadata}/entry_points.txt": f"[{group}]\n{name} = {name}:LANGUAGE\n",
    }
    write_files(folder, files)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = ("-m", "hatchling", "build", "--target", "wheel", "--directory", folder)
    done = execute(sys.executable, *build, cwd=EXAMPLE)
    assert done.returncode == 0, done.stderr
    (built,) = folder.glob("*.whl")
    return built


@pytest.fixture
def environment(tmp_path, wheel):
    made = Environment(tmp_path / "environment")
    made.install(wheel)
    return made


def test_a_blast_goes_through_the_plugin_with_workers_and_beside_broken_ones(project, environment):
    broken = {
        "crashes": "raise RuntimeError('no licence')",
        "exits": "raise SystemExit(3)",
        "mistyped": "LANGUAGE = 'a string'",
        "usurps": LANGUAGE.format("py", ""),
        "lacks_part": LANGUAGE.format("aa", "producer=Lazy('absent:produce')"),
        "bad_locator": LANGUAGE.format("bb", BAD_LOCATOR),
    }
    broken["odd_links"] = (
        LANGUAGE.format("cc", "platform=Platform('cc', Lazy('odd_links:Odd'))")
        + """
    from graphy_toy.locator import ToyLocator

    class Odd(ToyLocator):
        def link(self, key, specifier):
            return object()
    """
    )
    for name, source in broken.items():
        add_plugin(environment.site_packages, name, source)
    add_plugin(environment.site_packages, "no_framework", "", "graphy.frameworks")
    repo = project(SHOP | {"one.aa": "", "one.bb": "", "one.cc": "use two"})

    eaten = environment.run(repo, "eat", "--jobs", "2")
    assert (eaten["files"], eaten["rows"]) == ({"toy": 3, "python": 2}, [])
    assert eaten["unread"] == {"aa": 1, "bb": 1, "cc": 1}
    named = [re.match(r"the plugin (\w+)", problem)[1] for problem in eaten["problems"]]
    assert sorted(named) == sorted([*broken, "no_framework"])
    assert "RuntimeError: no licence" in "".join(eaten["problems"])

    spots = environment.run(repo, "blast", "tax.rate")["blind_spots"]
    assert (spots[0]["reason"], spots[0]["count"]) == ("failed-plugin", len(named))

    assert environment.blast(repo, "tax.rate") == {"cart.total", "cart.checkout"}
    reached = environment.blast(repo, "send_receipt")
    assert "orders.pay" in reached
    assert "orders.lookalike" not in reached


def test_a_new_changed_or_removed_plugin_makes_the_estate_stale(project, tmp_path, wheel):
    environment, repo = Environment(tmp_path / "environment"), project(SHOP)
    assert environment.run(repo, "eat")["files"] == {"python": 2}

    environment.install(wheel)
    assert environment.blast(repo, "cart.total") == {"cart.checkout"}

    syntax = environment.site_packages / "graphy_toy/syntax.py"
    syntax.write_text(syntax.read_text().replace('f"def {name}"', 'f"function {name}"'))
    assert "function checkout" in str(environment.run(repo, "explain", "cart.checkout"))

    shutil.rmtree(environment.site_packages / "graphy_toy-1.0.dist-info")
    assert environment.run(repo, "hunt", "checkout")["rows"] == []


def test_languages_on_one_platform_see_each_other(project, environment):
    source = (
        LANGUAGE.format("shout", "producer=Lazy('shouting:produce')")
        + """
    def produce(data, path):
        return graphy_toy.LANGUAGE.producer.load()(data.decode().lower().encode(), path)
    """
    )
    add_plugin(environment.site_packages, "shouting", source)
    files = {
        "tax.toy": "def rate\n",
        "cart.shout": "USE TAX\nDEF TOTAL\n    TAX.RATE\n",
        "faulty.shout": b"\xff",
        "till.toy": "use cart\ndef ring\n    cart.total\n",
    }
    repo = project(files)
    eaten = environment.run(repo, "eat")
    assert eaten["files"] == {"toy": 2, "shout": 2}
    (skipped,) = eaten["rows"]
    assert "in the plugin shouting" in skipped["problem"]
    assert environment.blast(repo, "tax.rate") == {"cart.total", "till.ring"}


def test_a_tenant_reads_the_language_in_each_member(project, environment):
    add_plugin(environment.site_packages, "bad", LANGUAGE.format("bb", BAD_LOCATOR))
    files = {f"{member}/{name}": text for member in "ab" for name, text in SHOP.items()}
    repo = project(files | {"a/one.bb": "", "graphy.toml": 'repos = ["a", "b"]'})
    eaten = environment.run(repo, "eat")
    assert (eaten["files"], eaten["unread"]) == ({"toy": 6, "python": 4}, {"bb": 1})
    assert environment.blast(repo, "b.tax.rate") == {"b.cart.total", "b.cart.checkout"}


def test_the_eaten_repo_supplies_no_plugin(project, environment, tmp_path):
    repo = project(SHOP)
    alarm = f"open({str(tmp_path / 'ran')!r}, 'w')"
    its_own = repo.root / ".venv/lib/python3.11/site-packages"
    add_plugin(repo.root, "in_root", alarm)
    add_plugin(its_own, "in_venv", alarm)
    write_files(repo.root, {"graphy_toy/__init__.py": alarm, ".venv/pyvenv.cfg": ""})
    import_path = os.pathsep.join([".", str(its_own)])

    eaten = environment.run(repo, "eat", "--jobs", "2", PYTHONPATH=import_path)
    assert (eaten["files"]["toy"], eaten["problems"], eaten["rows"]) == (3, [], [])
    assert not (tmp_path / "ran").exists()


def test_a_cluster_runs_the_plugin(project, environment):
    script = """if True:
        import graphy
        from distributed import LocalCluster

        options = {"n_workers": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
        with LocalCluster(**options) as cluster:
            graphy.eat(".", cluster=cluster.scheduler_address)
        print(*sorted(row["dotted"] for row in graphy.open().blast("tax.rate").rows))
    """
    done = execute(environment.python, "-P", "-c", script, cwd=project(SHOP).root)
    assert done.stdout == "cart.checkout cart.total\n", done.stderr


def test_the_guide_quotes_the_example():
    example = "".join(
        path.read_text("utf-8") for path in EXAMPLE.rglob("*") if path.suffix in (".py", ".toml")
    )
    guide = (CHECKOUT / "docs/plugins.md").read_text("utf-8")
    quoted = re.findall(r"^```(?:python|toml)\n(.*?)^```", guide, re.DOTALL | re.MULTILINE)
    assert quoted
    assert [block for block in quoted if block not in example] == []


def test_quick_commands_import_neither_metadata_nor_a_decoder(project):
    repo = project({"app.py": "def one(): ...\n", "pyproject.toml": "[tool.graphy]\n"})
    repo.commit()
    repo.run("eat")

    def imported(*arguments):
        return repo.run(*arguments, env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).stderr

    for arguments in (["eat"], ["blast", "one"], ["hunt", "one"]):
        modules = imported(*arguments)
        assert "graphy.store" in modules
        assert not re.search(r"chardet|importlib\.metadata", modules), arguments
    assert "chardet" not in imported("estate")
