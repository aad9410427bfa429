"""Where imports lead in TypeScript and JavaScript, and what files are called."""

import json

import pytest

F = "export function f() {}\n"


def manifest(name, **fields):
    return json.dumps({"name": name, **fields})


def calling(specifier):
    return f'import {{ f }} from "{specifier}";\nf();\n'


def reached(repo, file):
    """The file that the call in this one reaches, or the reason of its label."""
    repo.eat()
    where = f"a.file = '{file}' AND a.edge_type = 'calls' AND a.origin = 'own'"
    found = repo.column(f"SELECT n.file FROM adj a JOIN nodes n ON n.id = a.dst WHERE {where}")
    (answer,) = found or repo.column(f"SELECT reason FROM labels a WHERE {where}")
    return answer


def functions(repo):
    repo.eat()
    return dict(repo.select("SELECT file, id FROM nodes WHERE kind = 'func'"))


@pytest.mark.parametrize(
    ("specifier", "files", "expected"),
    [
        ("./x", ["x.ts", "x.js", "x/index.ts"], "x.ts"),
        ("./x/", ["x.ts", "x/index.ts"], "x/index.ts"),
        ("./x.js", ["x.tsx"], "x.tsx"),
        ("./x.mjs", ["x.mts", "x.ts"], "x.mts"),
        ("./x.cjs", ["x.cjs", "x.ts"], "x.cjs"),
        ("./x.ts", ["x.ts"], "x.ts"),
        ("./x.service", ["x.service.ts", "x.ts"], "x.service.ts"),
        ("./X", ["x.ts"], "no-such-module"),
        ("x", ["x.ts"], "not-installed"),
        ("fs", ["fs.ts"], "stdlib"),
        ("node:test", [], "stdlib"),
        ("./x.module.css", [], "asset"),
    ],
)
def test_a_specifier(project, specifier, files, expected):
    assert (
        reached(project({"app.ts": calling(specifier), **dict.fromkeys(files, F)}), "app.ts")
        == expected
    )


def test_the_nearest_config_wins(project):
    def config(folder):
        return json.dumps({"compilerOptions": {"paths": {"@/*": [f"./{folder}/*"]}}})

    repo = project({"tsconfig.json": config("outer"), "outer/x.ts": F, "a.ts": calling("@/x")})
    repo.write("web/tsconfig.json", config("inner"))
    repo.write("web/inner/x.ts", F)
    repo.write("web/a.ts", calling("@/x"))
    assert (reached(repo, "a.ts"), reached(repo, "web/a.ts")) == ("outer/x.ts", "web/inner/x.ts")


@pytest.mark.parametrize(
    "configs",
    [
        {
            "tsconfig.json": (
                '{"compilerOptions": {"paths": {"*": ["no/*"], "lib/*": ["absent/*", "src/*"]}}}'
            )
        },
        {
            "tsconfig.json": '{"files": [], "references": [{"path": "./tsconfig.app.json"}]}',
            "tsconfig.app.json": '{"compilerOptions": {"paths": {"lib/*": ["./src/*"]}}}',
        },
        {
            "tsconfig.json": '{"extends": ["./tsconfig.json", "./config/base"]}',
            "config/base.json": (
                '{"compilerOptions": {"paths": {"lib/*": ["../src/*"] /* a // b */,}}}'
            ),
        },
        {
            "tsconfig.json": '{"extends": "shared/tsconfig.json"}',
            "node_modules/shared/tsconfig.json": (
                '{"compilerOptions": {"paths": {"lib/*": ["${configDir}/src/*"]}}}'
            ),
        },
    ],
    ids=["longest pattern", "references", "extends", "extends a package"],
)
def test_path_aliases(project, configs):
    assert (
        reached(
            project({**configs, "src/x.ts": F, "no/lib/x.ts": F, "a.ts": calling("lib/x")}), "a.ts"
        )
        == "src/x.ts"
    )


def test_a_broken_config_is_named_with_its_line_and_the_build_goes_on(project):
    repo = project(
        {"tsconfig.json": '{\n  // fine\n  "a": oops\n}', "x.ts": F, "a.ts": calling("./x")}
    )
    assert repo.eat().problems == ["tsconfig.json cannot be parsed: error at line 3"]
    assert reached(repo, "a.ts") == "x.ts"


@pytest.mark.parametrize(
    "text", ["[]", '{"name": 1, "exports": 2, "workspaces": 3, "dependencies": [], "imports": 4}']
)
def test_manifests_of_the_wrong_shape(project, text):
    config = (
        '{"extends": 1, "references": [2], "compilerOptions": {"paths": {"a": 3}, "baseUrl": 4}}'
    )
    repo = project({"package.json": text, "tsconfig.json": config, "a.ts": calling("#a")})
    assert reached(repo, "a.ts") == "no-such-module"


