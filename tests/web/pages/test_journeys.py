"""Whole jobs, done as a person does them."""

import csv
import io
import re

from playwright.sync_api import expect

from tests.notes import SUBJECTS, note, notes, write_lines
from tests.web.client import PASSWORD
from tests.web.pages.browsing import (
    button,
    downloaded,
    drop,
    exported,
    follow,
    job_ends,
    link,
    menu,
    notified,
    open_page,
    press_on,
    ready,
)
from tests.web.server import running


def table_of(records):
    file = io.StringIO()
    csv.writer(file).writerows([("code", "title", "text"), *(record.values() for record in records)])
    return file.getvalue()


def sign_in(page, name, password):
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Password").fill(password)
    follow(button(page, "Sign in"))


def test_from_an_upload_to_clusters(page, own):
    open_page(page, "/collections")
    page.locator("form[action='/collections']").get_by_label("Name").fill(own.collection)
    follow(button(page, "Create"))
    drop(page.locator(".dropzone"), "notes.csv", table_of([*notes(12), {"id": "blank", "title": "", "text": ""}]))

    expect(page.get_by_role("columnheader", name="code")).to_contain_text("Metadata")
    expect(page.get_by_role("cell", name="orchard-0")).to_be_visible()
    page.locator("[name=id_column]").select_option("code")
    expect(page.get_by_role("columnheader", name="code")).to_contain_text("Id")
    follow(button(page, "Import"))
    job_ends(page)
    expect(page.locator(".figures")).to_have_text(re.compile(r"Added\s*48\s*Rejected\s*1"))
    expect(page.locator("#job")).to_contain_text("upload/notes.csv:50")

    follow(link(page, "See the clusters"))
    expect(page.locator(".tile:visible")).to_have_count(len(SUBJECTS))
    follow(page.locator(".cluster h2 a").first)
    assert len({record["id"].split("-")[0] for record in exported(page)}) == 1


def test_the_first_visit_to_up_reaches_the_documents_with_no_click(visit, tmp_path):
    pile = write_lines(tmp_path / "notes.jsonl", notes(250))
    with running({"ANALOGON_DATA": str(tmp_path / "data")}, "up", pile) as server:
        page = visit(server.url)
        page.goto("/")
        expect(page.get_by_role("heading", name="1,000 documents")).to_be_visible()
        ready(page).goto("about:blank")


def test_from_a_search_to_similar_documents_to_an_export(page):
    open_page(page, "/")
    page.keyboard.press("/")
    page.keyboard.type("telesc")
    expect(page.get_by_role("listbox").get_by_role("option").first).to_contain_text("telescope")
    page.keyboard.press("ArrowDown")
    press_on(page, "Enter")
    expect(page.locator(".hit mark", has_text="telescope").first).to_be_visible()
    page.locator(".pick").first.check()

    page.get_by_role("combobox", name="Search the documents").fill("yeast")
    press_on(page, "Enter")
    page.locator(".pick").first.check()
    follow(button(page, "Find similar"))
    expect(page.locator(".seeds li")).to_have_count(2)

    unwanted = button(page, "Not this").first.get_attribute("value")
    follow(button(page, "Not this").first)
    shown = [hit.get_attribute("value") for hit in button(page, "Like this").all()]
    assert {one.split("-")[0] for one in shown} == {"astronomy", "baking"}
    assert unwanted not in shown
    assert [record["id"] for record in exported(page)] == shown

    page.go_back()
    expect(button(page, "Not this").first).to_have_attribute("value", unwanted)


def test_a_renamed_cluster_keeps_its_name_through_reclustering_and_rolling_back(page, copy):
    open_page(page, f"/c/{copy.collection}/clusters")
    follow(page.locator(".cluster h2 a").first)
    address = page.url
    renaming = menu(page, "Rename")
    renaming.get_by_label("New name").fill("Моя тема")
    follow(button(renaming, "Save"))
    expect(page.locator("h1")).to_have_text("Моя тема")

    copy.add(notes(2, start=15))
    open_page(page, f"/c/{copy.collection}/runs")
    follow(button(page, "Recluster now"))
    job_ends(page)
    follow(link(page, "What changed"))
    expect(page.locator(".rows li", has_text="Моя тема")).to_contain_text("15 → 17")

    open_page(page, f"/c/{copy.collection}/runs")
    follow(button(page, "Make live"))
    assert [run["live"] for run in copy.read("history")["runs"]] == [False, True]
    expect(open_page(page, address).locator("h1")).to_have_text("Моя тема")


def test_teaching_categories_and_correcting_them_from_the_keyboard(page, copy):
    open_page(page, f"/c/{copy.collection}/?q=locomotive")
    for box in page.locator(".pick").all()[:3]:
        box.check()
    follow(button(page, "Make a category"))
    page.keyboard.type("Trains")
    press_on(page, "Enter")
    expect(page.locator(".card", has_text="Trains")).to_contain_text("3 examples")

    open_page(page, f"/c/{copy.collection}/clusters/{copy.read('documents/baking-0')['cluster']}")
    follow(link(page, "Make a category"))
    page.get_by_label("Name, new or existing").fill("Bread")
    follow(button(page, "Learn"))
    assert copy.read("documents/baking-14")["category"] == "Bread"

    def given():
        return {example["id"]: example["categories"] for example in copy.read("examples")["examples"]}

    def answer(key):
        shown = page.locator(".answers [name=id]").first.get_attribute("value")
        press_on(page, key)
        return shown

    follow(link(page, "Review suggestions"))
    guess = button(page, "Accept").get_attribute("value")
    accepted, corrected, skipped, dismissed = (answer(key) for key in "y2s0")
    assert [given().get(one) for one in (accepted, corrected, skipped, dismissed)] == [[guess], ["Trains"], None, []]
    press_on(page, "u")
    assert dismissed not in given()
    page.keyboard.type("nSky")
    assert answer("Enter") == dismissed
    assert given()[dismissed] == ["Sky"]


