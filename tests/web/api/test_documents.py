import io
from concurrent.futures import ThreadPoolExecutor

import docx
import pytest

from tests.notes import note
from tests.web.client import Client, encoded


def test_a_document_is_searchable_when_adding_it_answers(copy):
    response = copy.post("documents", json={"text": "A zeppelin over the orchard.", "year": 1931}, status=200)
    (document_id,) = response.json()["ids"]
    assert copy.found("zeppelins") == [document_id]
    document = copy.read(f"documents/{encoded(document_id)}")
    assert document["metadata"] == {"year": 1931}
    assert document["keyphrases"] and document["cluster"] is not None


def test_bad_records_are_named_and_the_rest_kept(own):
    added = own.add([note("baking", 1), {"id": "empty", "text": " "}, note("baking", 2)])
    assert added["ids"] == ["baking-1", None, "baking-2"]
    assert [(one["line"], one["reason"]) for one in added["job"]["rejections"]] == [(2, "The text is empty.")]
    assert sorted(own.found()) == ["baking-1", "baking-2"]


def test_only_bad_records_make_no_collection(own):
    assert "text" in own.refusal("POST", "documents", 400, json={"id": "a", "text": 5})
    own.refusal("GET", "", 404)


def test_an_id_from_another_source_needs_replace(copy):
    record = {"id": "baking-1", "text": "A zeppelin."}
    assert "replace" in copy.refusal("POST", "documents", 409, json=record)
    assert copy.found("zeppelin") == []
    assert copy.add(record, replace="true")["job"]["report"]["replaced"] == 1
    assert copy.found("zeppelin") == ["baking-1"]


def test_any_id_can_be_read_corrected_and_deleted(own):
    ids = ["/home/a/t.csv#3", "a//b/", "what?x=1&y", "a/../b", "100% 真的", "line\nbreak", "تۆمۈر يول", "a+b c"]
    own.add([note("railway", number) | {"id": one} for number, one in enumerate(ids)])
    for one in ids:
        path = f"/api/v1/collections/{own.collection}/documents/{encoded(one)}"
        assert own.read(path)["id"] == one
        assert own.patch(path, json={"title": "Mended"}, status=200).json()["title"] == "Mended"
        own.delete(path, status=204)
        own.refusal("GET", path, 404)
        own.refusal("DELETE", path, 404)


def test_a_correction_shows_in_search_at_once(copy):
    change = {"title": "Полёт", "text": "Дирижабль над садом.", "metadata": {"shelf": "z"}}
    assert copy.patch("documents/orchard-3", json=change, status=200).json()["language"] == "ru"
    assert copy.found("дирижабли", **{"metadata.shelf": "z"}) == ["orchard-3"]
    assert "language" in copy.refusal("PATCH", "documents/orchard-3", 400, json={"language": "no such"})


def test_deleting_by_ids_or_by_filter(copy):
    by_ids = copy.post("deletions", json={"ids": ["baking-1", "none"]}, status=200)
    assert by_ids.json() == {"deleted": 1, "missing": ["none"]}
    by_filter = copy.post("deletions", json={"filters": {"metadata": {"shelf": ["a"]}}}, status=200)
    assert by_filter.json()["deleted"] == 30
    assert len(copy.found()) == 29


@pytest.mark.parametrize(
    "body",
    [{}, {"q": "yeast", "filters": {"langauge": ["ru"]}}, {"q": "yeast", "filter": {}}, {"ids": ["a"], "q": "yeast"}],
)
def test_a_doubtful_deletion_deletes_nothing(api, body):
    api.refusal("POST", "deletions", 400, json=body)
    assert len(api.found()) == 60


def test_uploads_are_reported_and_the_original_comes_back_as_a_download(own):
    word, content = docx.Document(), io.BytesIO()
    word.add_paragraph("Железная дорога открыта.")
    word.save(content)
    files = [
        ("file", ("../../отчёт.docx", content.getvalue())),
        ("file", ("page.html", b"<p>A zeppelin flew over the town.</p><script>alert(1)</script>")),
        ("file", ("broken.pdf", b"%PDF-1.4 and no more")),
    ]
    job = own.post("files", files=files).json()
    own.settle()
    assert [rejection["source"] for rejection in job["rejections"]] == ["upload/broken.pdf"]
    assert sorted(own.found()) == ["upload/page.html", "upload/отчёт.docx"]

    original = own.get(f"originals/{encoded('upload/отчёт.docx')}", status=200)
    assert original.content == content.getvalue()
    assert original.headers["Content-Disposition"].endswith(f"filename*=UTF-8''{encoded('отчёт.docx')}")
    headers = own.get("originals/upload/page.html", status=200).headers
    assert headers["Content-Type"] == "application/octet-stream"
    assert headers["Content-Disposition"] == "attachment; filename=page.html"
    assert headers["X-Content-Type-Options"] == "nosniff"


