"""A small project in both languages: a model that random edits change, then written out."""

import json
import shutil
from dataclasses import dataclass, field

CLASSES = ("Alpha", "Beta", "Gamma", "Delta")
FUNCTIONS = ("make", "load", "build", "pick")
METHODS = ("run", "stop", "next")
PYTHON_PATHS = (
    "a",
    "b",
    "c",
    "json",
    "dep",
    "pkg/__init__",
    "pkg/a",
    "pkg/b",
    "pkg/sub/c",
    "src/b",
    "tests/conftest",
    "tests/test_a",
)
PYTHON_IMPORTS = (
    "a",
    "b",
    "c",
    "json",
    "dep",
    "pkg",
    "pkg.a",
    "pkg.b",
    "pkg.sub.c",
    ".a",
    ".b",
    ".",
)
SCRIPT_PATHS = (
    "web/a.ts",
    "web/a.js",
    "web/b.ts",
    "web/b/index.ts",
    "web/c.ts",
    "web/lib/a.ts",
    "web/other/a.ts",
)
SCRIPT_IMPORTS = ("./a", "./b", "./c", "../a", "./lib/a.js", "@/a", "@/b", "dep")


@dataclass
class Module:
    imports: dict = field(default_factory=dict)  # name, or "*" -> where from
    classes: dict = field(default_factory=dict)  # name -> base, {method: what it returns}
    functions: dict = field(default_factory=dict)  # name -> what it returns
    padding: int = 0
    is_broken: bool = False


def _python(module):
    def body(returns, indent):
        form, name = returns
        if form == "declared":
            return f' -> "{name}": ...'
        return f":\n{indent}    return {name}(){'.next()' if form == 'chained' else ''}"

    lines = ["#"] * module.padding + [
        f"from {source} import {name}" for name, source in module.imports.items()
    ]
    for name, (base, methods) in module.classes.items():
        lines += [f"class {name}({base}):", "    tag = 1"]
        lines += [
            f"    def {method}(self){body(returns, '    ')}" for method, returns in methods.items()
        ]
    for name, returns in module.functions.items():
        lines += ["from pytest import fixture", "@fixture"] * (name == "pick") + [
            f"def {name}(){body(returns, '')}"
        ]
    lines += ["def test_use(pick):", "    pick.run()"]
    lines += [
        f"    {name}().{method}().{method}()"
        for name in (*FUNCTIONS[:3], *CLASSES)
        for method in METHODS
    ]
    return "\n".join(lines + ["def half(x:"] * module.is_broken) + "\n"


def _script(module, is_typed):
    def body(returns):
        form, name = returns
        if form == "declared" and is_typed:
            return f": {name} {{ throw 1; }}"
        new = "new " if name[0].isupper() else ""
        chain = ".next()" if form == "chained" else ""
        return f" {{ return {new}{name}(){chain}; }}"

    lines = ["//"] * module.padding
    for name, source in module.imports.items():
        if name not in module.classes and name not in module.functions:
            lines.append(
                f'export * from "{source}";'
                if name == "*"
                else f'import {{ {name} }} from "{source}";'
            )
    for name, (base, methods) in module.classes.items():
        members = " ".join(f"{method}(){body(returns)}" for method, returns in methods.items())
        lines.append(f"export class {name} {f'extends {base}' if base else ''} {{ {members} }}")
    lines += [
        f"export function {name}(){body(returns)}" for name, returns in module.functions.items()
    ]
    uses = [
        f"{'new ' * name[0].isupper()}{name}().{method}().{method}();"
        for name in (*FUNCTIONS, *CLASSES)
        for method in METHODS
    ]
    return (
        "\n".join(
            [*lines, "export function use() {", *uses, "}", *["function half(x"] * module.is_broken]
        )
        + "\n"
    )


