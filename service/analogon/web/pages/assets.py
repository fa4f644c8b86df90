"""The chart library and the font, served from the packages that pip installed; and the choice of language and theme."""

from importlib.resources import files

from flask import Blueprint, Response, abort, request, send_file
from werkzeug import Response as Redirect

from analogon.web.pages import translation
from analogon.web.pages.layout import THEME_COOKIE, THEMES
from analogon.web.pages.routing import go_back
from analogon.web.rules import public

DAY_SECONDS = 86_400
PACKAGED = {
    "d3.js": ("xstatic.pkg.d3", "data/d3.js", "text/javascript"),
    "arabic.ttf": ("fontpkg_noto_sans_arabic", "files/NotoSansArabic[wdth,wght].ttf", "font/ttf"),
}

pages = Blueprint("asset_pages", __name__)


@pages.get("/packaged/<name>")
@public
def packaged(name: str) -> Response:
    if name not in PACKAGED:
        abort(404)
    package, path, media_type = PACKAGED[name]
    return send_file(str(files(package) / path), media_type, max_age=DAY_SECONDS)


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
