"""Signals, Django's and Blinker's: sending one calls whatever is connected to it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from graphy_producers import facts as f
from graphy_resolvers.binding import values as v
from graphy_resolvers.binding.rule_file import BoundFile, SourceFile
from graphy_resolvers.binding.rules import Rules, Supplies
from graphy_resolvers.binding.values import Value
from graphy_resolvers.binding.world import Def
from graphy_resolvers.frameworks.django import models, places, querysets
from graphy_resolvers.frameworks.web import handlers
from graphy_resolvers.frameworks.written import classes, follow
from graphy_resolvers.frameworks.written.code import (
    Written,
    WrittenCall,
    all_calls,
    calls_named,
)
from graphy_resolvers.plugins.names import Names

_RULE = "signal"
_RECEIVER = Names.exported("django", "receiver")
_SIGNALS = Names.under("django", "blinker", "celery", "flask", "allauth")
_CONNECTING = ("receiver", "@receiver", "connect", "@connect", "@connect_via")
_SENDING = ("send", "send_robust", "asend", "asend_robust")
_SAVING = ("pre_save", "post_save")
_DELETING = ("pre_delete", "post_delete")
_SENT_BY_METHOD = {
    **dict.fromkeys(("save", "asave", "create", "acreate", "create_user"), _SAVING),
    **dict.fromkeys(("create_superuser", "get_or_create", "update_or_create"), _SAVING),
    **dict.fromkeys(("delete", "adelete"), _DELETING),
}
_SENT_BY_FUNCTION = {"login": "user_logged_in", "logout": "user_logged_out"}
_OF_AUTH = Names.within("django.contrib.auth", *_SENT_BY_FUNCTION)


class _Connection(NamedTuple):
    receiver: Value
    sender: Value  # nothing for any
    is_sure: bool


def _keys_of(signal: Written) -> Iterator[str]:
    """The id of the repo's own, and the last name of a library's."""
    for atom in signal.denoted:
        if isinstance(atom, v.External) and _SIGNALS.holds(atom.literal):
            yield atom.literal.rpartition(".")[2]
        elif isinstance(atom, v.Variable):
            variable = atom.definition
            if not classes.is_own(variable):
                yield variable.fact.name
            elif any(made.is_of(_SIGNALS) for made in follow.makers(signal)):
                yield variable.id


def _connections(file: SourceFile) -> dict[str, list[_Connection]]:
    homes = [*file.importers_of("signal-receivers"), *places.files(file, places.SIGNALS)]
    found: dict[str, list[_Connection]] = {}
    for home in {each.unit.key: each for each in homes}.values():
        for call in calls_named(home, _CONNECTING):
            for key, connection in _connected_by(call):
                found.setdefault(key, []).append(connection)
    return found


def _connected_by(call: WrittenCall) -> Iterator[tuple[str, _Connection]]:
    if call.name != "receiver":
        signals = [call.receiver] if call.receiver else []
        sender = call.argument(0 if call.name == "connect_via" else 1, "sender")
    elif call.is_of(_RECEIVER):
        signals = _listed(call.argument(0, "signal"))
        sender = call.argument(None, "sender")
    else:
        return
    receiver = call.decorated or handlers.view_of(call.argument(0, "receiver")).functions
    senders: Value = v.NOTHING
    if sender and sender.expression.constant != "None":
        model = models.named_by(sender, None)
        senders = (model,) if model else sender.value
    is_in_test = call.file.unit.place.is_test
    connection = _Connection(receiver, senders, not call.is_conditional and not is_in_test)
    if receiver:
        yield from ((key, connection) for signal in signals for key in _keys_of(signal))


def _listed(given: Written | None) -> list[Written]:
    """One signal, or several."""
    return [given, *follow.read_items(given)] if given else []


def _add_sendings(file: BoundFile) -> None:
    for call in all_calls(file):
        if call.name in _SENDING and call.receiver:
            sender = call.argument(0, "sender")
            _add_calls(file, call, list(_keys_of(call.receiver)), sender.value if sender else ())
        elif call.name in _SENT_BY_METHOD and (senders := _models_of_receiver(call)):
            _add_calls(file, call, list(_SENT_BY_METHOD[call.name]), senders)
        elif call.name in _SENT_BY_FUNCTION and call.is_of(_OF_AUTH):
            _add_calls(file, call, [_SENT_BY_FUNCTION[call.name]], v.UNKNOWN)


def _models_of_receiver(call: WrittenCall) -> Value:
    """`order.save()` sends, and so does the `super().save()` in an override. One edge is enough."""
    file, receiver = call.file, call.receiver_value
    objects = tuple([atom for atom in receiver if not isinstance(atom, v.Class)])
    return (*models.models_in(file, objects), *querysets.models_of(file, receiver))


def _add_calls(file: BoundFile, call: WrittenCall, keys: list[str], sender: Value) -> None:
    connections = file.shared(_connections, {}) if keys else {}
    for connection in [each for key in keys for each in connections.get(key, ())]:
        is_for_any = not connection.sender
        is_for_it = any(_is_same(each, other) for each in connection.sender for other in sender)
        if is_for_any or is_for_it or not (_is_class(sender) and _is_class(connection.sender)):
            file.add_use(
                call.site.owner,
                connection.receiver,
                call.site,
                rule=_RULE,
                text=call.site.text,
                edge_type=f.CALLS,
                is_sure=connection.is_sure and (is_for_any or is_for_it),
            )


def _is_class(value: Value) -> bool:
    return bool(value) and all(isinstance(atom, (v.Class, v.External)) for atom in value)


def _is_same(one: v.Atom, other: v.Atom) -> bool:
    if isinstance(one, v.Class) and isinstance(other, v.Class):
        return one.definition.is_same(other.definition)
    return isinstance(one, v.External) and one == other


def _instance(file: SourceFile, function: Def, parameter: str) -> Value | None:
    """A receiver of a model's signal is given an object of the sender."""
    if parameter != "instance":
        return None
    connections = file.shared(_connections, {})
    senders = [
        connection.sender
        for key in (*_SAVING, *_DELETING, "post_init")
        for connection in connections.get(key, ())
        if v.Function(function) in connection.receiver
    ]
    found = [models.instance(model) for model in models.models_in(file, v.union(senders))]
    return v.union(found) or None


RULES = Rules(files=(_add_sendings,), parameters=(Supplies(_instance, _RULE),))
