"""All that may run when something runs: the edges, and deliberately generous guesses beside them.

These links serve only to choose tests. They are never stored, and never shown as edges.

To be reached means: for a function, to run; for a class, to have instances; for a variable, to be read; for a module,
to be imported. A guess about a method holds only for the tests that also reach its class.
"""

from __future__ import annotations

import posixpath
import re
from bisect import bisect_left
from collections import defaultdict
from typing import NamedTuple

from graphy.build.languages import COMPILED, family_of
from graphy.features.impact import strings
from graphy.features.impact.results import Test
from graphy.features.impact.suite import JS, PYTEST
from graphy.store.own import FUNCTIONS, Definition, Label, Own, Use
from graphy_resolvers.binding import reasons

EDGE = ""
AT_IMPORT = "code that runs on import"
BY_NAME = "an unresolved use of the same name"
BY_FRAMEWORK = "a method that the language or a framework may call"
REGISTERED = "a registered callback"
BY_GETATTR = "dispatch by getattr"
BY_STRING = "a name in a string"
LOADED = "a module that may be loaded dynamically"

# Keys that stand for no node. Each begins with a space.
_ANY_GETATTR, _FOREIGN_CALL, ANY_IMPORT, _ANY_SCRIPT = " getattr", " foreign", " import", " script"

PLAIN_DECORATORS = frozenset({
    "abstractmethod", "asynccontextmanager", "cache", "cached_property", "classmethod", "contextmanager", "dataclass",
    "deleter", "deprecated", "final", "fixture", "getter", "lru_cache", "overload", "override", "property",
    "runtime_checkable", "setter", "staticmethod", "total_ordering", "unique", "wraps",
    "Deprecated", "FunctionalInterface", "NonNull", "Nullable", "Obsolete", "SafeVarargs", "SuppressWarnings",
    "allow", "cfg", "cfg_attr", "cold", "derive", "doc", "inline", "must_use", "non_exhaustive", "repr", "track_caller",
})  # fmt: skip
PLAIN_BASES = re.compile(
    r"object|Generic|Protocol|ABC|NamedTuple|TypedDict|\w*(Error|Exception|Warning|Enum)"
)
# What the standard libraries call on objects that are passed to them.
PROTOCOL_NAMES = frozenset({
    "close", "constructor", "default", "emit", "fileno", "filter", "flush", "format", "get", "handleEvent", "isatty",
    "items", "keys", "next", "read", "readable", "readinto", "readline", "return", "seek", "seekable", "send", "tell",
    "then", "throw", "toJSON", "toString", "valueOf", "writable", "write", "writelines", "readlines", "truncate",
    "readObject", "readResolve", "writeObject", "writeReplace", "Deconstruct", "Dispose", "Equals", "GetAwaiter",
    "GetEnumerator", "GetHashCode", "ToString", "equals", "hashCode",
})  # fmt: skip
# Go's types satisfy the standard library's interfaces without saying so.
_GO_PROTOCOL = re.compile(
    r"As|Close|Error|Format|(Go)?String|Is|Len|Less|(Unm|M)arshal\w*|Pop|Push|Read\w*|RoundTrip|Scan|Seek|ServeHTTP|Set"
    r"|Swap|Unwrap|Value|Write\w*|Open|Stat|Name|Handle|Enabled|LogValue|Accept|Addr|Done|Err|Deadline|Flush|Header"
)
_CONTAINER = re.compile(
    r"builtins\.(dict|list|set|str|tuple)|(typing|collections\.abc)\.\w*(Mapping|Sequence|Set|Iter\w+)"
)
_CONTAINER_NAMES = frozenset(name for kind in (dict, list, set, str) for name in dir(kind))
_IMPORTERS = re.compile(
    r"importlib\.(import_module|reload|util\.module_from_spec|machinery)|pkgutil\.(?!get_data)|runpy\."
    r"|builtins\.(__import__|exec)$|.*\.import_string$"
)
_BESIDE_PRODUCT = re.compile(
    r"(^|/)(examples?|samples?|docs?|docs_src|bench(marks?)?|scripts)/|(^|/)(setup|noxfile)\.py$"
)
_WRAPS_ONLY = re.compile(
    r"(attrs?|backoff|click|numba|tenacity|typing|typing_extensions)(://func/|\.\w+$)"
)
_LOADING_FRAMEWORKS = frozenset(
    {"alembic", "celery", "django", "pluggy", "scrapy", "sphinx", "stevedore"}
)
_CONTAINERS_OF_SERVICES = re.compile(
    r"org\.springframework\.|io\.(quarkus|micronaut)\.|Microsoft\.(AspNetCore|Extensions\.Dependency)|MediatR\b"
)
_REFLECTS = re.compile(
    r"java\.(lang\.Class\.forName|util\.ServiceLoader\.load)|System\.(Activator\.|Reflection\.Assembly)"
)
_SPAWNERS = re.compile(
    r"subprocess\.|os\.(system|popen|spawn|exec)|child_process\b|asyncio\.create_subprocess|os/exec\b"
    r"|java\.lang\.ProcessBuilder|std(::|\.)process(::|\.)Command|System\.Diagnostics\.Process"
)
_RUNNERS = re.compile(
    r"_?pytest\b|(npm\+)?(@types/)?(@?vitest|@?jest|mocha|chai)\b|(org\.)?junit\b|Xunit\b|NUnit\b"
)


