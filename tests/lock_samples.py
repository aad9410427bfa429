"""Projects that all require `web`, locked at 1.2.0, which needs `wire`, locked at 3.0.0."""

import json

PYPROJECT = '[project]\nname = "app"\ndependencies = [\n  "Web>=1",\n]\n'
PACKAGE_JSON = '{\n"dependencies": {\n"web": "^1.0.0"\n}\n}\n'
INDEX = '{ registry = "https://example.invalid/simple" }'


def uv_lock(**packages):
    """Each value is a version, and then the names that the package needs."""
    text = "version = 1\n"
    for name, said in packages.items():
        version, *needs = said.split()
        source = '{ editable = "." }' if name == "app" else INDEX
        listed = ", ".join(f'{{ name = "{each}" }}' for each in needs)
        text += f'\n[[package]]\nname = "{name}"\nversion = "{version}"\n'
        text += f"source = {source}\ndependencies = [{listed}]\n"
    return text


def npm_lock(**packages):
    entries = {}
    for name, said in packages.items():
        version, *needs = said.split()
        entries["" if name == "app" else f"node_modules/{name}"] = {
            "version": version,
            "resolved": f"https://example.invalid/{name}.tgz",
            "dependencies": dict.fromkeys(needs, "*"),
        }
    return json.dumps({"lockfileVersion": 3, "packages": entries}, indent=2)


_LOCKED = {"app": "0.1.0 web", "web": "1.2.0 wire", "wire": "3.0.0"}
_CSPROJ = '<Project>\n<ItemGroup>\n<PackageReference Include="Web" />\n</ItemGroup>\n</Project>\n'

SAMPLES = {
    "uv": {"pyproject.toml": PYPROJECT, "uv.lock": uv_lock(**_LOCKED)},
    "poetry": {
        "pyproject.toml": '[tool.poetry.dependencies]\npython = "^3.11"\nweb = "^1.0"\n',
        "poetry.lock": '[[package]]\nname = "web"\nversion = "1.2.0"\n'
        '[package.dependencies]\nWire = "*"\n\n[[package]]\nname = "wire"\nversion = "3.0.0"\n',
    },
    "pdm": {
        "pyproject.toml": PYPROJECT,
        "pdm.lock": '[[package]]\nname = "web"\nversion = "1.2.0"\ndependencies = ["wire>=2"]\n'
        '[[package]]\nname = "wire"\nversion = "3.0.0"\n',
    },
    "pylock": {
        "pyproject.toml": PYPROJECT,
        "pylock.toml": '[[packages]]\nname = "web"\nversion = "1.2.0"\n'
        'dependencies = [{name = "wire"}]\n[[packages]]\nname = "wire"\nversion = "3.0.0"\n',
    },
    "pipenv": {
        "Pipfile": '[packages]\nweb = "*"\n',
        "Pipfile.lock": json.dumps(
            {
                "_meta": {},
                "default": {"web": {"version": "==1.2.0"}, "wire": {"version": "==3.0.0"}},
            },
            indent=4,
        ),
    },
    "pip-compile": {
        "requirements/base.in": "web>=1  # serves pages\n",
        "requirements/base.txt": "# compiled\nweb==1.2.0 \\\n    --hash=sha256:00\n"
        "    # via -r base.in\nwire==3.0.0 ; python_version > '3'\n    # via\n    #   web\n",
    },
    "uv-export": {"requirements.txt": "web==1.2.0  # via app\nwire==3.0.0  # via web\n"},
    "npm-3": {"package.json": PACKAGE_JSON, "package-lock.json": npm_lock(**_LOCKED)},
    "npm-1": {
        "package.json": PACKAGE_JSON,
        "package-lock.json": '{"lockfileVersion": 1, "dependencies": {\n'
        '"web": {"version": "1.2.0", "requires": {"wire": "^3"}, "dependencies": {\n'
        '"wire": {"version": "3.0.0"}}}}}',
    },
    "pnpm-6": {
        "package.json": PACKAGE_JSON,
        "pnpm-lock.yaml": """\
lockfileVersion: '6.0'
dependencies:
  web:
    specifier: ^1.0.0
    version: 1.2.0(wire@3.0.0)
packages:
  /web@1.2.0(wire@3.0.0):
    dependencies:
      wire: 3.0.0
  /wire@3.0.0:
    dev: false
""",
    },
    "pnpm-9": {
        "apps/site/package.json": PACKAGE_JSON.replace("^1.0.0", "catalog:"),
        "package.json": "{}",
        "pnpm-lock.yaml": """\
lockfileVersion: '9.0'
importers:
  apps/site:
    dependencies:
      web:
        specifier: 'catalog:'
        version: 1.2.0
packages:
  web@1.2.0: {}
  wire@3.0.0: {}
snapshots:
  web@1.2.0:
    dependencies:
      wire-cjs: wire@3.0.0
""",
    },
    "yarn-classic": {
        "package.json": PACKAGE_JSON,
        "yarn.lock": """\
# yarn lockfile v1

"web@>=1 <2", web@^1.0.0:
  version "1.2.0"
  dependencies:
    wire "^3"

wire@^3:
  version "3.0.0"
""",
    },
    "yarn-berry": {
        "package.json": PACKAGE_JSON,
        "yarn.lock": """\
__metadata:
  version: 8
"app@workspace:.":
  version: 0.0.0-use.local
  resolution: "app@workspace:."
"web@npm:^1.0.0, web@npm:^1.1.0":
  version: 1.2.0
  resolution: "web@npm:1.2.0"
  dependencies:
    wire: "npm:^3"
"wire@npm:^3":
  version: 3.0.0
  resolution: "wire@npm:3.0.0"
""",
    },
    "bun": {
        "package.json": PACKAGE_JSON,
        "bun.lock": '{"workspaces": {"": {"dependencies": {"web": "^1.0.0"}}}, "packages": {\n'
        '"web": ["web@1.2.0", "", {"dependencies": {"wire": "^3"}}],\n'
        '"wire": ["wire@3.0.0", "", {}],\n}}',
    },
    "cargo": {
        "Cargo.toml": '[workspace.dependencies]\nweb = "1"\n',
        "app/Cargo.toml": '[package]\nname = "app"\n[dependencies]\nweb.workspace = true\n',
        "Cargo.lock": '[[package]]\nname = "app"\nversion = "0.1.0"\ndependencies = ["web"]\n'
        '[[package]]\nname = "web"\nversion = "1.2.0"\nsource = "example.invalid"\n'
        'dependencies = ["wire"]\n'
        '[[package]]\nname = "wire"\nversion = "3.0.0"\nsource = "example.invalid"\n',
    },
    "gradle": {
        "gradle/libs.versions.toml": '[versions]\nw = "1.+"\n'
        '[libraries]\nco-web = { module = "co:web", version.ref = "w" }\n',
        "build.gradle.kts": 'dependencies {\n// api("co:old:1")\n  api(libs.co.web)\n}\n',
        "gradle.lockfile": "co:web:1.2.0=runtimeClasspath\n"
        "co:wire:3.0.0=runtimeClasspath,testRuntimeClasspath\nempty=\n",
    },
    "nuget": {
        "Directory.Packages.props": "<Project><ItemGroup>"
        '<PackageVersion Include="web" Version="1.*" /></ItemGroup></Project>',
        "App/App.csproj": _CSPROJ,
        "App/packages.lock.json": '{"dependencies": {"net8.0": {\n'
        '"web": {"resolved": "1.2.0", "dependencies": {"wire": "3.0.0"}},\n'
        '"wire": {"resolved": "3.0.0"},\n"lib": {"type": "Project"}}}}',
    },
}
