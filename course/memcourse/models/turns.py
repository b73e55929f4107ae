"""A request and a reply as plain values, so that the rules need no LangChain."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Call:
    name: str
    args: Mapping[str, Any] = field(default_factory=dict)
    id: str = ""


@dataclass(frozen=True)
class Turn:
    role: str
    text: str
    calls: tuple[Call, ...] = ()
    call_id: str = ""
    """For a tool's result, the call that it answers."""


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: Mapping[str, Any]
    """A JSON Schema."""

    @property
    def fields(self) -> Mapping[str, Any]:
        return dict(self.parameters.get("properties", {}))
