"""The names of the methods, apart from their code so that checking one imports nothing slow."""

from analogon.errors import InvalidInputError

AUTO = "auto"
METHODS = (AUTO, "lz78-tree", "lz78-fuzzy", "lz78-mlp", "lz78-pnn", "lz78-svm")


def check_category_method(name: str) -> str:
    if name not in METHODS:
        raise InvalidInputError(
            "There is no category method %(name)s. Choose from %(choices)s.",
            name=repr(name),
            choices=", ".join(METHODS),
        )
    return name
