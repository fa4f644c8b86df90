"""What every template can use."""

from flask import Flask, g, request

from analogon.web.context import current_library
from analogon.web.pages.routing import (
    MAX_PAGE,
    PAGE_SIZE,
    collection,
    collection_name,
    here,
    is_ready,
    page_number,
    running_job,
    toggled,
)

HUES = 20
"""As many as the style sheet has."""
THEMES = ("light", "dark")
THEME_COOKIE = "analogon_theme"


def install(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    for helper in (here, toggled, page_number, running_job, is_ready, hue, theme, collection_names, collection_name):
        app.add_template_global(helper)
    app.jinja_env.globals.update(page_size=PAGE_SIZE, max_page=MAX_PAGE)


def hue(top_cluster: int | None) -> str:
    """The class that colours a top-level cluster, the same on every page."""
    if "hues" not in g:
        ids = sorted(cluster.id for cluster in collection().view().clusters())
        g.hues = {cluster: f"hue-{place % HUES}" for place, cluster in enumerate(ids)}
    return str(g.hues.get(top_cluster, "hue-none"))


def theme() -> str:
    chosen = request.cookies.get(THEME_COOKIE)
    return chosen if chosen in THEMES else "system"


def collection_names() -> list[str]:
    return current_library().names()
