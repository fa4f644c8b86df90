"""Settings, from the environment or a `.env` file in the working folder."""

import os
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from dotenv import dotenv_values
from platformdirs import user_data_path

from analogon.errors import InvalidInputError

PREFIX = "ANALOGON_"


@dataclass(frozen=True, slots=True)
class Settings:
    """Each field is set by the variable `ANALOGON_<FIELD>`. Fields that may hold a secret are never printed."""

    data: str = field(default_factory=lambda: str(user_data_path("analogon", appauthor=False)))
    collection: str = "default"

    elasticsearch_url: str | None = field(default=None, repr=False)
    elasticsearch_api_key: str | None = field(default=None, repr=False)
    elasticsearch_username: str | None = None
    elasticsearch_password: str | None = field(default=None, repr=False)
    elasticsearch_ca_file: str | None = None
    elasticsearch_timeout: float = 60
    elasticsearch_prefix: str = "analogon"
    redis_url: str | None = field(default=None, repr=False)
    admin_password: str | None = field(default=None, repr=False)
    url_prefix: str = ""
    trusted_proxy: str | None = None
    log_format: Literal["json", "text"] | None = None
    log_level: Literal["debug", "info", "warning", "error"] = "info"

    embedding_model: str | None = None
    sample_words: Annotated[int, msgspec.Meta(ge=10_000)] = 30_000_000

    max_file_mb: int = 500
    max_document_characters: int = 20_000_000
    max_archive_depth: int = 3
    max_unpacked_mb: int = 5000
    max_parse_seconds: float = 120
    max_body_mb: int = 100
    max_upload_mb: int = 2000
    max_parse_memory_mb: int = 800

    @property
    def folder(self) -> Path:
        return Path(self.data).expanduser()


def load_settings(**overrides: Any) -> Settings:
    """Overrides win over the environment, and the environment over `.env`. An empty value means unset."""
    variables = {**dotenv_values(".env"), **os.environ}
    given = {
        setting.name: value
        for setting in fields(Settings)
        if (value := overrides.get(setting.name) or variables.get(PREFIX + setting.name.upper()))
    }
    try:
        return msgspec.convert(given, Settings, strict=False)
    except msgspec.ValidationError as error:
        problem, _, name = str(error).partition(" - at `$.")
        raise InvalidInputError(
            "%(prefix)s%(value)s is not valid. %(problem)s.",
            prefix=PREFIX,
            value=name.rstrip("`").upper(),
            problem=problem,
        ) from error
