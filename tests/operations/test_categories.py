import csv
import io
from dataclasses import replace

import pytest

import analogon
from analogon.categories.methods import METHODS
from analogon.errors import InvalidInputError, NotFoundError
from analogon.operations import categories
from analogon.operations.admin.preferences import get_preferences, set_preferences
from tests.categories.texts import ORCHARDS, RAILWAYS, STARS, WORDS, text_on

NAMES = {ORCHARDS: "orchards", RAILWAYS: "railways", STARS: "stars"}
FIVE_EACH = {f"{NAMES[subject]}{number}": NAMES[subject] for subject in (ORCHARDS, RAILWAYS) for number in range(5)}


def records(subject, numbers, language="en"):
    return [{"id": f"{NAMES[subject]}{number}", "text": text_on(subject, number, language)} for number in numbers]


def categories_in(pile):
    return {record.id: record.category for record in pile.documents()}


def sizes(found):
    return {category.name: category.size for category in found.categories}


@pytest.fixture
def filled(pile):
    pile.add([*records(ORCHARDS, range(12)), *records(RAILWAYS, range(10)), *records(STARS, range(8))])
    return pile


@pytest.fixture
def taught(filled):
    filled.learn(FIVE_EACH)
    return filled


@pytest.fixture
def table(tmp_path):
    def write(*rows):
        (path := tmp_path / "examples.csv").write_text("\n".join(["id,category", *rows]), encoding="utf-8")
        return path

    return write


@pytest.mark.parametrize("language", WORDS)
def test_an_unrelated_text_gets_no_category_and_corrections_survive_relearning(pile, language):
    pile.add([*records(ORCHARDS, range(5), language), *records(RAILWAYS, range(5), language)])
    pile.learn(FIVE_EACH)
    related, unrelated = records(ORCHARDS, [5], language)[0], records(STARS, [0], language)[0]
    unrelated["text"] += " " + WORDS[language][RAILWAYS].split()[2]
    pile.add([related, unrelated])
    for _ in range(2):
        assert (pile.get("orchards5").category, pile.get("stars0").category) == ("orchards", None)
        pile.recluster()
    assert pile.get("stars0").suggested_category == "railways"

    categories.set_categories(pile.collection, "orchards5", ["railways"])
    pile.learn(FIVE_EACH)
    assert pile.get("orchards5").category == "railways"
    pile.learn(FIVE_EACH, replace=True)
    assert pile.get("orchards5").category == "orchards"


def test_categories_are_a_listing_a_facet_a_filter_and_a_column(taught, command):
    found = categories.list_categories(taught.collection)
    assert [(one.name, one.examples, one.size) for one in found.categories] == [
        ("orchards", 5, 12),
        ("railways", 5, 10),
    ]
    assert found.uncategorised == 8
    assert [(one.value, one.count) for one in taught.search().facets["category"]] == [
        ("orchards", 12),
        ("railways", 10),
    ]
    assert {record.id for record in taught.documents(category="railways")} == {f"railways{n}" for n in range(10)}
    assert taught.search(category="unheard of").total == 0
    assert not taught.similar("orchards0", category="railways")
    rows = csv.DictReader(io.StringIO(command("export", "--format", "csv").stdout))
    assert {row["category"] for row in rows} == {"orchards", "railways", ""}


def test_a_document_says_how_sure_its_category_is_and_why(taught):
    found = taught.categories_of("railways7")
    (held,) = found.categories
    assert (held.name, found.is_example, found.suggested) == ("railways", False, held)
    assert 0.5 < held.confidence <= 1
    assert held.terms
    assert set(held.terms) <= set(WORDS["en"][RAILWAYS].split())


def test_corrections_outlast_reimport_deletion_reclustering_and_the_process(taught, tmp_path):
    categories.set_categories(taught.collection, "orchards9", [])
    categories.set_categories(taught.collection, "stars0", ["railways", " orchards "])
    taught.delete("stars0")
    taught.add([{"id": "orchards9", "text": text_on(ORCHARDS, 99)}, *records(STARS, [0])])
    taught.recluster(fresh=True)
    reopened = analogon.open(data=tmp_path / "data")
    assert reopened.get("orchards9").category is None
    assert reopened.get("stars0").categories == ("orchards", "railways")
    assert categories_in(reopened) == categories_in(taught)
    forgotten = categories.forget_example(reopened.collection, "orchards9")
    assert ([one.name for one in forgotten.categories], forgotten.is_example) == (["orchards"], False)


def test_a_copy_follows_its_example(taught):
    categories.set_categories(taught.collection, "orchards9", ["railways"])
    taught.add({"id": "copy", "text": text_on(ORCHARDS, 9)})
    assert taught.get("copy").category == "railways"


def test_later_documents_can_be_examples_beside_the_models_own(taught):
    taught.add(records(STARS, [20, 21]))
    learning = taught.learn({"stars20": "stars", "stars21": "stars"})
    assert sizes(learning) == {"orchards": 12, "railways": 10, "stars": 10}


def test_a_category_goes_with_its_last_example(taught):
    taught.delete(*(f"railways{number}" for number in range(5)))
    assert sizes(categories.list_categories(taught.collection)) == {"orchards": 12}
    assert len(categories.list_examples(taught.collection)) == 5


@pytest.mark.parametrize("method", ["auto", "lz78-svm"])
def test_added_and_changed_documents_are_sorted_at_once(filled, method):
    filled.learn(FIVE_EACH, method=method)
    filled.add([*records(RAILWAYS, [30]), {"id": "orchards11", "text": text_on(RAILWAYS, 31)}])
    assert filled.get("railways30").category == filled.get("orchards11").category == "railways"


