"""Rust truth: asks rust-analyzer for the definition of every called name, in macros' arguments too.

usage: truth_rust.py ROOT REGISTRY      (prints the facts that compilers.py describes)
RUST_SRC_PATH names the standard library's sources, unless rustc's sysroot holds them.
"""

import os
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import rust_project
from lsp import Position, Server

_TOKEN = re.compile(
    r"""//[^\n]*|/\*.*?\*/|[bc]?r(\#*)".*?"\1|[bc]?"(?:\\.|[^"\\])*"|b?'(?:\\.[^']*|[^'\\])'"""
    r"|(?P<code>(?:r\#|['$])?\w+|::|->|=>|\S)",
    re.DOTALL,
)
_KEYWORDS = {
    "as",
    "break",
    "else",
    "fn",
    "for",
    "if",
    "impl",
    "in",
    "let",
    "match",
    "move",
    "mut",
    "pub",
    "return",
}
_KEYWORDS |= {"const", "dyn", "where", "while"}
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}
# rust-analyzer follows these through the standard library's blanket impls, to `from`, `fmt` and the
# like.
_FORWARDED = {"into", "try_into", "to_string", "parse"}
_METHOD, _ENUM, _TRAIT, _FUNCTION, _VARIANT, _STRUCT, _IMPL = (
    6,
    10,
    11,
    12,
    22,
    23,
    19,
)  # LSP's symbol kinds


class Token(NamedTuple):
    text: str
    at: Position


class Definition(NamedTuple):
    name: str
    kind: str
    enum: Position | None


def emit(*fields):
    print(
        *(":".join(map(str, field)) if isinstance(field, Position) else field for field in fields),
        sep="\t",
    )


def position(path, point):
    return Position(path, point["line"] + 1, point["character"])


def tokens_of(path):
    text, line, seen = path.read_text("utf-8"), 1, 0
    for match in _TOKEN.finditer(text):
        if match["code"]:
            line, seen = line + text.count("\n", seen, match.start()), match.start()
            column = len(text[text.rfind("\n", 0, seen) + 1 : seen].encode("utf-16-le")) // 2
            yield Token(match["code"].removeprefix("r#"), Position(path, line, column))


class File:
    def __init__(self, server, root, path):
        self.path, self.name = path, path.relative_to(root).as_posix()
        self.tokens = [*tokens_of(path), *[Token("", Position(path, sys.maxsize, 0))] * 3]
        self.texts = {token.at: token.text for token in self.tokens}
        self.definitions, self.scopes = {}, []
        self.inactive = [
            (position(path, problem["range"]["start"]), position(path, problem["range"]["end"]))
            for problem in server.ask("diagnostic", path)["items"]
            if problem.get("code") == "inactive-code"
        ]
        self.is_linked = "Does not belong to any crate" not in server.status(path)
        emit("def", self.name, self.name, 0, "<module>", "module", "", 0, 0)
        self._define(server, server.ask("documentSymbol", path), self.name, None)

    def _define(self, server, symbols, scope, owner):
        for symbol in symbols or ():
            start, end = (position(self.path, symbol["range"][side]) for side in ("start", "end"))
            at, inner = position(self.path, symbol["selectionRange"]["start"]), scope
            if symbol["kind"] in (_FUNCTION, _METHOD):
                has_body = self.texts.get(end._replace(column=end.column - 1)) != ";"
                kind = (
                    ("method" if owner in (_IMPL, _TRAIT) else "function")
                    if has_body
                    else "signature"
                )
            else:
                kind = "class" if symbol["kind"] in (_STRUCT, _ENUM, _VARIANT, _TRAIT) else None
            if kind:
                inner, name = at, symbol["name"].removeprefix("r#")
                self.definitions[at] = Definition(name, kind, scope if owner == _ENUM else None)
                self.scopes.append((start, end, at))
                emit("def", at, self.name, at.line, name, kind, scope, start.line, end.line)
                if not self.is_active(at):
                    emit("inactive", at)
                elif owner == _IMPL:
                    for base in set(server.locate("declaration", at)) - {at}:
                        emit("overrides", at, base)
            self._define(server, symbol.get("children"), inner, symbol["kind"])

    def is_active(self, at):
        return self.is_linked and not any(start <= at < end for start, end in self.inactive)

    def scope_of(self, at):
        return next(
            (key for start, end, key in reversed(self.scopes) if start <= at < end), self.name
        )

    def after_group(self, i):
        opener, depth = self.tokens[i].text, 0
        for j in range(i, len(self.tokens)):
            depth += (self.tokens[j].text == opener) - (self.tokens[j].text == _CLOSERS[opener])
            if not depth:
                return j + 1
        return i + 1

    def names(self):
        """Each name outside attributes, its index, and the token past its type arguments."""
        texts, i = [token.text for token in self.tokens], 0
        while texts[i]:
            if texts[i] == "#" and "[" in texts[i + 1 : i + 3]:
                i = self.after_group(texts.index("[", i))
                continue
            if (
                texts[i].isidentifier()
                and texts[i] not in _KEYWORDS
                and texts[i - 1] not in ("fn", "struct", "enum")
            ):
                yield (
                    i,
                    texts[
                        self.after_group(i + 2) if texts[i + 1 : i + 3] == ["::", "<"] else i + 1
                    ],
                )
            i += 1


