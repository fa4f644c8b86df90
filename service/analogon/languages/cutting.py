"""Where to cut a long text so that its parts read well."""

_BREAKS = ("\n\n", "。", ". ", "? ", "! ", "؟ ", "\n", "，", " ")


def cut_before(text: str, limit: int, reach: int) -> int:
    """After the best break within `reach` characters before `limit`, or else at the limit."""
    places = (at + len(sign) for sign in _BREAKS if (at := text.rfind(sign, max(limit - reach, 0), limit)) >= 0)
    return next(places, limit)
