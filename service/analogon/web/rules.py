"""Who may use a route. Each view declares it with one of these decorators; a view that declares nothing is refused."""

from collections.abc import Callable
from enum import Enum
from typing import Any, TypeVar

View = TypeVar("View", bound=Callable[..., Any])


class Access(Enum):
    PUBLIC = "public"
    READER = "reader"
    ADMIN = "admin"

    def __call__(self, view: View) -> View:
        vars(view)["access"] = self
        return view


public, reader, admin = Access.PUBLIC, Access.READER, Access.ADMIN


def access_of(view: Callable[..., Any]) -> Access | None:
    return getattr(view, "access", None)
