"""What every page shares: the templates' helpers, the font for Arabic script, and the choice of language and theme."""

from importlib.resources import files

from flask import Blueprint, Flask, Response, g, request, send_file
from werkzeug import Response as Redirect

from analogon.web.access import public
from analogon.web.context import current_library
from analogon.web.pages import translation
from analogon.web.pages.routing import (
    MAX_PAGE,
    PAGE_SIZE,
    collection,
    collection_name,
    go_back,
    here,
    is_ready,
    page_number,
    running_job,
    toggle_filter,
)

HUES = 20
"""As many as the style sheet has."""
THEMES = ("light", "dark")
THEME_COOKIE = "analogon_theme"
DAY_SECONDS = 86_400

pages = Blueprint("layout_pages", __name__)


def install(app: Flask) -> None:
    app.jinja_env.trim_blocks = app.jinja_env.lstrip_blocks = True
    for helper in (
        here,
        toggle_filter,
        page_number,
        running_job,
        is_ready,
        hue,
        theme,
        collection_names,
        collection_name,
    ):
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


@pages.get("/packaged/arabic.ttf")
@public
def arabic_font() -> Response:
    path = files("fontpkg_noto_sans_arabic") / "files" / "NotoSansArabic[wdth,wght].ttf"
    return send_file(str(path), "font/ttf", max_age=DAY_SECONDS)


@pages.post("/appearance")
@public
def appearance() -> Redirect:
    response = go_back()
    choices = {
        "language": (translation.COOKIE, list(translation.LANGUAGES)),
        "theme": (THEME_COOKIE, [*THEMES, "system"]),
    }
    for field, (cookie, allowed) in choices.items():
        if (chosen := request.form.get(field, "")) in allowed:
            response.set_cookie(
                cookie, chosen, 365 * DAY_SECONDS, path=request.script_root or "/", httponly=True, samesite="Lax"
            )
    return response