def test_private_imports_and_self_reference_with_a_custom_condition(project):
    exports = {"./sub": {"source": "./code/sub.ts", "default": "./gone.js"}}
    repo = project(
        {
            "package.json": manifest("me", imports={"#own/*": "./code/*.js"}, exports=exports),
            "tsconfig.json": '{"compilerOptions": {"customConditions": ["source"]}}',
            "code/sub.ts": F,
            "a.ts": calling("#own/sub"),
            "b.ts": calling("me/sub"),
        }
    )
    assert reached(repo, "a.ts") == reached(repo, "b.ts") == "code/sub.ts"


SIBLING = {
    "libs/ui/package.json": manifest("@co/ui", exports={".": {"types": "./dist/index.d.ts"}}),
    "libs/ui/src/index.ts": F,
    "app/package.json": manifest("app"),
    "app/a.ts": calling("@co/ui"),
}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"package.json": manifest("root", workspaces=["libs/*"])}, "libs/ui/src/index.ts"),
        (
            {"package.json": manifest("root", workspaces={"packages": ["libs/**"]})},
            "libs/ui/src/index.ts",
        ),
        (
            {"pnpm-workspace.yaml": "packages:\n  # all\n  - app\n\n  - 'libs/*'\nother: 1\n"},
            "libs/ui/src/index.ts",
        ),
        (
            {"app/package.json": manifest("app", dependencies={"@co/ui": "file:../libs/ui"})},
            "libs/ui/src/index.ts",
        ),
        ({"package.json": manifest("root", workspaces=["libs/*", "!libs/ui"])}, "not-installed"),
        ({}, "not-installed"),
    ],
    ids=["npm", "yarn", "pnpm", "file", "left out", "only a namesake"],
)
def test_a_sibling_binds_to_its_source(project, files, expected):
    assert reached(project(SIBLING | files), "app/a.ts") == expected


ALIAS_BOMB = "k0: &k0 [x]\n" + "".join(f"k{n + 1}: &k{n + 1} [*k{n}, *k{n}]\n" for n in range(60))


@pytest.mark.parametrize(
    ("text", "is_member"),
    [
        ('"packages": ["./{apps,libs}/[t-v]?/"]\n', True),
        ("ours: &ours\n- libs/*\t# all\npackages: *ours\n", True),
        ("packages: !!python/object/apply:os.abort [libs/*]\n", True),
        (ALIAS_BOMB + "packages: [*k60, libs/*]\n", True),
        ("packages: ['libs/**', '!**/ui/**']\n", False),
        ("packages: ['" + "{a,b}" * 40 + "', '" + "**/*/" * 40 + "x']\n", False),
    ],
    ids=["braces", "an anchor", "a tag", "an alias bomb", "left out", "costly patterns"],
)
def test_pnpm_workspaces_are_read_as_yaml(project, text, is_member):
    repo = project(SIBLING | {"pnpm-workspace.yaml": text})
    assert reached(repo, "app/a.ts") == ("libs/ui/src/index.ts" if is_member else "not-installed")


def test_damaged_yaml_is_reported(project):
    files = {"pnpm-workspace.yaml": "packages:\n  - *\n", "a/pnpm-workspace.yaml": "- " * 3000}
    assert sorted(project(SIBLING | files).eat().problems) == [
        "a/pnpm-workspace.yaml cannot be parsed: it is nested too deeply",
        "pnpm-workspace.yaml cannot be parsed: error at line 2",
    ]


def test_a_linked_and_built_sibling_still_binds_to_its_source(project):
    repo = project(
        SIBLING
        | {".gitignore": "dist\n", "libs/ui/dist/index.d.ts": F, "node_modules/@co/.keep": ""}
    )
    (repo.root / "node_modules/@co/ui").symlink_to("../../libs/ui")
    assert reached(repo, "app/a.ts") == "libs/ui/src/index.ts"
    assert repo.files("ring") == []


def test_ids(project):
    repo = project(
        {
            "loose.js": F,
            "shop/package.json": manifest("@co/shop"),
            **dict.fromkeys(("shop/src/cart.ts", "shop/src/cart.js", "shop/src/cart/index.ts"), F),
            "shop/src/cart.test.ts": F,
            "copy/of/package.json": manifest("@co/shop"),
            "copy/of/cart.ts": F,
        }
    )
    assert functions(repo) == {
        "loose.js": "npm://func/loose.f",
        "shop/src/cart.ts": "npm+@co/shop://func/shop.cart.f",
        "shop/src/cart.js": "npm+@co/shop://func/shop.cart~js.f",
        "shop/src/cart/index.ts": "npm+@co/shop://func/shop.cart.index.f",
        "shop/src/cart.test.ts": "npm+@co/shop://func/shop.cart~test.f",
        "copy/of/cart.ts": "npm+@co/shop@copy/of://func/shop.cart.f",
    }
    assert repo.column("SELECT DISTINCT file FROM nodes WHERE is_test") == ["shop/src/cart.test.ts"]


