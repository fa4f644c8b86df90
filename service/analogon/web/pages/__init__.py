"""The pages: rendered here from the same operations that the API calls, and enhanced by small scripts."""

from flask import Flask

from analogon.web.pages import (
    accounts,
    categories,
    charts,
    clusters,
    collections,
    documents,
    editing,
    jobs,
    layout,
    searching,
    settings,
    similar,
    translation,
    uploading,
)

SECTIONS = (
    accounts,
    categories,
    clusters,
    collections,
    documents,
    editing,
    jobs,
    layout,
    searching,
    settings,
    similar,
    uploading,
)


def register(app: Flask) -> None:
    translation.install(app)
    layout.install(app)
    charts.install(app)
    for section in SECTIONS:
        app.register_blueprint(section.pages)
