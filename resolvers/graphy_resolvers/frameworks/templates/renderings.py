"""The places where Python code renders a template, each with the context that it passes."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.routes import Position
from graphy_resolvers.binding.rule_file import Placed, SourceFile
from graphy_resolvers.binding.values import Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.django import models, options, querysets
from graphy_resolvers.frameworks.templates import loader
from graphy_resolvers.frameworks.written import classes, follow, names, strings
from graphy_resolvers.frameworks.written.code import Written, WrittenCall, all_calls
from graphy_resolvers.frameworks.written.follow import Item
from graphy_resolvers.plugins.names import Names


class Context(NamedTuple):
    items: list[Item]
    implied: dict[str, Value]  # what a generic view adds

    def value_of(self, name: str) -> Value:
        found = [
            e.written.value for e in self.items if not e.is_unread and e.written.keyword == name
        ]
        if found or name in self.implied:
            return v.union([*found, self.implied.get(name, v.NOTHING)])
        return v.UNKNOWN if any(item.is_unread for item in self.items) else v.NOTHING


class Rendering(NamedTuple):
    owner: str
    at: Placed
    names: list[str]  # with marks
    contexts: list[Written]  # dictionaries
    keywords: list[Written]
    view: Def | None = None
    has_request: bool = False  # so that Django's context processors run

    def context(self, file: SourceFile) -> Context:
        items = [item for each in self.contexts for item in follow.items(each)]
        for each in self.keywords:
            items += follow.items(each) if each.keyword == f.SPREAD else [Item(each)]
        return Context(items, _implied_by(file, self.view) if self.view else {})


class _Renderer(NamedTuple):
    names: Names
    position: int  # of the template's name. The context follows it.
    has_request: bool = False


_RENDERERS = (
    _Renderer(Names.exported("django", "shortcuts.render", "TemplateResponse"), 1, True),
    _Renderer(Names.exported("django", "render_to_string", "SimpleTemplateResponse"), 0),
    _Renderer(Names.exported("flask", "render_template", "stream_template"), 0),
    _Renderer(Names.exported("quart", "render_template", "stream_template"), 0),
    _Renderer(Names.exported("aiohttp_jinja2", "render_template", "template"), 0),
    _Renderer(Names("starlette.*.TemplateResponse", "fastapi.*.TemplateResponse"), 0),
)
_LOADERS = (
    Names.exported("django", "get_template", "select_template")
    | Names.exported("jinja2", "get_template", "select_template", "get_or_select_template")
    | Names.exported("starlette", "get_template")
)
_NAME_KEYWORDS = ("template_name", "template", "name", "template_name_or_list")
_SPELLINGS = frozenset(
    {"render", "render_to_string", "render_template", "stream_template", "TemplateResponse"}
    | {"SimpleTemplateResponse", "get_template", "select_template", "get_or_select_template"}
    | {"template", "inclusion_tag", "render_async", "generate", "stream"}
)
_SUFFIXES_BY_VIEW = {
    "ListView": "_list",
    "DetailView": "_detail",
    "CreateView": "_form",
    "UpdateView": "_form",
    "DeleteView": "_confirm_delete",
}
_STEMS_BY_VIEW_OF_AUTH = {
    Names(f"django.contrib.auth.views.{view}View"): stem
    for view, stem in (
        ("Login", "login"),
        ("Logout", "logged_out"),
        ("PasswordChange", "password_change_form"),
        ("PasswordChangeDone", "password_change_done"),
        ("PasswordReset", "password_reset_form"),
        ("PasswordResetDone", "password_reset_done"),
        ("PasswordResetConfirm", "password_reset_confirm"),
        ("PasswordResetComplete", "password_reset_complete"),
    )
}
_GENERIC_VIEWS = {view: Names(f"django.views.*.{view}") for view in _SUFFIXES_BY_VIEW}


def in_file(file: SourceFile) -> list[Rendering]:
    return file.remembered(in_file, [], _in_file, file)


def _in_file(file: SourceFile) -> list[Rendering]:
    found: list[Rendering] = []
    for call in all_calls(file):
        names_template = _names_template(call)
        if call.name not in _SPELLINGS and not names_template:
            continue
        if direct := _of_call(call):
            found.append(direct)
        elif names_template:  # a helper of the repo's may render it
            for inner in filter(None, map(_of_call, follow.calls_within(call))):
                found.append(inner._replace(owner=call.site.owner, at=call.site))
    for cls in classes.defined_in(file):
        found += _of_view(file, cls)
    return found


def _names_template(call: WrittenCall) -> bool:
    texts = [each.text for each in call.site.arguments if each.text and "." in each.text]
    return any(loader.find(call.file, text).keys for text in texts if " " not in text)


def _names_in(given: Written | None) -> list[str]:
    """One name, or a list of which the first that exists is taken."""
    if not given:
        return []
    listed = follow.read_items(given) if given.expression.string is None else []
    return [name for each in listed or [given] for name in strings.with_marks(each)]


def _of_call(call: WrittenCall) -> Rendering | None:
    owner, site = call.site.owner, call.site
    for renderer in _RENDERERS:
        if call.is_of(renderer.names):
            return _of_renderer(call, renderer)
    if call.is_of(_LOADERS):
        return Rendering(owner, site, _names_in(call.argument(0, *_NAME_KEYWORDS)), [], [])
    if call.name == "inclusion_tag" and call.decorated:
        function = call.file.definition(owner)
        contexts = names.returned_by(function, None, call.file)
        return Rendering(owner, site, _names_in(call.argument(0, "filename")), contexts, [])
    if call.name in ("render", "render_async", "generate", "stream"):
        loads = follow.makers(call.receiver) or list(filter(None, [call.earlier_step]))
        given = [each.argument(0, *_NAME_KEYWORDS) for each in loads if each.is_of(_LOADERS)]
        found = [name for each in given for name in _names_in(each)]
        if found:
            return Rendering(owner, site, found, call.positional[:1], call.keywords)
    return None


def _of_renderer(call: WrittenCall, renderer: _Renderer) -> Rendering:
    position, first = renderer.position, call.argument(0)
    is_response = call.name == "TemplateResponse"
    if is_response and first and first.expression.string is None and len(call.positional) > 1:
        position = 1  # Starlette takes the request first, or the name
    name = call.argument(position, *_NAME_KEYWORDS)
    context = call.argument(position + 1, "context")
    keywords = [
        each for each in call.keywords if each.keyword not in (*_NAME_KEYWORDS[:2], "context")
    ]
    has_request = renderer.has_request or call.argument(2, "request") is not None
    contexts = [context] if context else []
    return Rendering(
        call.site.owner, call.site, _names_in(name), contexts, keywords, None, has_request
    )


def _of_view(file: SourceFile, cls: Def) -> Iterator[Rendering]:
    """A class of Django's with a `template_name`, or a generic view, which has a default one."""
    span = file.span(cls.key)
    if not span or not cls.fact.bases:
        return
    if not classes.derives_from(file, cls, options.VIEWS):  # a form or a widget may have one too
        option = file.member(cls.key, "template_name")
        if option and option.value and option.value.text:
            yield Rendering(cls.key, Position(option.line), [option.value.text], [], [])
        return
    given = classes.setting(file, cls, "template_name")
    found = _names_in(given) if given else list(_default_names(file, cls))
    if chooser := classes.own_member(file, cls, "get_template_names"):
        found += [
            name for each in names.returned_by(chooser, None, file) for name in _names_in(each)
        ]
    contexts = list(filter(None, [classes.setting(file, cls, "extra_context")]))
    for ancestor in classes.own_lineage(file, cls):
        if method := classes.written_in(file, ancestor).get("get_context_data"):
            contexts += names.returned_by(method, None, file)
    option = file.member(cls.key, "template_name")
    at = Position(option.line if option else span.line)
    if found:
        yield Rendering(cls.key, at, found, contexts, [], view=cls, has_request=True)