class Oracle:
    def __init__(self, server, files):
        self.server = server
        self.definitions = {at: each for file in files for at, each in file.definitions.items()}
        self.named = {"Self": []}
        for at, each in self.definitions.items():
            self.named.setdefault(each.name, []).append(at)
        self.macros, self.macro_bodies, self.in_macros = set(), set(), defaultdict(set)
        for file in files:
            self._read_macros(file)

    def _read_macros(self, file):
        names = list(file.names())
        for i, _ in names:
            if file.tokens[i].text == "macro_rules" and file.tokens[i + 3].text in _CLOSERS:
                end = file.after_group(i + 3)
                self.macros.add(file.tokens[i + 2].at)
                inside = [(file.tokens[j], after) for j, after in names if i + 3 < j < end]
                self.macro_bodies.update(token.at for token, _ in inside)
                self.in_macros[file.tokens[i + 2].text] |= {
                    token.text for token, after in inside if after in "(!"
                }

    def _generated_by(self, macro, found):
        for name in self.in_macros.get(macro, set()) - found:
            found.add(name)
            self._generated_by(name, found)
        return found

    def _targets(self, token):
        found = self.server.locate("definition", token.at)
        if token.text == "Self":  # leads to the type's name in the impl's header
            found += [
                each
                for at in found
                if at not in self.definitions
                for each in self.server.locate("definition", at)
            ]
        return found

    def _judge(self, scope, token, following):
        targets = self._targets(token)
        if not targets and following == "(":
            emit("unresolved", scope, token.text)
        for at in targets:
            own = self.definitions.get(at)
            if own and own.kind == "class":
                for constructed in filter(
                    None, (at if following in "({" or own.enum else None, own.enum)
                ):
                    emit("unjudged", scope, constructed, "construction")
            elif following != "(":
                emit("unjudged", scope, at, "reference")
            elif own and token.text in _FORWARDED and own.name != token.text:
                emit("unjudged", scope, at, "generated")
            else:
                emit("call", scope, at, token.at.line)

    def read(self, file):
        for i, following in file.names():
            token = file.tokens[i]
            if token.at in self.definitions or not (following in "(!" or token.text in self.named):
                continue
            scope = file.scope_of(token.at)
            if following == "!" and file.tokens[i + 2].text != "=":
                for name in self._generated_by(token.text, set()):
                    for at in self.named.get(name, ()):
                        emit("unjudged", scope, at, "generated")
                for at in self.macros.intersection(self.named.get(token.text, ())):
                    emit("unjudged", scope, at, "macro")
            elif file.is_active(token.at) and token.at not in self.macro_bodies:
                self._judge(scope, token, following)
            elif following in "({":
                emit("unresolved", scope, token.text)


def main():
    root, registry = map(Path, sys.argv[1:])
    rustc = subprocess.run(
        ["rustc", "--print", "sysroot"], stdin=subprocess.DEVNULL, capture_output=True, timeout=60
    )
    sysroot = rustc.stdout.decode().strip()
    library = os.environ.get("RUST_SRC_PATH", f"{sysroot}/lib/rustlib/src/rust/library")
    if not Path(library, "core").exists():
        sys.exit(f"the standard library's sources are not in {library}: set RUST_SRC_PATH")
    project = {
        "sysroot": sysroot,
        "sysroot_src": library,
        "crates": rust_project.crates(root, registry),
    }
    project["sysroot_project"] = {"crates": rust_project.standard_crates(library)}
    options = {
        "linkedProjects": [project],
        "checkOnSave": False,
        "cachePriming": {"enable": False},
        "cargo": {"buildScripts": {"enable": False}},
        "procMacro": {"enable": False},
    }
    server = Server(["rust-analyzer"], root, os.environ | {"CARGO_NET_OFFLINE": "true"}, options)
    try:
        server.wait_until_loaded()
        emit("oracle", f"rust-analyzer {server.info['serverInfo']['version']}")
        files = [File(server, root, path) for path in sorted(root.rglob("*.rs"))]
        oracle = Oracle(server, files)
        for file in files:
            oracle.read(file)
    finally:
        server.close()


if __name__ == "__main__":
    main()
