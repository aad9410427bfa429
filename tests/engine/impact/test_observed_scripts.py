"""`observe`, with the set-up files of `examples/observe` under the real Vitest and Jest."""

import json

import pytest

from runners import JEST, VITEST, Runner, run
from support import CHECKOUT

RECORDS = "node_modules/.cache/graphy"
ISOLATED = Runner(
    "js", ("env", "GRAPHY_OBSERVE=1", "vitest", "run", "--pool=threads", "--maxWorkers=1")
)
SHOP = """\
class Cart {
  constructor() { this.items = 1; }
  get size() { return this.items + 2; }
  async total() { return 3; }
}
function pick(name) { return { small, large }[name](); }
function small() { return 4; }
function large() { return 5; }
function start() { return 6; }
function tidy() { return 7; }
function early() { return 8; }
const LIMIT = start();
const twice = [].map.bind([9], function inner(n) { return n; });
"""
NAMES = "Cart, pick, tidy, early, LIMIT, twice"
TESTS = {
    "cart": "test('a', async () => { await new Cart().total(); });",
    "small": "test('a', () => { pick('small'); });",
    "large": "test('a', () => { pick('large'); });\nafterAll(() => { tidy(); });",
    "thread": "test('a', () => { if (!LIMIT) new Worker('./shop.js'); pick('small'); });",
}
ALL = set(TESTS)
# An edit of the shop, and the tests that must then be chosen. The one with a thread has no record.
EDITS = [
    ("return 3", {"cart"}),
    ("items = 1", {"cart"}),
    ("return 4", {"small", "thread"}),
    ("return 5", {"large", "thread"}),
    ("return 7", {"large"}),
    ("+ 2", set()),
    ("return 6", ALL),
    ("start();", ALL),
    ("return 8", ALL),
]


def of_vitest():
    config = "export default {test: {globals: true, setupFiles: ['./first.js', './graphy.vitest.js'], sequence: {setupFiles: 'list'}}};\n"
    return {
        "package.json": '{"type": "module", "devDependencies": {"vitest": "*"}}',
        "vitest.config.js": config,
        "graphy.vitest.js": (CHECKOUT / "examples/observe/graphy.vitest.js").read_text(),
        "first.js": "import { early } from './early.js';\nearly();\n",
        "early.js": "export function early() { return 8; }\n",
        "shop.js": SHOP.replace(
            "function early() { return 8; }", "import { early } from './early.js';"
        )
        + f"export {{ {NAMES} }};\n",
        **{
            f"{n}.test.js": f"import {{ {NAMES} }} from './shop.js';\n{t}\n"
            for n, t in TESTS.items()
        },
    }


def of_jest():
    manifest = {"devDependencies": {"jest": "*"}, "jest": {"setupFiles": ["./first.js"]}}
    return {
        "package.json": json.dumps(manifest),
        "graphy.jest.cjs": (CHECKOUT / "examples/observe/graphy.jest.cjs").read_text(),
        "first.js": "require('./early.js').early();\n",
        "early.js": "exports.early = function early() { return 8; };\n",
        "shop.js": SHOP.replace(
            "function early() { return 8; }", "const { early } = require('./early.js');"
        )
        + f"module.exports = {{ {NAMES} }};\n",
        **{
            f"{n}.test.js": f"const {{ {NAMES} }} = require('./shop.js');\n{t}\n"
            for n, t in TESTS.items()
        },
    }


def recorded(project, files, runner, arguments=""):
    repo = project(files | {".gitignore": "node_modules\n"})
    repo.commit()
    repo.eat(ring="none")
    ran = run(runner, repo, arguments)
    assert not ran.has_failed, ran.output
    return repo


@pytest.mark.parametrize("tool", ["vitest", "jest"])
def test_only_the_files_that_ran_a_change_are_chosen(project, tool):
    if tool == "vitest":
        VITEST.require()
        repo = recorded(project, of_vitest(), ISOLATED)
    else:
        JEST.require()
        repo = recorded(project, of_jest(), JEST, "--testRunner=./graphy.jest.cjs")
    assert repo.run("observe", RECORDS).stdout.startswith("Observed 3 of 4 tests")
    for old, expected in EDITS:
        file = "early.js" if old == "return 8" else "shop.js"
        before = (repo.root / file).read_text()
        repo.write(
            file, before.replace(old, old.replace(";", " + 1;") if ";" in old else f"{old} + 1")
        )
        chosen = {row["test"].partition(".")[0] for row in repo.open().tests(diff="HEAD").rows}
        assert expected <= chosen <= expected | {"thread"}, old
        repo.write(file, before)


def test_files_that_shared_their_modules_are_refused(project):
    VITEST.require()
    repo = recorded(project, of_vitest(), ISOLATED, "--no-isolate")
    done = repo.run("observe", RECORDS)
    assert (done.returncode, "test files shared their modules" in done.stderr) == (2, True)


@pytest.mark.parametrize(
    ("changed", "said"),
    [
        ({"isWhole": False}, "has no whole run of a test file"),
        ({"test": "/elsewhere/other.test.js"}, "has no whole run of a test file"),
        ({"format": 2}, "it has format 2"),
        ({"scripts": 7}, "it is no record of a test file's run"),
    ],
)
def test_a_record_that_cannot_be_used_is_named(project, changed, said):
    repo = project(of_jest())
    repo.eat(ring="none")
    record = {"format": 1, "test": str(repo.root / "cart.test.js"), "started": 0, "scripts": []}
    repo.write(
        f"{RECORDS}/a.json", json.dumps(record | {"isIsolated": True, "isWhole": True} | changed)
    )
    done = repo.run("observe", RECORDS)
    assert (done.returncode, said in done.stderr) == (2, True), done.stderr


def test_a_module_that_a_plugin_makes_up_is_no_file(project):
    repo = project(of_jest())
    repo.eat(ring="none")
    whole = [{"functionName": "", "ranges": [{"startOffset": 0, "count": 1}]}]
    test = repo.root / "cart.test.js"
    scripts = [{"url": url, "functions": whole} for url in (test.as_uri(), "\0plugin-vue:helper")]
    record = {"format": 1, "test": str(test), "started": 0, "scripts": scripts}
    repo.write(f"{RECORDS}/a.json", json.dumps(record | {"isIsolated": True, "isWhole": True}))
    assert repo.run("observe", RECORDS).stdout.startswith("Observed 1 of 4 tests")
