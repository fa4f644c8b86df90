"""Language names and tags to ISO 639-1 codes. A `language` column may also hold other things, such as `Python`."""

import re

_ISO_639_1 = """
aa ab ae af ak am an ar as av ay az ba be bg bi bm bn bo br bs ca ce ch co cr cs cu cv cy da de dv dz ee el en eo es et
eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr ht hu hy hz ia id ie ig ii ik io is it iu ja jv ka kg ki kj kk
kl km kn ko kr ks ku kv kw ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nb nd ne ng nl nn no nr nv ny
oc oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st su sv sw ta te tg th ti tk
tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za zh zu
"""
_NAMES = {
    "en": "eng english английский англ 英语 英文 英語 ئىنگلىزچە",
    "ru": "rus russian русский рус 俄语 俄文 俄語 رۇسچە",
    "zh": "zho chi cmn chinese китайский 中文 汉语 漢語 简体中文 繁體中文 خەنزۇچە",
    "ug": "uig uyghur uighur уйгурский 维吾尔语 维吾尔文 维语 ئۇيغۇرچە",
    "de": "deu ger german deutsch немецкий",
    "fr": "fra fre french français французский",
    "es": "spa spanish español испанский",
    "uk": "ukr ukrainian українська украинский",
    "kk": "kaz kazakh қазақша казахский",
    "ar": "ara arabic العربية арабский",
    "ja": "jpn japanese 日本語 японский",
}
_CODES = {code: code for code in _ISO_639_1.split()} | {
    name: code for code, names in _NAMES.items() for name in names.split()
}
_SCRIPT_AND_REGION = re.compile(r"(?:[-_][a-z]{4})?(?:[-_](?:[a-z]{2}|\d{3}))?$")


def language_code(value: object) -> str | None:
    """The ISO 639-1 code that a value such as `ru`, `zh-Hant-TW`, `eng` or `Uyghur` stands for, if any."""
    if not isinstance(value, str) or len(value) > 20:
        return None
    return _CODES.get(_SCRIPT_AND_REGION.sub("", value.strip().lower()))
