"""Markdown, as it reads when rendered: without its marks and its links' addresses."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

from analogon.readers.building import Extract
from analogon.readers.formats.markup import parse_html, render_html
from analogon.readers.formats.text import read_text
from analogon.readers.items import ReadOptions
from analogon.readers.numbers_and_dates import parse_date
from analogon.settings import Settings

_FRONT_MATTER = re.compile(r"---\n(\w[\w-]*:.*?\n)(?:---|\.\.\.)\n", re.DOTALL)
_FIELD = re.compile(r"^(\w[\w-]*):[ \t]+(\S.*)$", re.MULTILINE)
_PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def extract(path: Path, options: ReadOptions, settings: Settings) -> Extract:
    source = read_text(path, options, settings).lstrip("\n")
    fields = {}
    if front := _FRONT_MATTER.match(source):
        source = source[front.end() :]
        fields = {name: value.strip().strip("\"'") for name, value in _FIELD.findall(front[1])}
    if "date" in fields and (date := parse_date(fields["date"], "dmy")) and "/" not in fields["date"]:
        fields["date"] = date
    text = render_html(parse_html(_PARSER.render(source)))
    title = fields.pop("title", "")
    if not title and re.match(r"#+ |.+\n=+\n", source):
        title, _, body = text.partition("\n")
        text = body.lstrip("\n") or text
    return Extract(text, title, fields)
