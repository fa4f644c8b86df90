"""Search, a document, find-similar and the map."""

import re
from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.notes import note
from tests.web.pages.browsing import (
    button,
    downloaded,
    drop,
    exported,
    follow,
    link,
    menu,
    notified,
    open_page,
    ready,
)


def test_filters_and_order_are_in_the_address_and_in_the_export(page):
    open_page(page, "/c/default/")
    follow(page.locator(".facet", has_text="shelf").get_by_role("link", name=re.compile("^a")))
    page.get_by_label("From", exact=True).fill("2024-03-01")
    page.get_by_label("To", exact=True).fill("2024-05-15")
    follow(button(page, "Apply"))
    with page.expect_navigation():
        page.get_by_label("Order").select_option("-date")

    open_page(page, page.url)
    dates = {record["id"]: record["metadata"]["date"] for record in exported(page)}
    shown = [dates[box.get_attribute("value")] for box in page.locator(".pick").all()]
    assert shown == ["2024-05-15"] * 5 + ["2024-03-15"] * 5
    follow(page.locator(".applied a", has_text="shelf"))
    expect(page.locator("#found")).to_have_text("15 documents")
    page.go_back()
    expect(page.locator("#found")).to_have_text("10 documents")


def test_paging_reaches_every_hit_once(page):
    seen = []
    open_page(page, "/c/default/")
    for remaining in (2, 1, 0):
        seen += [box.get_attribute("value") for box in page.locator(".pick").all()]
        if remaining:
            follow(link(page, "Next"))
    expect(link(page, "Next")).to_have_count(0)
    assert len(set(seen)) == len(seen) == 60


def test_a_misspelt_query_leads_to_the_right_one_and_hits_can_be_grouped(page):
    open_page(page, "/c/default/?q=locomotvie")
    follow(page.locator(".meant").get_by_role("link", name="locomotive"))
    follow(link(page, "By cluster"))
    assert {box.get_attribute("value").split("-")[0] for box in page.locator(".group .pick").all()} == {"railway"}


def test_any_id_works_and_users_text_stays_text(page, copy):
    odd = {"id": "/a b/../c.csv#3?x=1&y=%2F", "title": "<script>alert(1)</script>", "<b>": "<img src=x>"}
    text = f"<img src=x> zeppelin {note('railway', 50)['text']}"
    copy.add([odd | {"text": text}])
    follow(link(open_page(page, f"/c/{copy.collection}/?q=zeppelin"), odd["title"]))

    expect(page.locator("h1")).to_have_text(odd["title"])
    assert page.locator(".text").inner_text() == text
    expect(page.locator("#match")).to_have_text("zeppelin")
    expect(page.locator("main img, main script, main b")).to_have_count(0)
    expect(link(page, "Original")).to_have_count(0)
    assert text in downloaded(link(page, "Text")).read_text()

    follow(page.locator(".compare").first)
    term = page.locator("[data-spotlight] button").last
    term.click()
    for side in page.locator("article").all():
        lit = side.locator("mark:not(.dim)").all_inner_texts()
        assert {word.lower() for word in lit} == {term.inner_text().lower()}
        assert side.locator("mark.dim").count()


def test_a_long_document_opens_at_its_match_one_part_at_a_time(page, copy):
    text = "\n\n".join(note("orchard", number)["text"] for number in range(300))
    copy.add([{"id": "book", "title": "Book", "text": f"{text}\n\nAt last a zeppelin came."}])
    follow(link(open_page(page, f"/c/{copy.collection}/?q=zeppelins"), "Book"))
    expect(page.locator("#match")).to_be_in_viewport()
    assert len(page.locator(".text").inner_text()) < len(text) / 3
    follow(link(page, "Previous").first)
    expect(page.locator("#match")).to_have_count(0)


def test_a_marked_phrase_leads_to_its_page(page):
    marked = open_page(page, "/c/default/document?id=orchard-1").locator(".text .phrase").first
    phrase = marked.inner_text()
    follow(marked)
    expect(page.locator("h1")).to_have_text(re.compile(phrase, re.IGNORECASE))
    expect(page.locator(".pick[value=orchard-1]")).to_have_count(1)