def test_a_member_and_a_file_in_the_folder_of_the_same_name_have_different_ids(project):
    repo = project({"x.ts": "export function y() { function f() {} }", "x/y.ts": F})
    repo.eat()
    assert repo.select("SELECT count(*), count(DISTINCT id) FROM nodes WHERE name = 'f'") == [
        (2, 2)
    ]


def installed(name, files, below="node_modules", version="1.0.0", **fields):
    everything = {"package.json": manifest(name, version=version, **fields), **files}
    return {f"{below}/{name}/{path}": text for path, text in everything.items()}


def test_the_ring_holds_only_what_is_reachable_and_declarations_first(project):
    files = {
        "lib/main.js": F,
        "lib/main.d.ts": 'export * from "./part.js";',
        "lib/part.d.ts": F,
        "lib/other.d.ts": F,
    }
    repo = project(
        {
            "a.ts": calling("dep"),
            **installed("dep", files, main="lib/main.js"),
            **installed("unused", {}),
        }
    )
    assert reached(repo, "a.ts") == "lib/part.d.ts"
    assert repo.files("ring") == ["lib/main.d.ts", "lib/part.d.ts"]
    shards = repo.select("SELECT corpus, version, root FROM shards WHERE origin = 'ring'")
    assert shards == [("npm+dep", "1.0.0", "node_modules/dep")]


def test_types_come_from_their_own_package_and_flow_back(project):
    types = "declare function make(run: (app: make.App) => void): void;\n"
    types += "declare namespace make { interface App { listen(): void } }\nexport = make;"
    repo = project(
        {
            "a.js": 'const make = require("@co/web");\nmake((app) => app.listen());',
            **installed("@co/web", {"index.js": "module.exports = () => {};"}),
            **installed("@types/co__web", {"index.d.ts": types}),
        }
    )
    repo.eat()
    assert repo.column("SELECT dst FROM adj WHERE edge_type = 'calls' ORDER BY col") == [
        "npm+@types/co__web://func/co__web.index.make",
        "npm+@types/co__web://method/co__web.index.make.App.listen",
    ]


def test_a_package_that_wraps_its_types_in_an_ambient_module_declares_no_globals(project):
    types = 'declare module "dep" { export function f(): void; export function process(): void }'
    repo = project(
        {"a.ts": calling("dep"), "b.ts": "process();", **installed("dep", {"index.d.ts": types})}
    )
    assert (reached(repo, "a.ts"), reached(repo, "b.ts")) == ("index.d.ts", "builtin")


def test_exports_close_a_package(project):
    exports = {"./open/*": {"require": "./cjs/*.js", "import": "./esm/*.js"}, "./open/secret": None}
    files = dict.fromkeys(("cjs/x.js", "esm/x.js", "esm/secret.js"), F)
    repo = project(installed("dep", files, exports=exports))
    for path, expected in {
        "open/x": "esm/x.js",
        "open/secret": "no-such-module",
        "esm/x": "no-such-module",
    }.items():
        repo.write("a.ts", calling(f"dep/{path}"))
        assert reached(repo, "a.ts") == expected


NESTED = {
    "a.ts": 'import "ms"; import "dep";',
    **installed("ms", {"index.js": F}, version="3.0.0"),
    **installed("dep", {"index.js": calling("ms")}),
    **installed("ms", {"index.js": F}, "node_modules/dep/node_modules", "2.0.0"),
}


def test_a_nested_copy_carries_its_version(project):
    repo = project(NESTED)
    repo.eat()
    assert repo.column("SELECT dst FROM adj WHERE edge_type = 'calls'") == [
        "npm+ms@2.0.0://func/ms.index.f"
    ]


@pytest.mark.parametrize(("ring", "corpora"), [("none", []), ("direct", ["npm+dep", "npm+ms"])])
def test_a_smaller_ring(project, ring, corpora):
    repo = project(NESTED)
    assert repo.eat(ring=ring).dependencies == corpora
    assert "outside-ring" in repo.column("SELECT reason FROM labels")


def test_pnpm_links(project):
    store = "node_modules/.pnpm"
    repo = project(
        {
            "a.ts": calling("dep"),
            **installed(
                "dep", {"index.js": 'export * from "inner";'}, f"{store}/dep@1.0.0/node_modules"
            ),
            **installed("inner", {"index.js": F}, f"{store}/inner@1.0.0/node_modules"),
        }
    )
    (repo.root / "node_modules/dep").symlink_to(".pnpm/dep@1.0.0/node_modules/dep")
    (repo.root / store / "dep@1.0.0/node_modules/inner").symlink_to(
        "../../inner@1.0.0/node_modules/inner"
    )
    assert reached(repo, "a.ts") == "index.js"
    assert repo.eat().dependencies == ["npm+dep", "npm+inner@1.0.0"]


