"""Russian: pymorphy3's dictionary, rules of case and agreement, and terms shown in the nominative."""

from functools import partial

from analogon.languages.characters import Kind
from analogon.languages.corpus import Grammar, Tag
from analogon.languages.language import Language
from analogon.languages.russian import grammar
from analogon.languages.russian.display import dictionary_form

RUSSIAN = Language(
    code="ru",
    grammar=Grammar.RUSSIAN,
    script=Kind.CYRILLIC,
    analyse_word=grammar.analyse_word,
    pattern="([AD]*N)*[AD]*(N|P+)",
    never_appended=(Tag.VERB, Tag.ADVERB),
    governed=grammar.governed,
    corrections=(
        (grammar.find_hidden_nouns, partial(grammar.analyse_word, as_noun=True)),
        (grammar.find_hidden_prepositions, grammar.analyse_as_preposition),
    ),
    variants=grammar.variants,
    display=dictionary_form,
)