def test_uyghur_runs_right_to_left_in_the_packaged_font(page, examples):
    open_page(page, f"{examples}/document?id=uyghur-01")
    for place in ("h1", ".text", ".chips", "#neighbours p"):
        expect(page.locator(place).first).to_have_css("direction", "rtl")
    fonts = page.evaluate("document.fonts.ready.then((fonts) => [...fonts].map((font) => [font.family, font.status]))")
    assert fonts == [["Packaged Arabic", "loaded"]]


def test_a_dropped_file_finds_similar_documents_and_can_be_refined(page):
    open_page(page, "/c/default/similar")
    with page.expect_navigation():
        drop(page.locator("[data-drop]"), "long.txt", note("astronomy", 77, sentences=60)["text"])
    expect(button(ready(page), "Like this").first).to_have_attribute("value", re.compile("^astronomy"))
    follow(button(page, "Like this").first)
    expect(page.locator(".seeds li")).to_have_count(1)
    expect(page.get_by_label("Like this text")).to_have_value(re.compile("telescope"))

    menu(page, "Narrow the results").get_by_label("With the words").fill("zeppelin")
    follow(button(page, "Find similar"))
    expect(page.get_by_role("heading", name="Nothing is like that")).to_be_visible()


def test_a_document_is_corrected_and_deleted_in_place(page, copy):
    open_page(page, f"/c/{copy.collection}/document?{urlencode({'id': 'baking-3'})}")
    menu(page, "Edit").get_by_label("Title").fill("A better title")
    follow(button(page, "Save"))
    copy.settle()
    assert copy.read("documents/baking-3")["title"] == "A better title"
    page.on("dialog", lambda dialog: dialog.accept())
    follow(button(menu(page, "Edit"), "Delete the document"))
    notified(page, "deleted")
    expect(page.locator("#found")).to_have_text("59 documents")


def test_the_map_zooms_names_its_points_and_keeps_its_place_in_the_address(page):
    colours = """new Set(new Uint32Array(((canvas) => canvas.getContext("2d")
        .getImageData(0, 0, canvas.width, canvas.height).data.buffer)(document.querySelector("canvas")))).size - 1"""
    open_page(page, "/c/default/map?q=comet")
    assert page.evaluate(colours) == 2
    open_page(page, "/c/default/map")
    assert page.evaluate(colours) == 4
    expect(page.locator(".map-labels .top")).to_have_count(4)

    for key in ("+", "+", "ArrowLeft", "Enter"):
        page.locator("canvas").press(key)
    expect(page.locator(".map-labels a:not(.top)").first).to_be_visible()
    picked = page.locator(".map-card a").first.get_attribute("href")
    page.reload()
    ready(page).locator("canvas").press("Enter")
    expect(page.locator(".map-card a").first).to_have_attribute("href", picked)


def test_the_map_follows_the_wheel_a_drag_and_a_pinch(visit, open_site):
    page = open_page(visit(open_site.url, has_touch=True), "/c/default/map")
    label = page.locator(".map-labels a").first
    before = label.bounding_box()
    x, y = before["x"] + before["width"] / 2, before["y"] + before["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 40, y, steps=4)
    page.mouse.up()
    expect(page).to_have_url(re.compile(r"/map#.*,1\.00$"))
    page.evaluate("new Promise(requestAnimationFrame)")
    assert round(label.bounding_box()["x"] - before["x"]) == 40

    page.mouse.wheel(0, -500)
    expect(page).to_have_url(re.compile(r",2\.00$"))
    screen = page.context.new_cdp_session(page)
    for kind, reaches in (("touchStart", [-30, 30]), ("touchMove", [-60, 60]), ("touchEnd", [])):
        fingers = [{"x": 640 + reach, "y": 450} for reach in reaches]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    expect(page).to_have_url(re.compile(r",4\.00$"))
    button(page, "Show the whole map").tap()
    expect(page).to_have_url(re.compile(r",1\.00$"))
    follow(label)
    expect(page).to_have_url(re.compile(r"/clusters/\d+$"))
