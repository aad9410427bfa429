"""A plugin's framework gets tests, a runner and dead code by the same means as ours."""

import json
import sys

import pytest

from support import execute, write_files

PLUGIN = {
    "quiz-1.dist-info/entry_points.txt": "[graphy.frameworks]\nquiz = quiz_plugin:FRAMEWORK\n",
    "quiz_plugin.py": """\
        from graphy_resolvers.plugins.behaviour import Callbacks, Testing
        from graphy_resolvers.plugins.framework import Framework
        from graphy_resolvers.plugins.lazy import Lazy
        from graphy_resolvers.plugins.names import Names

        FRAMEWORK = Framework(
            name="quiz",
            language="python",
            packages=("quiz",),
            testing=Testing(decorators=Names("quiz.question")),
            callbacks=Callbacks(entry_points=Names("grade")),
            runner=Lazy("quiz_runner:RUNNER"),
        )
        """,
    "quiz_runner.py": """\
        from graphy_resolvers.plugins.runner import Runner, Test

        class Quiz(Runner):
            name = "quiz"

            def tests(self, conventions):
                code, is_mark = conventions.code, conventions.testing.decorators.may_hold
                for node in conventions.nodes:
                    if any(map(is_mark, code.decorators_of(node.id))):
                        yield Test(node.dotted, self, node, code.modules[node.file])

            def arguments(self, names):
                return ["--only", *names]

        RUNNER = Quiz()
        """,
}
FILES = {
    "tax.py": "def rate(): ...\ndef grade(): ...\ndef idle(): ...\n",
    "exam.py": """\
        import tax
        from quiz import question as q
        @q
        def about_rates(): tax.rate()
        @q
        def about_nothing(): ...
        """,
}


@pytest.fixture
def graphy_with(project, tmp_path):
    """Runs the command in an environment that also holds these files."""
    repo, packages = project(FILES), tmp_path / "plugin-packages"
    start = (
        f"import sys; sys.path.append({str(packages)!r}); from graphy.cli.main import main; main()"
    )

    def run(*arguments):
        return execute(sys.executable, "-P", "-c", start, *arguments, cwd=repo.root).stdout

    def prepared(plugin):
        write_files(packages, plugin)
        run("eat", ".", "--ring", "none")
        return run

    return prepared


def test_a_framework_brings_its_runner_and_its_entry_points(graphy_with):
    graphy = graphy_with(PLUGIN)
    assert graphy("blast", "rate", "--format", "args").split() == ["--only", "exam.about_rates"]
    dead = json.loads(graphy("health", "dead_code", "--json"))["rows"]
    assert [row["subject"] for row in dead] == ["tax.idle"]


@pytest.mark.parametrize(
    "runner",
    [
        "raise ValueError('no marks')\n",
        PLUGIN["quiz_runner.py"].replace(
            "for node in conventions.nodes", "for node in int('no marks')"
        ),
    ],
    ids=["on loading", "on use"],
)
def test_a_runner_that_fails_is_named_as_a_blind_spot(graphy_with, runner):
    graphy = graphy_with(PLUGIN | {"quiz_runner.py": runner})
    spots = json.loads(graphy("blast", "rate", "--tests", "--json"))["blind_spots"]
    (example,) = (spot["example"] for spot in spots if spot["reason"] == "failed-plugin")
    assert "the plugin quiz" in example and "no marks" in example
