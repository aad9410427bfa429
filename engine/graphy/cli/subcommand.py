"""Makes a click command of a verb's declaration, and runs it."""

from __future__ import annotations

from functools import partial
from typing import Any

import click

from graphy.query import flags
from graphy.query.layout import listed
from graphy.query.output import print_json, print_lines
from graphy.query.parameters import (
    REQUIRED,
    Argument,
    Option,
    Parameter,
    call,
    parameters_of,
    takes,
)
from graphy.query.verbs import UsageError, Verb

_JSON = Parameter(
    name="as_json",
    type=bool,
    is_repeated=False,
    default=False,
    mark=Option("Print one JSON object.", flags=("--json",)),
)


def subcommand(name: str, verb: Verb) -> click.Command:
    parameters = [*parameters_of(verb.run), *_shared_flags(verb)]

    def callback(**given: Any) -> int:
        try:
            return _run(verb, given)
        except UsageError as error:
            raise click.UsageError(error.message) from None

    params = [_for_click(each) for each in parameters]
    return _Command(verb, name=name, help=verb.help, params=params, callback=callback)


class _Command(click.Command):
    def __init__(self, verb: Verb, **settings: Any) -> None:
        super().__init__(**settings)
        self._examples = verb.examples

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        super().format_help_text(ctx, formatter)
        examples = self._examples() if callable(self._examples) else self._examples
        formatter.write_paragraph()
        with formatter.indentation():
            formatter.write_text("\n".join(["\b", *examples]))  # after \b, click wraps no line


def _shared_flags(verb: Verb) -> list[Parameter]:
    shared = []
    if takes(verb.run, "estate"):
        shared += parameters_of(flags.estate)
    if takes(verb.run, "estate") or takes(verb.run, "where"):
        shared += parameters_of(flags.where)
    if verb.text or takes(verb.run, "as_json"):
        shared.append(_JSON)
    return shared


def _run(verb: Verb, given: dict[str, Any]) -> int:
    values = {"as_json": given.get("as_json", False)}
    for parameter in parameters_of(verb.run):
        value = given[parameter.name]
        values[parameter.name] = parameter.default if value == () else value
    values["where"] = call(flags.where, given)
    if takes(verb.run, "estate"):
        values["estate"] = flags.estate(values["where"], given["on_stale"])
    result = call(verb.run, values)
    if not verb.text:
        return int(result)
    if values["as_json"]:
        print_json(result.to_dict())
    else:
        print_lines(call(partial(verb.text, result), values))
    return call(partial(verb.exit_code, result), values) if verb.exit_code else 0


def _for_click(parameter: Parameter) -> click.Parameter:
    settings: dict[str, Any] = {"metavar": parameter.mark.metavar, "type": _type_of(parameter)}
    if parameter.default is REQUIRED:
        settings["required"] = True
    elif parameter.default is None or parameter.is_repeated:
        settings["required"] = False
    else:
        settings["default"] = parameter.default
    if isinstance(parameter.mark, Argument):
        count = -1 if parameter.is_repeated else 1
        return click.Argument([parameter.name], nargs=count, **settings)
    option = parameter.mark
    if parameter.type is bool:
        settings["is_flag"] = True
    elif option.if_bare:
        settings |= {"is_flag": False, "flag_value": option.if_bare}
    spellings = option.flags or (f"--{parameter.name.replace('_', '-')}",)
    return _Flag(
        [*spellings, parameter.name],
        multiple=parameter.is_repeated,
        help=option.help,
        hidden=option.help is None,
        **settings,
    )


def _type_of(parameter: Parameter) -> Any:
    if parameter.mark.choices:
        return _Choice(parameter)
    if isinstance(parameter.mark, Option) and parameter.mark.minimum is not None:
        if parameter.type is int:
            return click.IntRange(min=int(parameter.mark.minimum))
        return click.FloatRange(min=parameter.mark.minimum)
    return parameter.type


class _Choice(click.Choice[str]):
    """Asks for its choices only if the flag is given or its help is shown."""

    def __init__(self, parameter: Parameter) -> None:
        self._parameter = parameter
        self.case_sensitive = True

    @property
    def choices(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(self._parameter.choices)


class _Flag(click.Option):
    def get_help_record(self, ctx: click.Context) -> tuple[str, str] | None:
        if self.help and isinstance(self.type, _Choice):
            self.help = self.help.replace("{choices}", listed(self.type.choices, "or"))
        return super().get_help_record(ctx)
