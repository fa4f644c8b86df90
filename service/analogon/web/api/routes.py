"""API routes, each declared once. A handler's signature both validates its requests and describes them.

| Parameter                        | Comes from                                                        |
|----------------------------------|-------------------------------------------------------------------|
| `library`, `collection`          | the application; the path's `{name}`                              |
| one that the path names          | the path                                                          |
| `body`, `given`                  | the JSON body; the names of the fields that it sets               |
| `file`, `files`                  | a multipart body                                                  |
| `filters`, or another dataclass  | the query string, field by field                                  |
| any other                        | the query string                                                  |
"""

import inspect
import re
from collections.abc import Callable
from dataclasses import dataclass, field, is_dataclass, make_dataclass
from functools import cached_property
from typing import Any, TypeVar, get_type_hints

from analogon.web.rules import Access

Handler = TypeVar("Handler", bound=Callable[..., Any])

COLLECTION = "/collections/{name}"
_SUPPLIED = ("library", "collection", "body", "given", "file", "files", "filters")


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    access: Access
    handler: Callable[..., Any]
    topic: str
    status: int = 200
    creates: bool = False
    """It makes the collection if there is none."""
    media_types: tuple[str, ...] = ()
    """Of a handler that returns a file."""

    @cached_property
    def hints(self) -> dict[str, Any]:
        return get_type_hints(self.handler, include_extras=True)

    @cached_property
    def path_names(self) -> list[str]:
        return re.findall(r"{(\w+)}", self.path)

    @cached_property
    def groups(self) -> dict[str, type]:
        """The parameters that are dataclasses in the query string."""
        return {name: kind for name, kind in self.hints.items() if name in self._asked and is_dataclass(kind)}  # type: ignore[misc]

    @cached_property
    def takes_filters(self) -> bool:
        return "filters" in self.hints or any(hasattr(kind, "filters") for kind in self.groups.values())

    @cached_property
    def arguments(self) -> type:
        """The path's and the query string's single parameters, as one dataclass."""
        specifications = [
            (name, self.hints[name]) if one.default is one.empty else (name, self.hints[name], one.default)
            for name, one in self._asked.items()
            if name not in self.groups
        ]
        return make_dataclass("Arguments", specifications, kw_only=True)

    @cached_property
    def _asked(self) -> dict[str, inspect.Parameter]:
        parameters = inspect.signature(self.handler).parameters
        return {name: parameter for name, parameter in parameters.items() if name not in _SUPPLIED}


@dataclass(frozen=True)
class Topic:
    """The routes of one module."""

    name: str
    routes: list[Route] = field(default_factory=list)

    def route(self, method: str, path: str, access: Access, **options: Any) -> Callable[[Handler], Handler]:
        def declare(handler: Handler) -> Handler:
            self.routes.append(Route(method, path, access, handler, self.name, **options))
            return handler

        return declare
