import pytest

from analogon.documents import Document
from analogon.operations.documents.keyphrases import keyphrases


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        ('Frost hit the\norchards.  "Will the apples survive?"', 'Frost hit the orchards. "Will the apples survive?"'),
        ("«Зенит» выиграл матч. Тренер хвалит «Зенит».", "«Зенит» выиграл матч. Тренер хвалит «Зенит»."),
        ("图书馆延长开放时间。“读者欢迎新书！”", "图书馆延长开放时间。 “读者欢迎新书！”"),
    ],
)
def test_sentences_keep_their_punctuation(text, summary):
    assert keyphrases([Document("d", text)]).summary == summary
