import random

import numpy as np
import pytest

from analogon.arrays import pack, unpack
from analogon.errors import InvalidInputError
from analogon.terms.rules import PhraseList
from analogon.terms.vocabulary import Vocabulary, WordRules, build_vocabulary
from tests.terms.texts import FOOTER, corpus_of, described, everything, keyphrases, prose


def term(text):
    return int(PhraseList.of([text]).terms[0])


def test_terms_are_counted_by_lemma():
    vocabulary = build_vocabulary([corpus_of("Stone bridges. A stone bridge.", "An old stone bridge.", "Rivers.")])
    rows = vocabulary.rows(np.array([term("stone bridge"), term("bridge")], np.uint64))
    assert vocabulary.document_frequencies[rows].tolist() == [2, 2]
    assert vocabulary.counts[rows].tolist() == [3, 3]
    assert vocabulary.whole_counts[rows].tolist() == [2, 0]


def test_duplicates_count_once():
    others = ["A glacier melts.", "The glacier grows."]
    once = build_vocabulary([corpus_of(prose(1), *others)])
    often = build_vocabulary([corpus_of(prose(1), *others), corpus_of(*[prose(1)] * 20)])
    assert once.documents == 3
    assert pack(often) == pack(once)


def test_the_vocabulary_does_not_depend_on_order_or_batches(monkeypatch):
    texts = [f"{prose(seed)} {FOOTER * (seed % 2)}" for seed in range(30)]
    texts += [prose(3).upper(), prose(3), "Ремонт железной дороги.", "Железная дорога закрыта.", "图书馆开放", ""]
    whole = build_vocabulary([corpus_of(*texts)])
    random.Random(0).shuffle(texts)
    monkeypatch.setattr("analogon.terms.vocabulary.ROWS_AT_ONCE", 100)
    assert pack(build_vocabulary([corpus_of(*texts[start::5]) for start in range(5)])) == pack(whole)


def test_a_phrase_has_its_commonest_spelling_in_every_document():
    texts = ["We fitted heat pumps.", "They sell heat pumps.", "Nobody wants a Heat Pump."]
    assert all("heat pumps" in keyphrases(description) for description in described(texts))


def test_a_name_is_spelt_without_an_ending_where_the_collection_has_it_so():
    texts = ["Бой со Стиверном отменён.", "Поединок со Стиверном перенесён.", "Вчера Стиверн прилетел."]
    assert all("Стиверн" in keyphrases(description) for description in described(texts))


def test_no_text_that_only_one_document_has_is_kept():
    corpus = corpus_of("The secret ledger. A secret ledger in the garden.", "Gardens grow.")
    stored = pack(build_vocabulary([corpus]))
    vocabulary = unpack(stored, Vocabulary)
    assert b"ledger" not in stored
    terms = np.array([term(text) for text in ("garden", "ledger", "secret ledger")], np.uint64)
    assert vocabulary.spell_all(terms) == ["garden", None, None]


def test_stop_words_are_left_out_in_any_form():
    texts = ["Annual reports describe the harbour bridge of Acme Steel. The steel rusts."]
    terms = everything(described(texts, stop_words=("report", "Acme Steel"))[0])
    assert {"harbour bridge", "steel"} <= set(terms)
    assert not [text for text in terms if "report" in text or "Acme" in text]


def test_a_protected_phrase_leads_whole_and_as_given():
    text = f"{prose(1)} Critics praised the lord of the rings trilogy."
    found = keyphrases(described([text], limit=200, protected_phrases=("Lord of the Rings",))[0])
    assert found[0] == "Lord of the Rings"
    assert not [phrase for phrase in found[1:] if "lord" in phrase or "rings" in phrase]


def test_a_protected_phrase_counts_despite_a_stop_word_in_it():
    corpus = corpus_of("The bank holiday closed the bank.")
    vocabulary = build_vocabulary([], WordRules(("bank",), ("bank holiday",)))
    assert unpack(pack(vocabulary), Vocabulary).content(corpus).tolist() == [False, True, True, True, False, False]


@pytest.mark.parametrize("entry", ["", "!!!", "word " * 13, "Go home. Stay there"])
def test_a_rule_that_could_never_match_is_refused(entry):
    with pytest.raises(InvalidInputError, match="stop word or a protected phrase"):
        build_vocabulary([], WordRules(protected_phrases=(entry,)))


def test_rules_hold_in_a_language_that_their_own_words_do_not_show():
    text = "Die Wärmepumpe heizt das Haus, und die Gebäude brauchen nicht viel Strom, wenn es kalt ist."
    found = keyphrases(described([text], stop_words=("Wärmepumpe",), protected_phrases=("die Gebäude",))[0])
    assert found[0] == "die Gebäude"
    assert not [phrase for phrase in found if "Wärmepumpe" in phrase]


def test_only_a_rule_with_punctuation_matches_across_it():
    text = "Without heat, pumps freeze at Smith, Kline today."
    found = keyphrases(described([text], protected_phrases=("heat pump", "Smith, Kline"))[0])
    assert found[0] == "Smith, Kline"
    assert "heat pump" not in found


def test_an_acronym_keeps_its_form_and_a_name_prefers_a_likely_nominative():
    texts = ["Против ИГ и Бандеры.", "Удар по ИГ без Бандеры.", "Про ИГ сказал Бандера."]
    assert all({"ИГ", "Бандера"} <= set(keyphrases(description)) for description in described(texts))


def test_an_acronym_that_looks_like_another_word_stays_a_noun():
    (description,) = described(["Число заключённых в СИЗО снизилось. Новое СИЗО откроют весной."])
    assert "СИЗО" in keyphrases(description)
    assert "сизый" not in keyphrases(description)


def test_a_rule_s_stem_in_one_language_matches_no_word_of_another():
    german = "Die Wärmepumpe heizt das Haus, und die Gebäude brauchen nicht viel Strom, wenn es kalt ist."
    vocabulary = build_vocabulary([corpus_of(german)], WordRules(("plane",), ()))
    assert vocabulary.content(corpus_of("The plan of the plane.")).tolist() == [False, True, False, False, False]
