"""A small project in each language, whose project files use every field that graphy reads.

A file is text, or data that is written as JSON or TOML by its suffix.
"""

SITE = ".venv/lib/python3.12/site-packages"

PYTHON = {
    "pyproject.toml": {
        "project": {
            "name": "shop",
            "dependencies": ["dep>=1"],
            "optional-dependencies": {"a": ["b"]},
        },
        "dependency-groups": {"dev": ["pytest", {"include-group": "a"}]},
        "tool": {
            "setuptools": {
                "package-dir": {"": "src", "shop.extra": "lib"},
                "packages": {"find": {"where": ["src"], "include": ["shop*"]}},
            },
            "poetry": {
                "dependencies": {"dep": "^1.0", "other": {"version": "~2.1"}},
                "packages": [{"include": "shop", "from": "src"}],
                "group": {"dev": {"dependencies": {"x": "*"}}},
            },
            "hatch": {"build": {"packages": ["src/shop"]}},
            "pytest": {"ini_options": {"pythonpath": ["src"], "testpaths": ["tests"]}},
        },
    },
    "setup.cfg": "[metadata]\nname = shop\n[options]\ninstall_requires =\n  dep\n"
    "package_dir =\n  =src\n"
    "[options.extras_require]\na = b\n[tool:pytest]\npythonpath = src lib\n",
    "setup.py": "import setuptools\nN = ['dep']\n"
    "setuptools.setup(name='shop', install_requires=N,\n"
    "  package_dir={'': 'src', 'more': 'lib'}, packages=['shop'], extras_require={'a': ['b']})\n",
    "requirements.txt": (
        "-r base.txt\ndep==1.0 \\\n  --hash=sha256:00\nb[c] ; os_name == 'nt' # why\n"
    ),
    f"{SITE}/dep.pth": "# comment\nimport sys\n../../../../lib\n",
    f"{SITE}/__editable___dep_finder.py": "MAPPING = {'more': '../../../../lib', 'a.b': 'a/b'}\n",
    f"{SITE}/Dep_Dist-1.0.dist-info/RECORD": "dep/__init__.py,sha256=0,1\n../../bin/dep,,\n",
    f"{SITE}/Dep_Dist-1.0.dist-info/METADATA": "Name: Dep-Dist\nVersion: 1.0\n",
    f"{SITE}/Dep_Dist-1.0.dist-info/entry_points.txt": "[pytest11]\ndep = dep.plugin\n",
    ".venv/pyvenv.cfg": "home = ../base/bin\ninclude-system-site-packages = true\n",
}
PYTHON_MANAGERS = {
    "pyproject.toml": {"project": {"name": "shop"}, "tool": {"poetry": {"name": "shop"}}},
    "poetry.toml": {"cache-dir": "cache", "virtualenvs": {"path": "{cache-dir}/all"}},
    "environment.yml": "name: 'lab'\nprefix: ./lab\n",
    ".pdm-python": "env/bin/python",
    ".python-version": "lab\n",
    ".venv": "../env\n",
}
PYTHON_SOURCES = {
    "src/shop/__init__.py": "import dep, more, shop.extra\n",
    "lib/__init__.py": "",
    "tests/test_shop.py": "import shop\ndef test_it(tmp_path): ...\n",
}

TYPESCRIPT = {
    "package.json": {
        "name": "shop",
        "version": "1.0.0",
        "workspaces": {"packages": ["packages/*", "!**/old"]},
        "imports": {"#*": {"node": ["./src/*.js"]}},
        "exports": {".": {"types": "./dist/index.d.ts"}},
        "dependencies": {"dep": "^1", "ui": "file:packages/ui"},
    },
    "tsconfig.json": {
        "extends": ["dep/base", "./tsconfig.app.json"],
        "references": [{"path": "./tsconfig.app.json"}],
    },
    "tsconfig.app.json": {
        "compilerOptions": {
            "baseUrl": ".",
            "paths": {"@/*": ["src/*"]},
            "rootDirs": ["src", "gen"],
            "outDir": "dist",
            "moduleSuffixes": [".ios", ""],
            "customConditions": ["source"],
        },
        "files": ["a.ts"],
        "include": ["src/**/*"],
        "exclude": ["**/*.spec.ts"],
    },
    "pnpm-workspace.yaml": "packages:\n  # ours\n  - 'packages/**'\n  - \"!old\"\n",
    "lerna.json": {"packages": ["packages/*"]},
    "packages/ui/package.json": {
        "name": "ui",
        "main": "dist/index.js",
        "typesVersions": {"*": {"*": ["t/*"]}},
    },
    "node_modules/dep/package.json": {
        "name": "dep",
        "version": "1.0.0",
        "exports": {".": "./index.js", "./base": "./base.json"},
    },
}
TYPESCRIPT_SOURCES = {
    "src/index.ts": "".join(
        f'import "{name}";\n' for name in ("dep", "ui", "shop", "#a", "@/a", "./a")
    ),
    "src/a.ts": "",
    "packages/ui/src/index.ts": "",
    "node_modules/dep/index.js": "",
}

