"""The links that begin at a use: an edge, or a label."""

from __future__ import annotations

import re
from functools import cache

from graphy.features.impact.possible.links import Guess, Hub, Links
from graphy.features.impact.possible.usage import Usage, is_runner_code
from graphy.store.own import FUNCTIONS, Definition, Label, Use
from graphy_resolvers.binding import edge_rules, reasons
from graphy_resolvers.plugins.names import Referent

_OF_THE_LANGUAGE = (reasons.STDLIB, reasons.BUILTIN)
# A client whose type is unknown, as one from a fixture or an unread base is.
_REQUEST = re.compile(r"(?i)(client|browser|page)\.(get|post|put|patch|delete|request|open|goto)$")
_OF_SOME_OBJECT = (reasons.UNKNOWN_RECEIVER, reasons.EXTERNAL_BASE)


class UseLinker:
    def __init__(self, usage: Usage, links: Links) -> None:
        self._usage = usage
        self._own = own = usage.own
        self._conventions = usage.conventions
        self._links, self._link = links, links.add
        self._wiring = usage.wiring
        # Most uses are of something that has been used before.
        self._stand_ins: dict[str, str | None] = {}
        self._is_runner_code = cache(is_runner_code)
        self._callers_of_code = {use.src for use in own.uses if use.edge_type == "calls"} | {
            label.src
            for label in own.labels
            if label.edge_type == "calls" and label.reason not in _OF_THE_LANGUAGE
        }
        self._structural_types = {
            use.src
            for use in self._conventions.uses_of(lambda each: each.callbacks.structural_bases)
            if use.edge_type == "inherits"
        }

    def link_all(self) -> None:
        for use in self._own.uses:
            if not use.has("type_only") and not self._wiring.link_use(self._links, use):
                self._link_edge(use)
        for label in self._own.labels:
            if not self._wiring.link_label(self._links, label):
                self._link_label(label)

    def _link_edge(self, use: Use) -> None:
        src, dst = self._own.nodes[use.src], self._own.nodes.get(use.dst)
        if use.edge_type == "overrides":
            owner = self._own.parents.get(use.src, "")
            if dst:
                self._link(dst.id, src.id, Guess.NONE, given=owner)
            else:
                self._link(owner, src.id, Guess.BY_FRAMEWORK, given=owner)
        elif not dst:
            self._link_foreign(src, use.referent, use)
        elif use.edge_type == "imports":
            self._link_import(use, src)
        elif use.rule == edge_rules.SETTING:
            self._link_setting(src, dst)
        else:
            self._link(src.id, dst.id, Guess.NONE, self._usage.wrappers.condition_of(use))
            self._usage.wrappers.link_use(self._links, use, self._usage.definer_of)
            if self._happens_at_definition(use, src, dst):
                self._link(self._usage.definer_of(src.id), dst.id, Guess.AT_IMPORT)
            if dst.kind == "module" and use.edge_type != "calls":
                self._link_module_as_value(src, dst)
            elif dst.kind in ("method", "var"):
                self._link_stand_ins(src, dst)

    def _link_setting(self, src: Definition, dst: Definition) -> None:
        """A framework loads it, though nothing of the repo's reads the setting."""
        for user in (src.id, self._usage.definer_of(src.id)):
            self._link(user, self._own.modules[dst.file].id, Guess.AT_IMPORT)
            if dst.id not in self._wiring.served:
                self._link(user, dst.id, Guess.BY_STRING)

    def _link_import(self, use: Use, src: Definition) -> None:
        module = self._own.module_of(use.dst)
        if module and self._conventions[src.language].imports_run_code:
            importer = self._own.at(use.file, use.line) if use.has("lazy") else src
            self._link(importer.id, module.id, Guess.AT_IMPORT)
            is_value = use.has("lazy") and not use.has("binds")  # as `import("./sheet")` gives
            if is_value and self._conventions[module.language].modules_are_iterable:
                self._link(importer.id, Hub.CONTENTS.of(module.id), Guess.LOADED)

    def _link_module_as_value(self, src: Definition, module: Definition) -> None:
        """Any member may be taken from it."""
        is_iterable = self._conventions[module.language].modules_are_iterable
        given = "" if is_iterable else Hub.ANY_REFLECTION
        self._link(src.id, Hub.VALUE.of(module.id), Guess.NONE)
        self._link(src.id, Hub.CONTENTS.of(module.id), Guess.NONE, given)

    def _link_stand_ins(self, src: Definition, member: Definition) -> None:
        if member.id not in self._stand_ins:
            self._stand_ins[member.id] = self._hub_of_stand_ins(member)
        if hub := self._stand_ins[member.id]:
            self._link(src.id, hub, Guess.BY_NAME)

    def _hub_of_stand_ins(self, member: Definition) -> str | None:
        """Without static types, any object with a member of this name can take its place."""
        if self._conventions[member.language].is_statically_typed:
            return None
        owner = self._own.parent(member.id)
        if not owner or not owner.has_members:
            return None
        is_concrete = (
            member.kind == "method"
            and owner.kind == "class"
            and owner.id not in self._structural_types
        )
        stand_ins = Hub.FAKE if is_concrete else Hub.MEMBER
        return stand_ins.of(member.name)

    def _happens_at_definition(self, use: Use, src: Definition, dst: Definition) -> bool:
        """Whether the use happens when `src` is defined, whether or not `src` is ever used."""
        if src.kind == "module" or use.edge_type == "inherits":
            return False
        is_call = use.edge_type == "calls"
        if use.rule in edge_rules.OF_LATER or (not is_call and dst.id in self._wiring.served):
            return False
        if src.kind in FUNCTIONS:
            return use.edge_type == "decorates" or (is_call and use.line < src.line)
        if src.kind != "var":
            return True
        if dst.kind == "class":  # its instance is reached through the variable
            return is_call and src.id not in self._usage.used
        return is_call or (dst.kind in FUNCTIONS and src.id in self._callers_of_code)

    def _link_foreign(self, src: Definition, referent: Referent, use: Use | Label) -> None:
        """A use of a dependency, which may call back."""
        language = self._conventions[src.language]
        reflection = language.reflection
        if use.edge_type != "imports":
            self._link_way_out(src, referent.name, use)
        if use.edge_type == "imports":
            builds_services = src.is_test and reflection.service_containers.holds(referent.name)
            if builds_services or reflection.loaders.holds(referent.name):
                self._link(src.id, self._usage.any_module(src), Guess.LOADED)
        elif reflection.importers.holds(referent.name):
            self._link(src.id, self._usage.any_module(src), Guess.LOADED)
        elif not self._is_runner_code(language, referent):
            self._link(src.id, Hub.ANY_FOREIGN_CALL, Guess.BY_FRAMEWORK)

    def _link_way_out(self, src: Definition, name: str, use: Use | Label) -> None:
        """A call that may come back into the repo from another process, a server or a template."""
        reflection = self._conventions[src.language].reflection
        if reflection.text_renderers.holds(name):
            self._link(src.id, Hub.ANY_TEMPLATE_TEXT, Guess.IN_UNREAD_TEXT)
        if reflection.spawners.holds(name):
            self._link(src.id, Hub.SPAWNS, Guess.NONE)
        if reflection.redirectors.holds(name):
            self._wiring.link_redirect(self._links, src.id, use.file, use.line)
        elif reflection.renderers.holds(name):
            self._link(src.id, Hub.ANY_TEMPLATE, Guess.IN_UNREAD_TEXT)
        elif src.is_test and reflection.spawners.holds(name):
            self._link(src.id, Hub.ANY_PROCESS, Guess.LOADED)
        elif src.is_test and reflection.clients.holds(name):
            self._link_request(src, use)

    def _link_request(self, src: Definition, use: Use | Label) -> None:
        """Where routes are known, a request has an edge or a label of its own.

        Then building a client, or reading a response, reaches nothing.
        """
        followed = self._conventions[src.language].reflection.followed_clients
        is_known = self._wiring.has_routes and followed.holds(use.referent.name)
        if (use.file, use.line) not in self._wiring.request_lines and not is_known:
            self._link(src.id, Hub.ANY_SCRIPT, Guess.BY_REQUEST)

    def _link_label(self, label: Label) -> None:
        """What the standard library reaches by name is left to `reflection.py`."""
        src = self._own.nodes[label.src]
        if src.is_test and label.edge_type == "calls" and _REQUEST.search(label.text):
            self._link_request(src, label)
        if label.reason not in reasons.SETTLED:
            self._link_unresolved(label)
        elif label.reason not in _OF_THE_LANGUAGE or label.edge_type == "imports":
            referent = Referent(label.literal or "")
            self._link_foreign(src, referent, label)
        else:
            self._link_way_out(src, label.literal or "", label)

    def _link_unresolved(self, label: Label) -> None:
        if label.reason == reasons.UNKNOWN_VALUE:
            return
        if label.reason == reasons.DYNAMIC:
            receiver = label.text.rpartition(".")[0].rpartition(".")[2]
            self._link(label.src, Hub.CATCH_ALL.of(receiver), Guess.BY_NAME)
        # A special method is reached with its class in any case.
        if not self._conventions.of(label.src).callbacks.special_methods.holds(label.name):
            namesakes = Hub.MEMBER if label.reason in _OF_SOME_OBJECT else Hub.NAME
            self._link(label.src, namesakes.of(label.name), Guess.BY_NAME)
