"""The tags that bind names or name other templates. Any other tag is a call."""

from __future__ import annotations

from collections.abc import Callable
from itertools import pairwise

from graphy_producers import facts as f
from graphy_producers.ids import segment
from graphy_producers.jinja import INCLUDING_TAGS, LOADED, TAG, TEMPLATE
from graphy_producers.jinja.expressions import Parser
from graphy_producers.jinja.template import Template
from graphy_producers.jinja.tokens import Token

_WITHOUT_USES = frozenset({"block", "csrf_token", "else", "empty", "spaceless"})
_OF_CONTROL = frozenset({"if", "elif", "call", "do", "print"})


def statement(template: Template, tokens: list[Token]) -> None:
    name, *rest = tokens
    if name.text in _HANDLERS:
        _HANDLERS[name.text](template, name, rest)
    elif name.text.startswith("end"):
        _end(template, name)
    elif name.text in _OF_CONTROL:
        Parser(template, rest).operands()
    elif name.is_name and name.text not in _WITHOUT_USES:
        _tag(template, name, rest)


def _split(tokens: list[Token], word: str) -> tuple[list[Token], list[Token]]:
    """What stands before the word, and what after."""
    at = next((at for at, token in enumerate(tokens) if token.text == word), len(tokens))
    return tokens[:at], tokens[at + 1 :]


def _first_term(template: Template, tokens: list[Token]) -> int:
    operands = Parser(template, tokens).operands()
    return operands[0].term if operands else f.NO_TERM


def _unpack(template: Template, targets: list[Token], value: int) -> None:
    names = [token.text for token in targets if token.is_name]
    for position, name in enumerate(names):
        template.bind(name, value if len(names) == 1 else template.term(f.Element(value, position)))


def _tag(template: Template, name: Token, rest: list[Token]) -> None:
    given, targets = _split(rest, "as")
    function = template.term(f.Provided(TAG, name.text))
    arguments = Parser(template, given).operands()
    if name.text in INCLUDING_TAGS:
        is_isolated = any(token.text in ("only", "without") for token in given)
        unshadowed = template.bound().keys() - {each.keyword for each in arguments}
        if is_isolated:
            arguments.append(f.Expression(f.NO_TERM, name.line, name.column, constant="only"))
        else:
            arguments += [
                f.Expression(template.read(each), name.line, name.column, each)
                for each in sorted(unshadowed)
            ]
    template.site(f.CALLS, function, name, name.text, f.OPTIONAL).arguments = tuple(arguments)
    _unpack(template, targets, template.term(f.Call(function)))


def _end(template: Template, name: Token) -> None:
    if name.text == "endmacro" and template.owner:
        template.spans[template.owner].end_line = name.line
    template.close(name.text.removeprefix("end"))


def _for(template: Template, name: Token, rest: list[Token]) -> None:
    targets, iterable = _split(rest, "in")
    element = template.term(f.Element(_first_term(template, iterable)))
    template.open(name.text)
    _unpack(template, targets, element)
    for loop in ("loop", "forloop"):
        template.bind(loop, template.term(f.Builtin("builtins.dict")))


def _with(template: Template, name: Token, rest: list[Token]) -> None:
    given, targets = _split(rest, "as")
    operands = Parser(template, given).operands()
    template.open(name.text)
    _unpack(template, targets, operands[0].term if operands else f.NO_TERM)
    for operand in operands:
        if operand.keyword:
            template.bind(operand.keyword, operand.term)


def _set(template: Template, name: Token, rest: list[Token]) -> None:
    targets, value = _split(rest, "=")
    operands = Parser(template, value).operands()
    if all(token.text != "." for token in targets):
        _unpack(template, targets, operands[0].term if len(operands) == 1 else f.NO_TERM)


def _load(template: Template, name: Token, rest: list[Token]) -> None:
    loaded = template.scopes.setdefault(LOADED, {})
    loaded.update({token.text: f.NO_TERM for token in rest if token.is_name})


def _macro(template: Template, name: Token, rest: list[Token]) -> None:
    if not rest or not rest[0].is_name:
        return
    own, key = rest[0], segment(rest[0].text)
    if key not in template.definitions:
        signatures = (f.Signature((), f.NO_TERM),)
        template.definitions[key] = f.Definition(
            f.FUNCTION, "func", own.text, key, f.TOP, signatures=signatures
        )
        header = "".join(", " if token.text == "," else token.text for token in rest)
        template.spans[key] = f.Span(key, own.line, own.line, f"macro {header.rstrip('-')}", "")
    template.scopes[f.TOP][own.text] = template.term(f.Defined(key))
    template.bind(own.text, template.term(f.Defined(key)))
    template.open(name.text)
    template.owner = key
    for before, token in pairwise(rest):
        if token.is_name and before.text in ("(", ","):
            template.bind(token.text, f.NO_TERM)


def _module(template: Template, given: list[Token]) -> int:
    if len(given) != 1 or not given[0].is_string:
        return f.NO_TERM
    name = given[0]._replace(text=given[0].text[1:-1])
    module = template.term(f.Provided(TEMPLATE, name.text))
    template.site(f.REFERENCES, module, name, name.text, f.OPTIONAL)
    return module


def _import(template: Template, name: Token, rest: list[Token]) -> None:
    given, targets = _split(rest, "as")
    _unpack(template, targets[:1], _module(template, given))


def _from(template: Template, name: Token, rest: list[Token]) -> None:
    given, names = _split(rest, "import")
    module = _module(template, given)
    while names:
        item, names = _split(names, ",")
        if item and item[0].is_name:
            member = template.term(f.Member(item[0].text, module))
            template.site(f.REFERENCES, member, item[0], item[0].text)
            _, alias = _split(item, "as")
            template.bind((alias or item)[0].text, member)


_HANDLERS: dict[str, Callable[[Template, Token, list[Token]], None]] = {
    "for": _for,
    "with": _with,
    "set": _set,
    "load": _load,
    "macro": _macro,
    "import": _import,
    "from": _from,
}
