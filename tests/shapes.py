"""Projects of shapes that tempt a binder into quadratic work, and a count of an eat's work.

Each shape is a function from a size to the files of a project.
"""

import itertools
import sys
import threading
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

_CARGO = {"Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n'}
_CSPROJ = {"Shop.csproj": '<Project Sdk="Microsoft.NET.Sdk"></Project>\n'}


class Shape(NamedTuple):
    files: Callable[[int], dict[str, str]]
    size: int = 10  # for a test: enough to show the growth, and no more
    rows_are_quadratic: bool = False

    def tenfold(self, size):
        """The size that gives ten times the rows."""
        return round(size * 10**0.5) if self.rows_are_quadratic else size * 10


class Cost(NamedTuple):
    rows: int
    work: int


def _repeated(template, size):
    """The template for each number `{n}`. `{before}` is the one before it, in a circle."""
    return "".join(template.format(n=n, before=(n - 1) % size) for n in range(size))


def _files(path, template, size):
    return {path.format(n=n): template.format(n=n, before=(n - 1) % size) for n in range(size)}


# Modules that all see one another


def rust_globs(size):
    module = """use super::*;
pub struct Item{n} {{ pub count: Option<u32> }}
pub trait Priced{n} {{ fn price{n}(&self) -> u32 {{ 1 }} }}
impl Priced{n} for Item{n} {{}}
pub fn make{n}() -> Item{n} {{ Item{n} {{ count: Some(1) }} }}
pub fn total{n}(names: Vec<String>) -> u32 {{
    println!("{{}}", names.len());
    missing{n}().count();
    make{before}().absent();
    make{before}().price{before}()
}}
"""
    root = _repeated("mod m{n};\npub use m{n}::*;\n", size)
    return _CARGO | {"src/lib.rs": root} | _files("src/m{n}.rs", module, size)


def typescript_index(size):
    module = """import {{ Item{before}, make{before}, missing{n} }} from "./index";
export class Item{n} {{ price(): number {{ return 1; }} }}
export function make{n}(): Item{n} {{ return new Item{n}(); }}
export function total{n}(item: Item{before}) {{ return item.price() + make{before}().price(); }}
"""
    index = _repeated('export * from "./m{n}";\n', size)
    return {"index.ts": index} | _files("m{n}.ts", module, size)


def python_stars(size):
    module = """from shop import *
def make{n}(): return len([])
def total{n}(): return make{before}() + missing{n}()
"""
    package = _repeated("from shop.m{n} import *\n", size)
    return {"shop/__init__.py": package} | _files("shop/m{n}.py", module, size)


# One name with many overloads, each of which is called


def java_overloads(size):
    node = """class Node{n} extends Node {{
    void accept(Visitor visitor) {{ visitor.visit(this); }}
    void print(Printer printer) {{ printer.visit(this); }}
    <R> R fold(Folder<R> folder, R start) {{ return folder.fold(this, start); }}
}}
"""
    declared = _repeated("    void visit(Node{n} node);\n", size)
    defined = _repeated("    public void visit(Node{n} node) {{}}\n", size)
    generic = _repeated("    R fold(Node{n} node, R start);\n", size)
    return _files("Node{n}.java", node, size) | {
        "Folder.java": f"interface Folder<R> {{\n{generic}}}\n",
        "Node.java": "abstract class Node { abstract void accept(Visitor visitor); }\n",
        "Visitor.java": f"interface Visitor {{\n{declared}}}\n",
        "Printer.java": f"class Printer implements Visitor {{\n{defined}}}\n",
    }


def csharp_overloads(size):
    node = """class Node{n} : Node {{
    public override void Accept(IVisitor visitor) {{ visitor.Visit(this); }}
    void Print(Printer printer) {{ printer.Visit(this); }}
    R Fold<R>(IFolder<R> folder, R start) {{ return folder.Fold(this, start); }}
}}
"""
    declared = _repeated("    void Visit(Node{n} node);\n", size)
    defined = _repeated("    public virtual void Visit(Node{n} node) {{}}\n", size)
    overridden = defined.replace("virtual", "override")
    generic = _repeated("    R Fold(Node{n} node, R start);\n", size)
    explicit = defined.replace("public virtual void ", "void IVisitor.")
    return _files("Node{n}.cs", node, size) | {
        **_CSPROJ,
        "IFolder.cs": f"interface IFolder<R> {{\n{generic}}}\n",
        "Counter.cs": f"class Counter : IVisitor {{\n{explicit}}}\n",
        "Node.cs": "abstract class Node { public abstract void Accept(IVisitor visitor); }\n",
        "IVisitor.cs": f"interface IVisitor {{\n{declared}}}\n",
        "Walker.cs": f"class Walker : IVisitor {{\n{defined}}}\n",
        "Printer.cs": f"class Printer : Walker {{\n{overridden}}}\n",
    }


def typescript_overloads(size):
    nodes = _repeated("export class Node{n} {{ only{n}() {{}} }}\n", size)
    by_class = _repeated("export function visit(node: Node{n}): Node{n};\n", size)
    by_literal = _repeated('export function make(kind: "node{n}"): Node{n};\n', size)
    uses = """function use{n}(node: Node{n}) {{
  visit(node).only{n}();
  make("node{n}").only{n}();
}}
"""
    visit = f"{by_class}export function visit(node: any) {{ return node; }}\n"
    make = f"{by_literal}export function make(kind: string): any {{}}\n"
    return {"visit.ts": nodes + visit + make + _repeated(uses, size)}


def python_overloads(size):
    nodes = _repeated("class Node{n}:\n    def only{n}(self): ...\n", size)
    by_class = _repeated("@overload\ndef visit(node: Node{n}) -> Node{n}: ...\n", size)
    by_literal = _repeated('@overload\ndef make(kind: Literal["node{n}"]) -> Node{n}: ...\n', size)
    uses = """def use{n}(node: Node{n}):
    visit(node).only{n}()
    make("node{n}").only{n}()
"""
    visit = f"{by_class}def visit(node): return node\n"
    make = f"{by_literal}def make(kind): ...\n"
    imports = "from typing import Literal, overload\n"
    return {"visit.py": imports + nodes + visit + make + _repeated(uses, size)}


def rust_from_impls(size):
    cause = """use crate::Error;
pub struct Cause{n};
impl From<Cause{n}> for Error {{ fn from(cause: Cause{n}) -> Self {{ Error }} }}
pub fn named{n}(cause: Cause{n}) -> Error {{ Error::from(cause) }}
pub fn turned{n}(cause: Cause{n}) -> Error {{ cause.into() }}
pub fn tried{n}(done: Result<u8, Cause{n}>) -> Result<u8, Error> {{ Ok(done?) }}
"""
    root = "pub struct Error;\n" + _repeated("mod m{n};\n", size)
    return _CARGO | {"src/lib.rs": root} | _files("src/m{n}.rs", cause, size)


# A chain of classes, each of which overrides one method and calls one of the first class


def _descendants(path, template, size):
    return {path.format(n=n + 1): template.format(n=n + 1, before=n) for n in range(size)}


def csharp_inheritance(size):
    first = """interface IJob { void Run(); }
class Level0 : IJob { public virtual void Run() {} public void Log() {} }
"""
    heir = """class Level{n} : Level{before} {{
    public override void Run() {{ base.Run(); Log(); Own{n}(); }}
    public void Own{n}() {{ new Level{before}().Run(); }}
}}
"""
    return _CSPROJ | {"Level0.cs": first} | _descendants("Level{n}.cs", heir, size)


def java_inheritance(size):
    first = """interface Job { void run(); }
class Level0 implements Job { public void run() {} void log() {} }
"""
    heir = """class Level{n} extends Level{before} {{
    public void run() {{ super.run(); log(); own{n}(); }}
    void own{n}() {{ new Level{before}().run(); }}
}}
"""
    return {"Level0.java": first} | _descendants("Level{n}.java", heir, size)


def python_inheritance(size):
    first = "class Level0:\n    def run(self): ...\n    def log(self): ...\n"
    heir = """from level{before} import Level{before}
class Level{n}(Level{before}):
    def run(self): super().run(); self.log(); self.own{n}()
    def own{n}(self): Level{before}().run()
"""
    return {"level0.py": first} | _descendants("level{n}.py", heir, size)


def typescript_inheritance(size):
    first = "export class Level0 { run() {} log() {} }\n"
    heir = """import {{ Level{before} }} from "./level{before}";
export class Level{n} extends Level{before} {{
  run() {{ super.run(); this.log(); this.own{n}(); }}
  own{n}() {{ new Level{before}().run(); }}
}}
"""
    return {"level0.ts": first} | _descendants("level{n}.ts", heir, size)


# Chains, which are written flat, though each link is a level of the syntax tree


def typescript_union(size):
    union = _repeated('  | "icon{n}"\n', size)
    names = _repeated("  | Icon{n}\n", size)
    classes = _repeated("class Icon{n} {{}}\n", size)
    use = "export function show(name: Name, icon: Icon) { return name.length; }\n"
    return {"icons.ts": f"{classes}type Name =\n{union};\ntype Icon =\n{names};\n{use}"}


class _Syntax(NamedTuple):
    path: str
    around: str  # a file with `BODY` in a function that has a number `n` and a `cart`
    branch: str = "if (n == {n}) {{ rate(); }} else\n"
    last_branch: str = "{ rate(); }"


_IN_A_CLASS = """class Cart {
    Cart add() { return this; }
    static int rate() { return 1; }
    static void pay(int n, Cart cart) {\nBODY\n}
}
"""
_SYNTAXES = {
    "csharp": _Syntax("Cart.cs", _IN_A_CLASS),
    "java": _Syntax("Cart.java", _IN_A_CLASS),
    "typescript": _Syntax(
        "cart.ts",
        "class Cart { add(): Cart { return this; } }\nfunction rate() { return 1; }\n"
        "function pay(n: number, cart: Cart) {\nBODY\n}\n",
    ),
    "go": _Syntax(
        "cart.go",
        "package shop\ntype Cart struct{}\nfunc (c Cart) add() Cart { return c }\n"
        "func rate() int { return 1 }\nfunc pay(n int, cart Cart) {\nBODY\n}\n",
        "if n == {n} {{\nrate()\n}} else ",
    ),
    "rust": _Syntax(
        "main.rs",
        "struct Cart;\nimpl Cart { fn add(self) -> Cart { self } }\nfn rate() -> u32 { 1 }\n"
        "fn pay(mut n: u32, cart: Cart) {\nBODY\n}\n",
        "if n == {n} {{ rate(); }} else\n",
    ),
    "python": _Syntax(
        "cart.py",
        "class Cart:\n def add(self) -> 'Cart': ...\ndef rate(): return 1\n"
        "def pay(n: int, cart: Cart):\n BODY\n",
        "if n == {n}: rate()\n el",
        "se: rate()",
    ),
}


def chains(language, size):
    """A sum, a chain of methods and a chain of `else if`."""
    syntax = _SYNTAXES[language]
    line_break = " \\\n" if language == "python" else "\n"
    statements = [
        "n = " + f"rate() +{line_break}" * size + "1;",
        "cart." + f"add().{line_break}" * size + "add();",
        _repeated(syntax.branch, size) + syntax.last_branch,
    ]
    return {syntax.path: syntax.around.replace("BODY", "\n ".join(statements))}


SHAPES = {
    "rust-globs": Shape(rust_globs),
    "typescript-index": Shape(typescript_index),
    "python-stars": Shape(python_stars, rows_are_quadratic=True),
    "java-overloads": Shape(java_overloads),
    "csharp-overloads": Shape(csharp_overloads),
    "typescript-overloads": Shape(typescript_overloads),
    "python-overloads": Shape(python_overloads),
    "rust-from-impls": Shape(rust_from_impls),
    "csharp-inheritance": Shape(csharp_inheritance),
    "java-inheritance": Shape(java_inheritance),
    "python-inheritance": Shape(python_inheritance),
    "typescript-inheritance": Shape(typescript_inheritance),
    "typescript-union": Shape(typescript_union, size=210),
    **{f"{language}-chains": Shape(partial(chains, language), size=210) for language in _SYNTAXES},
}


def cost_of_eating(repo):
    """Work is how often a function is entered or left, in any thread. Unlike time, it is steady."""
    events = itertools.count()

    def count(frame, event, argument):
        next(events)

    threading.setprofile(count)
    sys.setprofile(count)
    try:
        repo.eat(jobs=1)
    finally:
        sys.setprofile(None)
        threading.setprofile(None)
    counts = " + ".join(f"(SELECT count(*) FROM {view})" for view in ("nodes", "adj", "labels"))
    (rows,) = repo.column(f"SELECT {counts}")
    return Cost(rows, next(events))