def by_name(name: str) -> str:
    return f" name {name}"


def as_member(name: str) -> str:
    return f" member {name}"


def test_key(number: int) -> str:
    return f" {number}"


def is_test_key(key: str) -> bool:
    return key[0] == " " and key[1:].isdigit()


class Link(NamedTuple):
    dst: str
    given: str  # a class or module that must be reached too, if any
    how: str


class Links:
    def __init__(self, own: Own, tests: list[Test]) -> None:
        self.out: dict[str, set[Link]] = defaultdict(set)
        self._own = own
        self._by_dotted = {node.dotted: node for node in own.nodes.values()}
        self._used, self._used_by_product = set[str](), set[str]()
        for use in own.uses:
            if use.src != use.dst:
                used = (
                    use.src if use.edge_type == "overrides" else use.dst
                )  # an override is used through its base
                self._used.add(used)
                if not own.nodes[use.src].is_test and not _only_names(
                    own.nodes[use.src], use.edge_type
                ):
                    self._used_by_product.add(used)
        self._callers_of_code = {use.src for use in own.uses if use.edge_type == "calls"}
        self._callers_of_code |= {
            x.src
            for x in own.labels
            if x.edge_type == "calls" and x.reason not in (reasons.STDLIB, reasons.BUILTIN)
        }
        bases = [
            x for x in own.labels if x.edge_type == "inherits" and not PLAIN_BASES.fullmatch(x.name)
        ]
        self._containers = {x.src for x in bases if _CONTAINER.fullmatch(x.literal or "")}
        self._open = {x.src for x in bases if not _CONTAINER.fullmatch(x.literal or "")}
        self._wrappers = {
            own.parents[x.src] for x in own.labels if x.name == "wraps" and x.src in own.parents
        }
        self._wrappers |= {x.src for x in own.labels if x.name == "update_wrapper"}
        self._protocols = {
            x.src for x in own.labels if x.edge_type == "inherits" and x.name == "Protocol"
        }
        self._registries = _registries(own)
        self._getattrs: list[Label] = []
        self._imports: list[Label] = []
        self._module_readers: set[str] = set()
        self._ring_names: dict[str, bool] = {}
        for use in own.uses:
            self._add_use(use)
        for label in own.labels:
            self._add_label(label)
        test_ids = {test.node.id for test in tests}
        test_ids |= {id for test in tests if test.node.language in COMPILED for id in test.around}
        for node in own.nodes.values():
            if node.kind == "module":
                self._add_module(node, is_test=node.id in test_ids)
            elif node.id not in test_ids and (parent := own.parent(node.id)):
                self._add_definition(node, parent)
        self._add_strings()
        for number, test in enumerate(tests):
            self._add_test(test_key(number), test)

    def _link(self, src: str, dst: str, how: str, given: str = "") -> None:
        self.out[src].add(Link(dst, given, how))

    def _definer(self, id: str) -> str:
        """The function or module whose running makes this definition."""
        node = self._own.nodes[id]
        while node.kind != "module" and (parent := self._own.parent(node.id)):
            if (node := parent).kind in FUNCTIONS:
                break
        return node.id

    def _add_use(self, use: Use) -> None:
        nodes = self._own.nodes
        src, dst = nodes[use.src], nodes.get(use.dst)
        if use.has("type_only"):
            return
        if use.edge_type == "overrides":
            owner = self._own.parents.get(use.src, "")
            self._link(use.dst if dst else owner, use.src, EDGE if dst else BY_FRAMEWORK, owner)
        elif not dst:
            self._add_foreign(
                src, use.dst.partition("://")[2].partition("/")[2], use.edge_type, use.dst
            )
        elif use.edge_type == "imports":
            if (module := self._own.module_of(use.dst)) and not _only_names(src, use.edge_type):
                self._link(
                    self._own.at(use.file, use.line).id if use.has("lazy") else use.src,
                    module.id,
                    AT_IMPORT,
                )
        else:
            self._link(use.src, dst.id, EDGE)
            if dst.kind == "module":  # as a value, from which any member may be taken
                self._link(use.src, f" value {dst.id}", EDGE)
                self._link(
                    use.src,
                    f" all {dst.id}",
                    EDGE,
                    _ANY_GETATTR if dst.language == "python" else "",
                )
            if self._is_at_definition(use, src, dst):
                self._link(self._definer(use.src), use.dst, AT_IMPORT)
            owner_node = self._own.parent(dst.id)
            if (
                dst.language in COMPILED
            ):  # what may stand in for a member is known, from `overrides`
                return
            if (
                dst.kind in ("method", "var")
                and owner_node
                and owner_node.kind not in (*FUNCTIONS, "module")
            ):
                is_abstract = (
                    dst.kind == "var"
                    or owner_node.kind != "class"
                    or owner_node.id in self._protocols
                )
                self._link(use.src, f" {'member' if is_abstract else 'fake'} {dst.name}", BY_NAME)

    def _is_at_definition(self, use: Use, src: Definition, dst: Definition) -> bool:
        """Whether the use happens when `src` is defined, whether or not `src` is ever used."""
        if src.kind == "module" or use.edge_type == "inherits":
            return False
        if src.kind in FUNCTIONS:
            return use.edge_type == "decorates" or (
                use.edge_type == "calls" and use.line < src.line
            )
        if src.kind != "var":
            return True
        if dst.kind == "class":  # its instance is reached through the variable
            return src.id not in self._used and use.edge_type == "calls"
        return use.edge_type == "calls" or (
            dst.kind in FUNCTIONS and src.id in self._callers_of_code
        )

    def _add_foreign(self, src: Definition, name: str, edge_type: str, corpus: str) -> None:
        """A use of a dependency, which may call back."""
        if edge_type == "imports":
            if name.partition(".")[0] in _LOADING_FRAMEWORKS or (
                src.is_test and _CONTAINERS_OF_SERVICES.match(name)
            ):
                self._link(src.id, ANY_IMPORT, LOADED)
        elif _IMPORTERS.match(name):
            self._link(src.id, ANY_IMPORT, LOADED)
        elif not _RUNNERS.match(corpus):
            self._link(src.id, _FOREIGN_CALL, BY_FRAMEWORK)

    def _add_label(self, label: Label) -> None:
        src, literal = self._own.nodes[label.src], label.literal or ""
        if label.reason not in reasons.SETTLED:
            if label.reason == reasons.DYNAMIC:
                owners = label.text.split(".")[-2:-1] or [""]
                self._link(label.src, f" catch-all {owners[0]}", BY_NAME)
            if label.reason != reasons.UNKNOWN_VALUE and not label.name.startswith("__"):
                is_member = (
                    label.reason == reasons.UNKNOWN_RECEIVER
                    or label.reason == reasons.EXTERNAL_BASE
                )
                self._link(label.src, (as_member if is_member else by_name)(label.name), BY_NAME)
        elif label.reason not in (reasons.STDLIB, reasons.BUILTIN):
            self._add_foreign(src, literal, label.edge_type, literal)
        elif label.edge_type == "imports":
            return
        elif literal in (
            "builtins.getattr",
            "builtins.dir",
            "builtins.vars",
            "inspect.getmembers",
            "Reflect.get",
        ):
            self._getattrs += [label] * (
                src.name != "__getattr__"
            )  # a proxy only passes on the names that others use
        elif literal in ("builtins.globals", "builtins.eval"):
            self._link(label.src, f" all {self._own.modules[label.file].id}", BY_GETATTR)
        elif literal == "sys.modules":
            self._module_readers.add(label.src)
        elif _IMPORTERS.match(literal) or _REFLECTS.match(literal):
            self._imports.append(label)
        elif src.is_test and _SPAWNERS.match(literal):
            self._link(label.src, _ANY_SCRIPT, LOADED)

    def _add_module(self, module: Definition, is_test: bool) -> None:
        everything = f" all {module.id}"
        self._link(everything, module.id, EDGE)
        for member in self._own.members.get(module.id, ()):
            self._link(everything, member.id, BY_GETATTR)
            for owner in (module.name, "") if member.name == "__getattr__" else ():
                self._link(f" catch-all {owner}", member.id, BY_NAME, module.id)
            if member.name.startswith("pytest_") or (
                member.name == "init" and module.language == "go"
            ):
                self._link(module.id, member.id, BY_FRAMEWORK)
        folder = posixpath.dirname(module.file)
        if module.language == "go":
            self._link(f" package {folder}", module.id, AT_IMPORT)
        while module.language == "python" and folder:
            if package := self._own.modules.get(f"{folder}/__init__.py"):
                self._link(module.id, package.id, AT_IMPORT)
            folder = posixpath.dirname(folder)
        name = posixpath.basename(module.file)
        if is_test or name.startswith("test_") or name == "conftest.py":
            return
        if not module.is_test:
            self._link(_ANY_SCRIPT, everything, LOADED)
        if module.id not in self._used_by_product:
            # What is no part of the product is loaded only if something spells its name.
            is_apart = module.is_test or _BESIDE_PRODUCT.search(module.file)
            self._link(ANY_IMPORT, everything, LOADED, f" word {module.name}" if is_apart else "")
            if (
                module.is_test
                and family_of(module.language) == "typescript"
                and module.id not in self._used
            ):
                self._link(" js setup", everything, LOADED)

    def _add_definition(self, node: Definition, parent: Definition) -> None:
        is_member = parent.kind not in (*FUNCTIONS, "module")
        if parent.kind not in FUNCTIONS or node.language != "python":
            # A receiver of unknown type can be a module only if that module is passed around.
            given = f" value {parent.id}" if parent.kind == "module" else parent.id
            self._link(as_member(node.name), node.id, BY_NAME, given)
            self._link(by_name(node.name), node.id, BY_NAME, parent.id)
        if self._is_registered(node):
            holder = parent.id if is_member else self._definer(node.id)
            for registry in self._registries.get(node.id, ()) or [holder]:
                self._link(registry, node.id, REGISTERED, holder)
        if node.kind == "class":
            self._add_class(node)
        if node.language in COMPILED:
            self._add_compiled(node, parent)
        if parent.kind in FUNCTIONS and node.id not in self._used:
            self._link(parent.id, node.id, REGISTERED)  # as a method of an object that is passed on
        if not is_member:
            return
        if node.is_test:
            self._link(f" fake {node.name}", node.id, BY_NAME, parent.id)
        is_special = node.name.startswith("__") and node.name.endswith("__")
        is_literal = parent.kind == "var" and node.id not in self._used
        is_common = (
            node.name in ("default", "filter", "format", "get", "send")
            and node.id in self._used_by_product
        )
        is_protocol = node.name in PROTOCOL_NAMES and not is_common
        is_protocol |= node.name in _CONTAINER_NAMES and not self._containers.isdisjoint(
            self._own.lineage(parent.id)
        )
        is_read_unseen = node.kind not in FUNCTIONS and node.id not in self._used_by_product
        if (
            is_special
            or is_literal
            or is_read_unseen
            or is_protocol
            or not node.name.isidentifier()
        ):
            self._link(parent.id, node.id, BY_FRAMEWORK)
            return
        self._link(f" methods {parent.id}", node.id, BY_GETATTR, parent.id)
        if node.id not in self._used_by_product:
            self._link(_ANY_GETATTR, node.id, BY_GETATTR, parent.id)
        if node.language == "rust" and self._own.signatures[node.id].startswith("pub"):
            return  # it is of no trait, so only code that names it can run it
        if self._is_open(
            parent.id, by_unread_base=node.kind != "var" and node.id in self._used_by_product
        ):
            self._link(parent.id, node.id, BY_FRAMEWORK)
        elif node.id not in self._used or self._is_named_by_ring(node.name):
            self._link(_FOREIGN_CALL, node.id, BY_FRAMEWORK, parent.id)

    def _add_compiled(self, node: Definition, parent: Definition) -> None:
        if (
            parent.kind == "module" and node.kind not in FUNCTIONS
        ):  # using a type initialises its fields
            self._link(node.id, parent.id, AT_IMPORT)
        if node.kind == "method" and parent.kind != "module":
            self._link(
                node.id, parent.id, EDGE
            )  # as by a static method, or in a type that is never built by name
            if node.language == "go" and _GO_PROTOCOL.fullmatch(node.name):
                self._link(parent.id, node.id, BY_FRAMEWORK)

    def _add_class(self, node: Definition) -> None:
        bases, definer = self._own.lineage(node.id)[1:], self._definer(node.id)
        for base in self._own.bases.get(node.id, ()):
            self._link(f" methods {base}", f" methods {node.id}", BY_GETATTR)
        hooks = [
            m
            for base in bases
            for m in self._own.members.get(base, ())
            if m.name == "__init_subclass__"
        ]
        for hook in hooks:
            self._link(definer, hook.id, AT_IMPORT)
        is_derived = bases or node.id in self._open
        if not node.is_test and (hooks or (is_derived and node.id not in self._used_by_product)):
            self._link(definer, node.id, REGISTERED)  # its base may keep a list of its heirs

    def _is_registered(self, node: Definition) -> bool:
        decorators = self._own.decorators.get(node.id, ())
        return any(
            name not in PLAIN_DECORATORS and id not in self._wrappers and not _WRAPS_ONLY.match(id)
            for name, id in decorators
        )

    def _is_open(self, id: str, by_unread_base: bool) -> bool:
        """Whether a base from outside the repo may call its methods. If that base was read, its overrides are known."""
        lineage = self._own.lineage(id)
        return any(
            each in self._open or (not by_unread_base and each not in self._own.nodes)
            for each in lineage
        )

    def _is_named_by_ring(self, name: str) -> bool:
        if name not in self._ring_names:
            labels = self._own.generation.index.labels_named(name)
            unresolved = (
                x for x in labels if x.reason not in reasons.SETTLED and not _RUNNERS.match(x.src)
            )
            self._ring_names[name] = any(label.src not in self._own.nodes for label in unresolved)
        return self._ring_names[name]

    def _add_strings(self) -> None:
        own, literal_lines = self._own, set()
        forward = sorted(
            {
                node.name
                for node in own.nodes.values()
                if node.kind != "module" and not node.name.startswith("test")
            }
        )
        backward = sorted(name[::-1] for name in forward)
        module_names = {module.name for module in own.modules.values()}
        for file, line, text, place, is_looked_up in strings.spelled(own):
            dotted, targets = text.replace(":", ".").strip("."), []
            if place != "whole" and len(text) > 2 and "." not in text:
                if is_looked_up or "_" in text:
                    names = (
                        _starting(forward, text)
                        if place == "start"
                        else [n[::-1] for n in _starting(backward, text[::-1])]
                    )
                    targets = [*map(by_name, names)]
            elif place == "start" and text.endswith("."):
                targets = [
                    f" all {m.id}"
                    for m in own.modules.values()
                    if f".{text.lstrip('.')}" in f".{m.dotted}"
                ]
            elif is_looked_up or "." in dotted:
                targets = [
                    *self._named(dotted),
                    *[by_name(dotted.rpartition(".")[2])] * is_looked_up,
                ]
            if is_looked_up and (place == "whole" or targets):
                literal_lines.update({(file, line), (file, line - 1)})
            targets += [
                f" word {word}" for word in module_names.intersection(re.split(r"[./:]", text))
            ]
            if not targets:
                continue
            holder = own.at(file, line)
            for target in targets:
                self._link(holder.id, target, BY_STRING)
                if holder.kind == "var":  # as a setting, which a framework reads
                    self._link(self._definer(holder.id), target, BY_STRING)
        for label in self._getattrs:
            if (label.file, label.line) not in literal_lines:
                self._add_getattr(label)
        for label in self._imports:
            if (label.file, label.line) not in literal_lines:
                self._link(label.src, ANY_IMPORT, LOADED)

    def _named(self, dotted: str) -> list[str]:
        node = self._by_dotted.get(dotted) or self._own.modules.get(dotted)
        if not node:  # perhaps by way of a re-export
            package, _, name = dotted.rpartition(".")
            return (
                [self._by_dotted[package].id, by_name(name)] if package in self._by_dotted else []
            )
        module = self._own.module_of(node.id)
        return (
            [f" all {node.id}"]
            if node.kind == "module"
            else [node.id, *([module.id] if module else [])]
        )

    def _add_getattr(self, label: Label) -> None:
        """The name is not known: it may be any method of the class that asks, or any with no other use."""
        self._link(label.src, _ANY_GETATTR, BY_GETATTR)
        if label.src in self._module_readers:
            self._link(label.src, f" all {self._own.modules[label.file].id}", BY_GETATTR)
        owner = self._own.parent(label.src)
        while owner and owner.kind in FUNCTIONS:
            owner = self._own.parent(owner.id)
        for id in self._own.lineage(owner.id) if owner and owner.kind == "class" else ():
            self._link(label.src, f" methods {id}", BY_GETATTR)

    def _add_test(self, key: str, test: Test) -> None:
        for id in (test.node.id, *test.around, *([test.holder.id] if test.holder else [])):
            self._link(key, id, EDGE)
        self._link(key, test.module.id, AT_IMPORT)
        if test.runner == JS:
            self._link(key, " js setup", LOADED)
            self._link(key, f" all {test.module.id}", EDGE)
        if test.node.language == "go":
            self._link(key, f" package {posixpath.dirname(test.module.file)}", AT_IMPORT)
        if test.runner != PYTEST:
            return
        folder = test.module.file
        while folder:
            folder = posixpath.dirname(folder)
            if conftest := self._own.modules.get(posixpath.join(folder, "conftest.py")):
                self._link(key, conftest.id, AT_IMPORT)


def _only_names(src: Definition, edge_type: str) -> bool:
    """Whether this is an import that runs nothing."""
    return edge_type == "imports" and src.language in COMPILED and src.language != "go"


def _registries(own: Own) -> dict[str, list[str]]:
    """For a function under `@app.route`: the variable `app`, where the repo is seen to do more with it than that."""
    found: dict[str, list[str]] = defaultdict(list)
    read = set()
    decorating = {
        (x.src, x.line) for x in own.uses if x.edge_type == "decorates" and "://method/" in x.dst
    }
    for use in own.uses:
        src, dst = own.nodes[use.src], own.nodes.get(use.dst)
        if dst and dst.kind == "var" and use.edge_type == "references":
            if (
                src.kind == "func"
                and use.line < src.line
                and len(own.decorators.get(src.id, ())) == 1
            ):
                found[src.id] += [dst.id] if (use.src, use.line) in decorating else []
            elif use.line >= src.line:
                read.add(dst.id)
    return {id: held for id, held in found.items() if len(held) == 1 and held[0] in read}


def _starting(ordered: list[str], start: str) -> list[str]:
    return ordered[bisect_left(ordered, start) : bisect_left(ordered, f"{start}\U0010ffff")]