def test_updates_equal_cold_builds(project):
    repo = project({"a.ts": calling("./x") + "track();", "b.ts": calling("dep"), "x/index.ts": F})
    repo.eat()
    edits = [
        {"x.js": "exports.f = () => {};"},
        {"x.d.ts": "export function f(): void;"},
        installed("dep", {"index.js": F}),
        {"tsconfig.json": '{"compilerOptions": {"paths": {"dep": ["./x/index"]}}}'},
        {"env.d.ts": "export {};"},
        {"env.d.ts": "declare function track(): void;"},
        {"package.json": manifest("named")},
        {"x.js": "exports.g = () => {};"},
    ]
    for edit in edits:
        for path, text in edit.items():
            repo.write(path, text)
        repo.eat()
        assert repo.rows() == repo.rows_from_scratch(), edit


def test_editing_a_body_rebinds_only_that_file(project):
    repo = project({"x.ts": "export function f(): number { return 1; }", "a.ts": calling("./x")})
    repo.eat()
    repo.write("x.ts", "\n\nexport function f(): number { const a = [2]; return a[0]; }")
    assert set(repo.eat().rebound) == {"x.ts"}


def test_a_package_of_a_larger_checkout_finds_what_is_installed_above_it(project):
    outer = project(installed("dep", {"index.js": F}))
    inner = project({"a.ts": calling("dep")}, name=f"{outer.root.name}/packages/app")
    assert reached(inner, "a.ts") == "index.js"


def config(paths=None, **fields):
    return json.dumps({"compilerOptions": {"paths": paths} if paths else {}, **fields})


def test_a_file_has_the_paths_of_the_referenced_config_that_covers_it(project):
    references = [{"path": "./tsconfig.node.json"}, {"path": "./configs"}]
    repo = project({
        "tsconfig.json": config(files=[], references=references),
        (
            "tsconfig.node.json"
        ): config({"@/*": ["./tools/*"]}, include=["*.config.ts", "src/**/*.node.ts"]),
        "configs/tsconfig.json": config({"@/*": ["../src/*"]}, include=["../src"]),
        **dict.fromkeys(("tools/x.ts", "src/x.ts"), F),
        **dict.fromkeys(("vite.config.ts", "src/app.ts", "src/ssr.node.ts"), calling("@/x")),
    })  # fmt: skip
    assert reached(repo, "src/app.ts") == "src/x.ts"
    assert reached(repo, "vite.config.ts") == reached(repo, "src/ssr.node.ts") == "tools/x.ts"


@pytest.mark.parametrize(
    ("base", "fields"),
    [
        (
            "@acme/config/web",
            {"exports": {"./*": {"import": "./no.json", "require": "./lib/*.json"}}},
        ),
        ("@acme/config", {"exports": "./lib/web.json"}),
        ("@acme/config", {"tsconfig": "lib/web.json"}),
    ],
)
def test_a_config_extends_what_a_package_offers(project, base, fields):
    repo = project({
        "tsconfig.json": config(extends=base),
        "node_modules/@acme/config/package.json": manifest("@acme/config", **fields),
        "node_modules/@acme/config/lib/web.json": config({"~/*": ["${configDir}/src/*"]}),
        "src/x.ts": F,
        "app.ts": calling("~/x"),
    })  # fmt: skip
    assert reached(repo, "app.ts") == "src/x.ts"


@pytest.mark.parametrize(
    ("specifier", "files", "expected"),
    [
        ("./x", ["x.ts", "x.native.ts", "x.ios.ts"], "x.ios.ts"),
        ("./x", ["x.ts", "x.ios.tsx"], "x.ts"),
        ("./x.js", ["x.ts", "x.native.ts"], "x.native.ts"),
        ("./x", ["x/index.native.tsx"], "x/index.native.tsx"),
    ],
)
def test_module_suffixes(project, specifier, files, expected):
    repo = project({"app.ts": calling(specifier), **dict.fromkeys(files, F)})
    repo.write("tsconfig.json", '{"compilerOptions": {"moduleSuffixes": [".ios", ".native", ""]}}')
    assert reached(repo, "app.ts") == expected


def test_a_blast_has_the_repos_callers_beside_those_that_the_ring_only_labels(project):
    files = {
        "a.ts": 'import { day } from "dates"; import "agenda"; export const now = () => day();',
        **installed("dates", {"index.d.ts": 'declare module "dates" { export function day(); }'}),
        **installed("agenda", {"index.js": 'const plan = () => require("dates").day();'}),
    }
    repo = project(files)
    repo.eat(ring="direct")
    found = {row["dotted"] for row in repo.open().blast("dates.day").rows}
    assert {"a.now", "agenda.index.plan"} <= found