def _default_names(file: SourceFile, cls: Def) -> Iterator[str]:
    for views, stem in _STEMS_BY_VIEW_OF_AUTH.items():
        name = f"registration/{stem}.html"
        if loader.find(file, name).keys and classes.derives_from(file, cls, views):
            yield name
    for model in classes.in_value(tuple(options.models_of(file, cls))):
        for view, suffix in _SUFFIXES_BY_VIEW.items():
            if classes.derives_from(file, cls, _GENERIC_VIEWS[view]):
                yield f"{models.label_of_application(model)}/{model.fact.name.lower()}{suffix}.html"


def _implied_by(file: SourceFile, view: Def) -> dict[str, Value]:
    found: dict[str, Value] = {"view": (v.Instance(view),)}
    if form := classes.setting(file, view, "form_class"):
        found["form"] = classes.semantics(file).instances(form.value)
    is_list = classes.derives_from(file, view, _GENERIC_VIEWS["ListView"])
    own_name = strings.first(classes.setting(file, view, "context_object_name"))
    for model in options.models_of(file, view)[:1]:
        name = model.definition.fact.name.lower() if isinstance(model, v.Class) else "user"
        if is_list:
            spelled = ("object_list", "page_obj", own_name or f"{name}_list")
            found |= dict.fromkeys(spelled, querysets.of(file, model))
        else:
            found |= dict.fromkeys(("object", own_name or name), models.instance(model))
    return found
