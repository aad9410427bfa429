"""A tool's arguments: their schema, and the check of those in a call."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, ConfigDict, Field, ValidationError, create_model
from pydantic_core import ErrorDetails

from graphy.errors import GraphyError
from graphy.query.parameters import REQUIRED, Option, Parameter

_KEPT_IN_SCHEMA = (
    "type",
    "enum",
    "items",
)  # the rest is not worth its tokens


class Arguments:
    """Models often quote a number, or give one item for a list, and both are understood."""

    def __init__(self, tool: str, parameters: Mapping[str, Parameter]) -> None:
        self._tool = tool
        self._parameters = parameters
        fields: dict[str, Any] = {
            each.name: (_type_of(each), _field(name, each)) for name, each in parameters.items()
        }
        # A misspelled argument must not pass for an absent one.
        self._model = create_model(tool, __config__=ConfigDict(extra="forbid"), **fields)

    @property
    def schema(self) -> dict[str, Any]:
        full = self._model.model_json_schema()
        properties = {
            name: {key: described[key] for key in _KEPT_IN_SCHEMA if key in described}
            for name, described in full["properties"].items()
        }
        schema = {"type": "object", "properties": properties}
        if "required" in full:
            schema["required"] = full["required"]
        return schema

    def checked(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Every parameter's value, by the name that the verb's function has for it."""
        try:
            return dict(self._model.model_validate(given))
        except ValidationError as refusal:
            # A misspelled name is missing too, and the misspelling says more.
            fault = min(refusal.errors(), key=lambda each: each["type"] != "extra_forbidden")
            raise GraphyError("usage", self._message(fault)) from None

    def _message(self, fault: ErrorDetails) -> str:
        name = str(fault["loc"][0])
        if fault["type"] == "extra_forbidden":
            return f"{self._tool} has no argument `{name}`; it takes {', '.join(self._parameters)}"
        if fault["type"] == "missing":
            return f"{self._tool} needs the argument `{name}`"
        if fault["type"] == "greater_than_equal":
            return f"{name} must be {fault['ctx']['ge']:g} or more, not {fault['input']}"
        if fault["type"] == "literal_error":
            return f"`{name}` must be one of {', '.join(self._parameters[name].choices)}"
        wanted = self.schema["properties"][name]["type"]
        return f"`{name}` must be of type {'array of strings' if wanted == 'array' else wanted}"


def _type_of(parameter: Parameter) -> Any:
    item: Any = Literal[tuple(parameter.choices)] if parameter.choices else parameter.type
    if parameter.is_repeated:
        return Annotated[list[item], BeforeValidator(_as_list)]
    return item


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _field(name: str, parameter: Parameter) -> Any:
    minimum = parameter.mark.minimum if isinstance(parameter.mark, Option) else None
    if parameter.default is REQUIRED:
        return Field(alias=name, ge=minimum)
    return Field(parameter.default, alias=name, ge=minimum)
