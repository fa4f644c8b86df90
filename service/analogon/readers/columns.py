"""Which of a table's columns hold the id, the title and the text."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from analogon.errors import InvalidInputError
from analogon.messages import Message, Remedy, message
from analogon.readers.items import ReadOptions


def _rank_names(*tiers: str) -> dict[str, int]:
    return {name: rank for rank, tier in enumerate(tiers) for name in tier.split()}


# Names as `normalise_name` spells them. An earlier line wins over a later one; two names of one line are ambiguous.
_ID = _rank_names(
    "id",
    "docid documentid recordid articleid uid uuid guid identifier ид идентификатор 标识 标识符 標識 كىملىك",
    "no number номер noпп 编号 編號 序号 序號 نومۇر نومۇرى",
)
_TITLE = _rank_names(
    "title",
    "headline heading documenttitle articletitle заголовок название заглавие названиестатьи"
    " 标题 標題 题目 題目 题名 篇名 文章标题 新闻标题 ماۋزۇ ماۋزۇسى سەرلەۋھە",
    "subject name тема наименование 主题 主題 名称 名稱 تېما نامى",
)
_TEXT = _rank_names(
    "text",
    "body content contents fulltext bodytext articletext текст содержание содержимое полныйтекст текстстатьи"
    " 正文 内容 內容 文本 全文 文章内容 新闻内容 تېكىست تېكىستى مەزمۇن مەزمۇنى",
    "abstract abstractnote summary description message comment review аннотация реферат описание сообщение"
    " комментарий отзыв 摘要 简介 簡介 描述 评论 評論 قىسقىچەمەزمۇنى چۈشەندۈرۈش",
)
_LANGUAGE = _rank_names("language", "lang язык 语言 語言 语种 تىل تىلى")
_DATE = {"date", "published", "created", "дата", "چېسلا"}
_LOOSE = 2
"""The rank of names that often mean something else. They are taken for an id or title only if the rows agree."""
_PROSE_LENGTH = 30
_NOT_A_LETTER = re.compile(r"[\W_]+")

Row = Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Columns:
    text: tuple[str, ...]
    id: str | None = None
    title: str | None = None
    language: str | None = None

    @property
    def taken(self) -> set[str]:
        return {name for name in (self.id, self.title, *self.text) if name is not None}

    def describe(self) -> Message:
        title = message("the title from “%(column)s”", column=self.title) if self.title else message("no title")
        if self.id:
            return message(
                "Took the text from %(text)s, %(title)s, and the id from “%(id)s”.",
                text=quote_names(self.text),
                title=title,
                id=self.id,
            )
        return message(
            "Took the text from %(text)s, %(title)s, and numbered the rows.", text=quote_names(self.text), title=title
        )


def normalise_name(name: str) -> str:
    return _NOT_A_LETTER.sub("", unicodedata.normalize("NFKC", name).casefold())


def is_usual_name(name: str) -> bool:
    plain = normalise_name(name)
    return plain in _TEXT or plain in _TITLE or plain in _ID


def is_date_name(name: str) -> bool:
    return not _DATE.isdisjoint(_NOT_A_LETTER.split(name.lower())) or name.endswith(("日期", "Date"))


def has_text_name(names: Iterable[str], options: ReadOptions, surely: bool = False) -> bool:
    """Whether any name is that of a text column. `surely` excludes loose names such as "message"."""
    ranks = {normalise_name(name): 0 for name in options.text_columns} or _TEXT
    return any(ranks.get(normalise_name(name), _LOOSE + 1) <= _LOOSE - surely for name in names)


def quote_names(names: Iterable[str]) -> str:
    return ", ".join(f"“{name[:60]}”" for name in names)


def find_column(wanted: str, names: Sequence[str]) -> str | None:
    """The column that the user means, in any letter case."""
    if wanted in names:
        return wanted
    return next((name for name in names if normalise_name(name) == normalise_name(wanted) != ""), None)


def require_columns(wanted: Iterable[str | None], names: Sequence[str]) -> None:
    for name in wanted:
        if name and not find_column(name, names):
            raise InvalidInputError(
                "There is no column “%(name)s”. The columns are %(columns)s.", name=name, columns=quote_names(names)
            )


def choose_columns(names: Sequence[str], options: ReadOptions, sample: Sequence[Row] = ()) -> Columns:
    """Choose by the options, then by the usual names, then by the sample. `text` is empty when nothing fits."""
    stated = [find_column(name or "", names) for name in (options.id_column, options.title_column)]
    text = tuple(found for name in options.text_columns if (found := find_column(name, names)))
    free = [name for name in names if name not in (*stated, *text)]
    id_column, title = stated
    if not options.id_column:
        id_column = _choose_by_name([name for name in free if _may_be_id(name, sample)], _ID, "id")
    if not options.title_column:
        title = _choose_by_name(
            [name for name in free if sample or _TITLE.get(normalise_name(name)) != _LOOSE], _TITLE, "title"
        )
    if not options.text_columns:
        free = [name for name in free if name not in (id_column, title)]
        column = _choose_by_name(free, _TEXT, "text")
        if not column:
            prose = find_prose_columns(free, sample) or find_prose_columns(free, sample, length=1)
            column = _require_at_most_one(prose, "text")
        if column is None and sample and not options.title_column:
            column, title = title, None  # A list of headlines.
        text = (column,) if column else ()
    language = min((name for name in free if normalise_name(name) in _LANGUAGE), key=len, default=None)
    return Columns(text, id_column, title, language)


def find_prose_columns(names: Iterable[str], sample: Sequence[Row], length: int = _PROSE_LENGTH) -> list[str]:
    return [name for name in names if _mean_prose_length(name, sample) >= length]


def _may_be_id(name: str, sample: Sequence[Row]) -> bool:
    if _ID.get(normalise_name(name)) != _LOOSE:
        return True
    return bool(sample) and len({str(row.get(name)) for row in sample}) == len(sample)


def _choose_by_name(names: Sequence[str], ranks: Mapping[str, int], role: str) -> str | None:
    if role in names:
        return role
    ranked = {name: ranks[plain] for name in names if (plain := normalise_name(name)) in ranks}
    best = [name for name, rank in ranked.items() if rank == min(ranked.values())]
    if len(best) > 1 and role != "text" and ranked[best[0]] == _LOOSE:
        return None
    return _require_at_most_one(best, role)


def _require_at_most_one(candidates: Sequence[str], role: str) -> str | None:
    if len(candidates) <= 1:
        return candidates[0] if candidates else None
    columns = quote_names(candidates)
    if role == "id":
        raise InvalidInputError("The id could be in any of %(columns)s.", Remedy.NAME_ID_COLUMN, columns=columns)
    if role == "title":
        raise InvalidInputError("The title could be in any of %(columns)s.", Remedy.NAME_TITLE_COLUMN, columns=columns)
    raise InvalidInputError("The text could be in any of %(columns)s.", Remedy.NAME_TEXT_COLUMN, columns=columns)


def _mean_prose_length(name: str, sample: Sequence[Row]) -> float:
    values = [value for row in sample[:100] if isinstance(value := row.get(name), str) and value]
    return sum(map(_prose_length, values)) / len(values) if values else 0


def _prose_length(value: str) -> int:
    """Links, codes and dates count for nothing. A Chinese character says as much as three letters."""
    start = value[:200]
    if any("\u4e00" <= character <= "\u9fff" for character in start):
        return 3 * len(value)
    return len(value) if " " in start.strip() and 2 * sum(map(str.isalpha, start)) > len(start) else 0