def test_setting_a_schedule(visit, open_site, copy):
    page = open_page(visit(open_site.url, timezone_id="Asia/Urumqi"), f"/c/{copy.collection}/runs")
    page.get_by_label("When (cron)").fill("often")
    follow(button(page, "Set the schedule"))
    notified(page, "'often' is no schedule")

    button(page, "Weekly").click()
    follow(button(page, "Set the schedule"))
    expect(page.locator("#next-runs li")).to_have_text([re.compile(r"03:00 \+06")] * 5)
    follow(button(page, "Remove the schedule"))
    expect(page.locator("#next-runs")).to_have_count(0)


def test_an_admin_makes_a_reader_who_can_only_read_until_disabled(visit, closed_site):
    admin, reader = (visit(closed_site.url, extra_http_headers={"X-Forwarded-For": "192.0.2.77"}) for _ in range(2))
    sign_in(open_page(admin, "/users"), "admin", PASSWORD)
    admin.locator("form[action='/users']").get_by_label("Name").fill("gulnara")
    admin.locator("form[action='/users']").get_by_label("Password").fill("a long reader password")
    follow(button(admin, "Add the user"))

    sign_in(open_page(reader, "/c/default/?q=comet"), "gulnara", "a long reader password")
    follow(reader.locator(".hit h3 a").first)
    expect(reader.locator("#neighbours li").first).to_be_visible()
    actions = reader.locator("form[method=post]").evaluate_all(
        "forms => forms.map(form => form.getAttribute('action'))"
    )
    assert actions == ["/appearance", "/sign-out"]
    expect(link(reader, "Manage")).to_have_count(0)
    assert reader.request.get("/c/default/runs").status == 403

    open_page(reader, "/c/default/similar").get_by_label("Like this text").fill(note("baking", 99)["text"])
    follow(button(reader, "Find similar"))
    expect(button(reader, "Like this").first).to_have_attribute("value", re.compile("^baking"))

    follow(button(admin.locator("#users li", has_text="gulnara"), "Disable"))
    reader.reload()
    expect(ready(reader).locator("h1")).to_have_text("Sign in")

    admin.get_by_label("What it is for").fill("nightly script")
    follow(button(admin, "Make a token"))
    bearer = {"Authorization": f"Bearer {admin.locator('#secret').inner_text()}"}
    assert reader.request.get("/api/v1/collections", headers=bearer).status == 200
    admin.on("dialog", lambda dialog: dialog.accept())
    follow(button(admin.locator("#tokens li", has_text="nightly script"), "Revoke"))
    assert reader.request.get("/api/v1/collections", headers=bearer).status == 401
    follow(button(menu(admin, "admin"), "Sign out"))
    expect(admin.locator("h1")).to_have_text("Sign in")


def test_a_backup_brings_back_a_deleted_collection(page, copy):
    backup = downloaded(link(open_page(page, f"/c/{copy.collection}/settings"), "Download a backup"))
    for typed, outcome in (("another", "Nothing was deleted"), (copy.collection, "is deleted")):
        page.get_by_label("This cannot be undone").fill(typed)
        follow(button(page, "Delete the collection"))
        notified(page, outcome)
    expect(link(page, copy.collection)).to_have_count(0)

    restoring = page.locator("form[action$='/restore']")
    restoring.get_by_label("Name:").fill(copy.collection)
    restoring.get_by_label("Backup").set_input_files(backup)
    follow(button(page, "Restore"))
    expect(page.locator("#found")).to_have_text("60 documents")


def test_an_upload_that_clashes_asks_first(page, own):
    def send(text):
        open_page(page, f"/c/{own.collection}/upload")
        drop(page.locator(".dropzone"), "report.txt", text)
        button(page, "Import").click()

    own.put("", status=200)
    send("Frost in the orchard.")
    job_ends(page)
    for text, answer, ids in (
        ("A late train.", "Keep both", ["upload/report (2).txt"]),
        ("Rain.", "Replace", ["upload/report.txt"]),
    ):
        send(text)
        expect(page.locator("#question")).to_contain_text("report.txt")
        expect(button(page, "Import")).to_be_hidden()
        assert "409" in page.errors.pop()
        assert (own.found("frost"), own.found(text)) == (["upload/report.txt"], [])
        follow(button(page, answer))
        job_ends(page)
        assert own.found(text) == ids
    expect(page.locator("#job li")).to_have_text(["upload/report.txt"])
    assert len(own.read("jobs")["jobs"]) == 3


def test_a_reader_chooses_to_fold_versions(page, copy):
    text = note("railway", 80, sentences=12)["text"]
    copy.add([{"id": f"lease-{number}", "text": f"{text} Zeppelin number {number}."} for number in range(3)])
    open_page(page, f"/c/{copy.collection}/?q=zeppelin")
    expect(page.locator(".hit .badge")).to_have_text(["2 other versions"] * 3)
    follow(page.get_by_label("Fold versions"))
    expect(page.locator(".hit .badge")).to_have_text(["2 other versions"])