class Project:
    def __init__(self, random, repo, site_packages):
        self.random, self.repo, self.site_packages = random, repo, site_packages
        self.modules = {}
        self.written = set()
        for _ in range(12):
            self.add_file()
        self.change_tsconfig()
        self.change_dependency()

    def edit(self):
        edits = [
            self.add_file, self.delete_file, self.move_file,
            self.rename, self.add_name, self.change_return,
            self.change_base, self.change_import, self.shift_lines,
            self.break_or_mend, self.change_tsconfig,
            self.change_dependency,
        ]  # fmt: skip
        chosen = self.random.choice(edits) if self.modules else self.add_file
        chosen()
        return chosen.__name__

    def write(self):
        for path in self.written - self.modules.keys():
            self.repo.remove(path)
        for path, module in self.modules.items():
            self.repo.write(
                path,
                _python(module) if path.endswith(".py") else _script(module, path.endswith(".ts")),
            )
        self.written = set(self.modules)

    def _some(self):
        path = self.random.choice(sorted(self.modules))
        return path, self.modules[path]

    def _path(self, is_python):
        return (
            f"{self.random.choice(PYTHON_PATHS)}.py"
            if is_python
            else self.random.choice(SCRIPT_PATHS)
        )

    def _returns(self):
        form = self.random.choice(("declared", "inferred", "chained"))
        return form, self.random.choice(CLASSES if form == "declared" else CLASSES + FUNCTIONS)

    def _add_to(self, module):
        name = self.random.choice(CLASSES + FUNCTIONS)
        if name in CLASSES:
            methods = {method: self._returns() for method in self.random.sample(METHODS, 2)}
            module.classes[name] = (self.random.choice(("", "", *CLASSES)), methods)
        else:
            module.functions[name] = self._returns()

    def _import_into(self, module, is_python):
        name = self.random.choice(("*", *CLASSES, *FUNCTIONS))
        module.imports[name] = self.random.choice(PYTHON_IMPORTS if is_python else SCRIPT_IMPORTS)

    def _module(self, is_python):
        module = Module()
        for _ in range(4):
            self._add_to(module)
            self._import_into(module, is_python)
            self._import_into(module, is_python)
        return module

    def add_file(self):
        """It may shadow a module of the standard library, of the ring, or of the repo."""
        is_python = self.random.random() < 0.6
        self.modules[self._path(is_python)] = self._module(is_python)

    def delete_file(self):
        del self.modules[self._some()[0]]

    def move_file(self):
        path, _ = self._some()
        module = self.modules.pop(path)
        self.modules[self._path(path.endswith(".py"))] = module

    def rename(self):
        _, module = self._some()
        table, names = self.random.choice(
            [(module.classes, CLASSES), (module.functions, FUNCTIONS)]
        )
        if table:
            definition = table.pop(self.random.choice(sorted(table)))
            table[self.random.choice(names)] = definition

    def add_name(self):
        self._add_to(self._some()[1])

    def change_return(self):
        _, module = self._some()
        table = self.random.choice(
            [module.functions, *(methods for _, methods in module.classes.values())]
        )
        for name in list(table)[:1]:
            table[name] = self._returns()

    def change_base(self):
        _, module = self._some()
        for name, (_, methods) in list(module.classes.items())[:1]:
            module.classes[name] = (self.random.choice(("", *CLASSES)), methods)

    def change_import(self):
        path, module = self._some()
        self._import_into(module, path.endswith(".py"))

    def shift_lines(self):
        self._some()[1].padding += 1

    def break_or_mend(self):
        self._some()[1].is_broken ^= True

    def change_tsconfig(self):
        paths = {"@/*": [self.random.choice(("web/*", "web/lib/*", "web/other/*"))]}
        self.repo.write(
            "tsconfig.json", json.dumps({"compilerOptions": {"baseUrl": ".", "paths": paths}})
        )

    def change_dependency(self):
        shutil.rmtree(self.site_packages / "dep", ignore_errors=True)
        shutil.rmtree(self.repo.root / "node_modules", ignore_errors=True)
        if self.random.random() < 0.8:
            (self.site_packages / "dep").mkdir()
            for name in ("__init__", "a"):
                (self.site_packages / f"dep/{name}.py").write_text(_python(self._module(True)))
            self.repo.write(
                "node_modules/dep/package.json",
                '{"name": "dep", "version": "1.0.0", "main": "a.js"}',
            )
            self.repo.write("node_modules/dep/a.js", _script(self._module(False), False))
