"""JSON Schemas of the API's types. Msgspec derives them; the fields' docstrings and strictness are added here."""

import ast
import inspect
from collections.abc import Iterable, Iterator
from dataclasses import is_dataclass
from itertools import pairwise
from typing import Any, get_args, get_type_hints

import msgspec

Schema = dict[str, Any]

REFERENCE = "#/components/schemas/"


class Schemas:
    """Hands out schemas that `components` fills in, because names can only be chosen when all types are known."""

    def __init__(self) -> None:
        self._wanted: list[tuple[Any, Schema]] = []
        self._requests: list[Any] = []

    def of(self, kind: Any) -> Schema:
        self._wanted.append((kind, {}))
        return self._wanted[-1][1]

    def of_request(self, kind: Any) -> Schema:
        self._requests.append(kind)
        return self.of(kind)

    def components(self) -> dict[str, Schema]:
        classes = {cls: self.of(cls) for cls in set(_classes_in([kind for kind, _ in self._wanted]))}
        schemas, components = msgspec.json.schema_components(
            [kind for kind, _ in self._wanted], ref_template=REFERENCE + "{name}"
        )
        for (_, blank), schema in zip(self._wanted, schemas, strict=True):
            blank.update(schema)
        closed = set(_classes_in(self._requests))
        for cls, reference in classes.items():
            component = components[reference["$ref"].removeprefix(REFERENCE)]
            for name, text in field_descriptions(cls).items():
                component["properties"][name]["description"] = text
            if cls in closed:
                component["additionalProperties"] = False
        return dict(sorted(components.items()))


def field_descriptions(cls: type) -> dict[str, str]:
    """The strings that follow its fields in the source. Python itself keeps none of them."""
    descriptions = {}
    for base in filter(is_dataclass, reversed(cls.__mro__)):
        definition = ast.parse(inspect.getsource(base)).body[0]
        for pair in pairwise(ast.iter_child_nodes(definition)):
            match pair:
                case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                    descriptions[name] = " ".join(text.split())
    return descriptions


def _classes_in(kinds: Iterable[Any], around: tuple[type, ...] = ()) -> Iterator[type]:
    for kind in kinds:
        if not (isinstance(kind, type) and is_dataclass(kind)):
            yield from _classes_in(get_args(kind), around)
        elif kind not in around:
            yield kind
            yield from _classes_in(get_type_hints(kind).values(), (*around, kind))