GO = {
    "go.mod": 'module "example.com/shop"\ngo 1.22\n'
    "require (\n example.com/dep v1.0.0 // indirect\n)\n"
    "replace example.com/dep v1.0.0 => example.com/fork v2.0.0\n"
    "replace example.com/near => ./near\n",
    "go.work": "go 1.22\nuse (\n .\n ./near\n)\nreplace example.com/far => ../far\n",
    "vendor/modules.txt": "# example.com/held v1.0.0\n## explicit\nexample.com/held\n",
}
GO_SOURCES = {
    "main.go": (
        'package main\nimport (_ "example.com/dep"; _ "example.com/near"; _ "example.com/held")\n'
    ),
    "near/go.mod": "module example.com/near\n",
    "near/near.go": "package near\n",
    "vendor/example.com/held/held.go": "package held\n",
}

RUST = {
    "Cargo.toml": {
        "package": {
            "name": "shop",
            "version": {"workspace": True},
            "build": "b.rs",
            "workspace": ".",
        },
        "lib": {"name": "shop", "path": "src/lib.rs"},
        "bin": [{"path": "src/cli.rs"}],
        "workspace": {"package": {"version": "1.0.0"}, "dependencies": {"dep": ">=1, <2"}},
        "dependencies": {"dep": {"workspace": True}, "near": {"path": "near", "package": "close"}},
        "target": {"cfg(unix)": {"dependencies": {"os": "~0.2"}}},
        "patch": {"crates-io": {"os": {"path": "near"}}},
    },
    "Cargo.lock": {
        "package": [
            {
                "name": "dep",
                "version": "1.0.0",
                "source": "git+file:///dep#ab",
                "dependencies": ["a 1"],
            }
        ]
    },
    ".cargo/config.toml": {"source": {"held": {"directory": "vendor"}}},
    "vendor/dep/Cargo.toml": {"package": {"name": "dep", "version": "1.0.0"}},
}
RUST_SOURCES = {
    "src/lib.rs": "fn run() { dep::a(); near::b(); os::c(); }",
    "near/src/lib.rs": "",
    "vendor/dep/.cargo-checksum.json": "{}",
    "vendor/dep/src/lib.rs": "",
}

JAVA = {
    "pom.xml": '<?xml version="1.0"?><project xmlns="urn:pom"><parent><groupId>org</groupId>'
    "<artifactId>top</artifactId><relativePath>../pom.xml</relativePath></parent><artifactId>shop</artifactId>"
    "<properties><v>${w}</v><w>1</w></properties><dependencies><dependency><groupId>org</groupId>"
    "<artifactId>dep</artifactId><version>${v}</version><scope>test</scope></dependency></dependencies></project>",
    ".mvn/maven.config": "-Dmaven.repo.local=${user.home}/m\n",
    "app/build.gradle": "def v = '1'\nimplementation \"org:dep:$v\", project(':shop')\n"
    "api group: 'org', name: 'other', version: '2'\n",
    "app/settings.gradle": "rootProject.name = 'app'\n",
    "app/gradle/libs.versions.toml": {
        "versions": {"v": "1"},
        "libraries": {
            "a": "org:a:1",
            "b": {"module": "org:b", "version": {"ref": "v"}},
            "c": {"group": "org", "name": "c", "version": "1"},
        },
    },
}
JAVA_SOURCES = dict.fromkeys(
    ("src/main/java/A.java", "app/A.java"), "import org.Dep; class A extends Dep {}"
)

CSHARP = {
    "Shop.csproj": '<Project Sdk="Microsoft.NET.Sdk.Web">'
    '<Import Project="$(MSBuildThisFileDirectory)a.props"/>'
    "<PropertyGroup><ImplicitUsings>enable</ImplicitUsings><Version>$(V)</Version>"
    "</PropertyGroup><ItemGroup>"
    '<ProjectReference Include="..\\Lib\\Lib.csproj"/><Compile Include="../x.cs"/>'
    '<PackageReference Include="Dep"/><Using Include="A.B" Alias="C"/><Using Include="D" '
    'Static="true"/>'
    '<Using Remove="System"/></ItemGroup></Project>',
    "Directory.Build.props": "<Project><PropertyGroup><V>1</V></PropertyGroup>"
    "<Import Project=\"$([MSBuild]::GetPathOfFileAbove('Directory.Build.props'))\"/></Project>",
}
CSHARP_SOURCES = {"A.cs": "class A : C { B b; }"}

PROJECTS = {
    "python": (PYTHON, PYTHON_SOURCES | {f"{SITE}/dep/__init__.py": ""}),
    "python managers": (PYTHON_MANAGERS, PYTHON_SOURCES),
    "typescript": (TYPESCRIPT, TYPESCRIPT_SOURCES),
    "go": (GO, GO_SOURCES),
    "rust": (RUST, RUST_SOURCES),
    "java": (JAVA, JAVA_SOURCES),
    "csharp": (CSHARP, CSHARP_SOURCES),
}