def test_a_table_is_previewed_and_imported_by_the_columns_named(own):
    table, columns = (
        {"file": ("t.csv", "no,a,b\n7,Ripe pears,Night trains\n")},
        {"id_column": "no", "text_columns": "b"},
    )
    preview = own.post("/api/v1/preview", files=table, params=columns, status=200).json()["table"]
    assert (preview["names"], preview["text_columns"]) == (["no", "a", "b"], ["b"])
    own.post("files", files=table, params=columns)
    own.settle()
    assert own.read("documents/7")["text"] == "Night trains"


def test_no_request_reads_a_path(own, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("A zeppelin is hidden here.")
    own.refusal("POST", "files", 400, json={"file": str(secret)})
    own.post("files", files={"file": (str(secret), b"Sent bytes.")})
    own.add({"text": "Sent text.", "source": str(secret), "id": str(secret)})
    assert len(own.found("sent")) == 2
    assert own.found("zeppelin") == []
    assert "no original" in own.refusal("GET", f"originals/{encoded(str(secret))}", 404)


def test_a_second_upload_of_one_name_is_refused_with_the_ways_on(own):
    def upload(text, status, **params):
        return own.post("files", files={"file": ("report.txt", text)}, params=params, status=status).json()

    upload("Frost in the orchard.", 200)
    assert upload("Frost in the orchard.", 200)["report"]["unchanged"] == 1
    detail = upload("A late train.", 409)["detail"]
    assert "replace=true" in detail and "id_prefix" in detail
    upload("A late train.", 200, id_prefix="b-")
    assert upload("Rain at sea.", 200, replace="true")["replaced"] == ["upload/report.txt"]
    assert (own.found("frost"), own.found("train"), own.found("rain")) == (
        [],
        ["b-upload/report.txt"],
        ["upload/report.txt"],
    )


def test_corrections_at_once_are_all_kept(own):
    own.add({"id": "a", "text": "Frost in the orchard."})
    for turn in range(5):
        changes = [{"title": f"Title {turn}"}, {"metadata": {"turn": turn}}, {"text": f"Frost number {turn}."}]
        with ThreadPoolExecutor() as pool:
            list(
                pool.map(
                    lambda change: Client(own.url, own.collection).patch("documents/a", json=change, status=200),
                    changes,
                )
            )
        stored = own.read("documents/a")
        assert [{name: stored[name] for name in change} for change in changes] == changes


def test_a_redacted_text_is_withheld_from_readers(closed_site):
    admin, reader = (
        Client(closed_site.url, "redacted", getattr(closed_site, f"{role}_token")) for role in ("admin", "reader")
    )
    admin.post("files", files={"file": ("memo.txt", "The informant is Quenwick.")}, status=200)
    admin.patch("documents/upload/memo.txt", json={"title": "Memo"}, status=200)
    assert "Quenwick" in reader.get("originals/upload/memo.txt", status=200).text

    admin.patch("documents/upload/memo.txt", json={"text": "The informant is X."}, status=200)
    admin.post("files", files={"file": ("memo.txt", "The informant is Quenwick.")}, status=200)
    assert "withheld" in reader.refusal("GET", "originals/upload/memo.txt", 404)
    reader.get("withheld-originals/upload/memo.txt", status=403)
    for page in ("", "/original", "/withheld-original", "/text"):
        assert "Quenwick" not in reader.get(f"/c/redacted/document{page}?id=upload/memo.txt").text
    assert "Quenwick" in admin.get("withheld-originals/upload/memo.txt", status=200).text
    admin.delete("", status=204)


def test_a_dry_run_lists_and_an_unbounded_range_is_refused(own):
    own.add([{"id": "a", "text": "Frost.", "date": "2024-01-01"}, {"id": "b", "text": "Rain."}])
    assert own.post("deletions", json={"q": "frost", "dry_run": True}, status=200).json()["would_delete"] == ["a"]
    assert "no bound" in own.refusal("POST", "deletions", 400, json={"filters": {"ranges": {"date": {}}}})
    assert sorted(own.found()) == ["a", "b"]
