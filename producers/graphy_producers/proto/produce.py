"""One `.proto` file's bytes to its facts and its shapes."""

from __future__ import annotations

from tree_sitter import Node

from graphy_producers import facts as f
from graphy_producers import proto as p
from graphy_producers.proto.terms import TypeName
from graphy_producers.syntax.builder import Builder
from graphy_producers.syntax.shapes import FileShape, Style, shapes_of
from graphy_producers.syntax.text import source_text
from graphy_producers.syntax.trees import grammar, has_child, parse, parts, syntax_problem

_OPTIONS = (p.GO_PACKAGE, p.JAVA_PACKAGE, p.JAVA_OUTER_CLASS, p.CSHARP_NAMESPACE)
_FIELDS = ("field", "map_field", "oneof_field", "enum_field")
_TYPE_NAME = "message_or_enum_type"

_STYLE = Style(
    transparent=frozenset({"empty_statement"}),
    synonyms={},
    wrappers=frozenset(),
    imports=frozenset({"import"}),
    literal=lambda node, text: (node.text or b"")[1:-1].decode() if node.type == "string" else None,
    is_inert=lambda node, text: node.type == "empty_statement",
)


def produce(data: bytes, path: str) -> f.Facts:
    _, _, facts = _lower(data)
    return facts


def shapes(data: bytes, path: str) -> FileShape:
    return shapes_of(*_lower(data), _STYLE)


def _lower(data: bytes) -> tuple[Builder, Node, f.Facts]:
    text = source_text(data)
    source = text.encode()
    root = parse(grammar("proto"), source)
    walk = _Walk(text, source)
    walk.statements(root, f.TOP)
    walk.note_deprecation(f.TOP, walk.is_deprecated(root))
    return walk, root, walk.finish("", syntax_problem(root))


def _child(node: Node, node_type: str) -> Node | None:
    return next((child for child in node.named_children if child.type == node_type), None)


class _Walk(Builder):
    def statements(self, holder: Node, parent: str) -> None:
        for node in parts(holder):
            kind = node.type
            self.owner = parent
            if kind in (p.MESSAGE, p.ENUM, p.SERVICE):
                self._block(node, parent)
            elif kind in _FIELDS:
                self._field(node, parent)
            elif kind == "oneof":  # its fields are the message's
                self._field(node, parent)
                self.statements(node, parent)
            elif kind == p.RPC:
                self._rpc(node, parent)
            elif kind == "extend":
                self._extension(node, parent)
            elif node.is_error:
                self.statements(node, parent)
            elif not parent:
                self._heading(node)

    def _heading(self, node: Node) -> None:
        written = parts(node)
        if node.type == p.PACKAGE and written:
            self.declares[f"{p.PACKAGE} {self._name(written[0])}"] = None
        elif node.type == "option" and len(written) == 2 and self.text(written[0]) in _OPTIONS:
            self.declares[f"{self.text(written[0])} {self.text(written[1])[1:-1]}"] = None
        elif node.type == "import" and (path := node.child_by_field_name("path")):
            specifier = self.text(path)[1:-1]
            module = self.module(specifier)
            self.scopes.setdefault(p.IMPORTS, {})[specifier] = module
            is_public = has_child(node, "public")
            if is_public:
                self.scopes.setdefault(p.PUBLIC_IMPORTS, {})[specifier] = module
            flags = f.REEXPORT if is_public else 0
            self.site(f.IMPORTS, module, specifier, specifier, path, flags)

    def _block(self, node: Node, parent: str) -> None:
        kind = node.type
        name = _child(node, f"{kind}_name")
        if not name:
            return
        key = self._define(f.CLASS, kind, name, node, parent, f"{kind} {self.text(name)}")
        if not parent:
            self.declares[f"{kind} {self.text(name)}"] = None
        self.statements(_child(node, f"{kind}_body") or node, key)

    def _field(self, node: Node, parent: str) -> None:
        name = _child(node, "identifier")
        if not name:
            return
        signature = self.text(node).partition("{" if node.type == "oneof" else ";")[0]
        key = self._define(f.VARIABLE, p.FIELD, name, node, parent, signature)
        has_many = node.type == "map_field" or has_child(node, "repeated")
        self.amend(key, value=self._type_of(node, parent), flags=p.HAS_MANY if has_many else 0)

    def _type_of(self, field: Node, scope: str) -> int:
        written = _child(field, "type")
        named = _child(written, _TYPE_NAME) if written else None
        return self._type(named, scope) if named else f.NO_TERM

    def _rpc(self, node: Node, service: str) -> None:
        name = _child(node, "rpc_name")
        types = [child for child in node.named_children if child.type == _TYPE_NAME]
        if not name or len(types) != 2:
            return
        request, response = types
        signature = self.between(node.start_byte, response.end_byte) + ")"
        key = self._define(f.FUNCTION, p.RPC, name, node, service, signature)
        flags = 0
        for written, flag in ((request, p.TAKES_MANY), (response, p.HAS_MANY)):
            if written.prev_sibling and written.prev_sibling.type == "stream":
                flags |= flag
        taken = f.Parameter("request", f.POSITIONAL, self._type(request, f.TOP))
        self.amend(
            key, flags=flags, signatures=(f.Signature((taken,), self._type(response, f.TOP)),)
        )

    def _extension(self, node: Node, parent: str) -> None:
        """Its fields are named in the scope where it stands, and not in the message."""
        if extended := _child(node, "full_ident"):
            self._type(extended, parent)
        if body := _child(node, "message_body"):
            self.statements(body, parent)

    def _type(self, node: Node, scope: str) -> int:
        name = self._name(node)
        term = self.term(TypeName(name, self.definitions[scope].path if scope else ""))
        self.site(f.REFERENCES, term, name.rpartition(".")[2], name, node)
        return term

    def _define(
        self, sort: f.Sort, kind: str, name: Node, whole: Node, parent: str, signature: str
    ) -> str:
        """It becomes the owner of the sites that follow."""
        key = self.owner = self.define(sort, kind, self.text(name), parent)
        self.scopes.setdefault(parent, {}).setdefault(self.text(name), self.term(f.Defined(key)))
        self.span(key, name, whole, signature, self._doc(whole))
        self.note_deprecation(key, self.is_deprecated(whole))
        return key

    def is_deprecated(self, node: Node) -> bool:
        """By an option of its own, and not one of its members'."""
        holder = _child(node, f"{node.type}_body") or _child(node, "field_options") or node
        options = (each for each in holder.named_children if each.type.endswith("option"))
        return any([*map(self.text, parts(each))] == ["deprecated", "true"] for each in options)

    def _name(self, node: Node) -> str:
        return "".join(self.text(node).split())

    def _doc(self, node: Node) -> str:
        """The comments on the lines right above it."""
        lines: list[str] = []
        while (above := node.prev_sibling) and above.type == "comment":
            before = above.prev_sibling
            is_trailing = before is not None and before.end_point.row == above.start_point.row
            if is_trailing or above.end_point.row + 1 < node.start_point.row:
                break
            lines[:0] = [line.strip("/* \t") for line in self.text(above).split("\n")]
            node = above
        return "\n".join(lines).strip()