def test_lz78_verdicts_are_read_by_other_processes_without_learning_again(filled, tmp_path, monkeypatch):
    filled.learn(FIVE_EACH, method="lz78-pnn")
    expected = categories_in(filled)
    monkeypatch.delattr("analogon.categories.lz78.learn_lz78")
    assert categories_in(analogon.open(data=tmp_path / "data")) == expected


def test_naming_a_method_and_choosing_it_in_the_settings_are_the_same_thing(taught):
    collection = taught.collection
    assert taught.learn({}, method="lz78-tree").method == "lz78-tree"
    assert get_preferences(collection).category_method == taught.learn({}).method == "lz78-tree"
    set_preferences(collection, replace(get_preferences(collection), category_method="lz78-svm"))
    assert categories.list_categories(collection).method == "lz78-svm"
    assert taught.learn({}, method="auto").method == "auto"
    assert taught.learn({}).method == "auto"
    with pytest.raises(InvalidInputError, match="Choose from auto, lz78-tree"):
        set_preferences(collection, replace(get_preferences(collection), category_method="magic"))


@pytest.mark.parametrize(
    ("examples", "options", "message"),
    [
        ({"nobody": "x"}, {"replace": True}, "nothing has changed"),
        ({"stars0": " "}, {}, "1 to 200 characters"),
        ({"stars0": "x" * 201}, {}, "1 to 200 characters"),
        ({"stars0": "a\0b"}, {}, "1 to 200 characters"),
        ({"stars0": [str(number) for number in range(301)]}, {}, "at most 300"),
        ({f"stars{n}": [f"{n}.{number}" for number in range(150)] for n in range(2)}, {}, "at most 300"),
        ({"stars0": "x"}, {"method": "magic"}, "Choose from"),
        ({"stars0": "x"}, {"method": "lz78-svm", "replace": True}, "two categories or more"),
    ],
)
def test_bad_examples_change_nothing(taught, examples, options, message):
    before = categories.list_examples(taught.collection)
    with pytest.raises(InvalidInputError, match=message):
        taught.learn(examples, **options)
    assert categories.list_examples(taught.collection) == before


def test_renaming_merges_and_deleting_keeps_the_documents(taught):
    collection = taught.collection
    assert sizes(categories.rename_category(collection, "orchards", "сады/果园")) == {"сады/果园": 12, "railways": 10}
    assert sizes(categories.rename_category(collection, "railways", "railways"))["railways"] == 10
    assert sizes(categories.rename_category(collection, "railways", "сады/果园")) == {"сады/果园": 22}
    assert categories.delete_category(collection, "сады/果园").uncategorised == len(taught) == 30
    assert not categories.list_examples(collection)
    with pytest.raises(NotFoundError):
        categories.delete_category(collection, "railways")


def test_suggestions_span_the_collection_and_then_go_where_examples_lack(filled):
    assert {one.id.rstrip("0123456789") for one in categories.suggest_examples(filled.collection, 3)} == {
        *NAMES.values()
    }
    filled.learn(FIVE_EACH)
    suggested = [one.id for one in categories.suggest_examples(filled.collection, 100)]
    assert suggested[0].startswith("stars")
    assert sorted(suggested) == sorted(categories_in(filled).keys() - FIVE_EACH.keys())


def test_an_empty_collection_has_no_categories(pile):
    assert categories.list_categories(pile.collection) == categories.Categories("auto", [], 0)
    assert categories.suggest_examples(pile.collection) == []
    with pytest.raises(NotFoundError):
        categories.set_categories(pile.collection, "nobody", ["x"])


def test_a_table_names_its_bad_rows_and_keeps_the_rest(filled, command, table):
    path = table("orchards0,fruit", "orchards0,land", "nobody,fruit", "stars0,", "railways0,trains")
    result = command("categories", "learn", path, status=1)
    assert "examples.csv:4: There is no document 'nobody'." in result.stderr
    assert command.json("categories", "examples")["examples"] == [
        {"id": "orchards0", "categories": ["fruit", "land"]},
        {"id": "railways0", "categories": ["trains"]},
    ]
    assert command.exported()["orchards1"]["categories"] == ["fruit", "land"]
    assert "has a category" in command("categories", "learn", "--replace", table("stars0,"), status=1).stderr


@pytest.mark.parametrize("method", METHODS)
def test_every_method_runs_from_the_command_line(filled, command, table, method):
    path = table(*(f"{name}{number},{name}" for name in NAMES.values() for number in range(3)))
    assert command.json("categories", "learn", "--method", method, path)["method"] == method
    right = [name.startswith(record["suggested_category"]) for name, record in command.exported().items()]
    assert sum(right) >= (20 if method == "lz78-tree" else 29)


def test_the_commands_for_single_documents_and_categories(taught, command):
    assert command("categories", "set", "stars0", "sky").stdout.startswith("sky  given")
    assert command("categories", "show", "stars1").stdout.startswith("sky  0.")
    assert "heavens  (1 example)" in command("categories", "rename", "sky", "heavens").stdout
    assert command("categories", "forget", "stars0").stdout.startswith("No category.")
    assert command("categories", "suggest", "--limit", 1).stdout.startswith("stars")
    assert command.json("categories", "set", "orchards7", "--none")["categories"] == []
    assert "orchards7  (none)" in command("categories", "examples").stdout
    command("categories", "delete", "railways")
    assert [one["name"] for one in command.json("categories", "list")["categories"]] == ["orchards"]
    command("categories", "set", "stars0", status=2)
    command("categories", "learn", "--replace", status=2)
