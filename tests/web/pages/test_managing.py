"""Edits in place, settings and jobs."""

from playwright.sync_api import expect

from analogon.jobs.plan import Plan, Stage
from analogon.jobs.registry import create_job
from analogon.operations.opening import open_library
from analogon.settings import Settings
from tests.web.pages.browsing import button, follow, job_ends, link, menu, notified, open_page


def sizes(client):
    return sorted(cluster["size"] for cluster in client.read("clusters")["clusters"])


def test_the_treemap_drills_down_and_back(page, api):
    largest = api.read("clusters")["clusters"][0]
    follow(open_page(page, "/c/default/clusters").locator(".treemap a:visible").first)
    expect(page.locator(".treemap a:visible > title")).to_have_text([child["label"] for child in largest["children"]])
    page.go_back()
    expect(page.locator(".treemap a:visible > title").first).to_have_text(largest["label"])


def test_moving_merging_splitting_and_hiding_can_all_be_undone(page, copy):
    orchard, railway = (str(copy.read(f"documents/{subject}-0")["cluster"]) for subject in ("orchard", "railway"))
    open_page(page, f"/c/{copy.collection}/document?id=baking-0")
    menu(page, "Move").get_by_label("To the cluster").select_option(orchard)
    follow(page.locator("button:text-is('Move')"))
    assert sizes(copy) == [14, 15, 15, 16]

    open_page(page, f"/c/{copy.collection}/clusters/{orchard}")
    menu(page, "Reshape").get_by_label("Merge into").select_option(railway)
    follow(button(page, "Merge"))
    assert sizes(copy) == [14, 15, 31]
    follow(button(menu(page, "Reshape"), "Split into its sub-clusters"))
    assert max(sizes(copy)) == 16
    follow(page.locator(".cluster h2 a").first)
    follow(button(menu(page, "Reshape"), "Hide"))
    assert max(sizes(copy)) == 15

    open_page(page, f"/c/{copy.collection}/edits")
    for _ in range(4):
        follow(button(page, "Undo").first)
    assert sizes(copy) == [15] * 4


def test_settings_are_saved_and_a_bad_one_is_refused(page, copy):
    open_page(page, f"/c/{copy.collection}/settings")
    page.locator("[name=method]").select_option("kmeans")
    page.get_by_label("Number of clusters").fill("3")
    follow(button(page, "Save"))
    page.get_by_label("Grain").fill("99")
    follow(button(page, "Save"))
    notified(page, "The grain must be")
    expect(page.locator("[name=method]")).to_have_value("kmeans")
    expect(page.get_by_label("Number of clusters")).to_have_value("3")


def test_a_running_job_shows_on_every_page_and_can_be_cancelled_and_retried(page, copy, open_site):
    store = open_library(Settings(data=open_site.settings["ANALOGON_DATA"])).store
    create_job(store, copy.collection, "recluster", Stage.WAITING, Plan(must_recluster=True))
    open_page(page, f"/c/{copy.collection}/clusters")
    expect(page.locator("#activity")).to_contain_text("Waiting to start")
    follow(link(page, "Details"))
    follow(button(page, "Cancel"))
    job_ends(page, "Cancelled")
    follow(button(page, "Retry"))
    job_ends(page)
    follow(link(page, "Manage"))
    expect(page.locator("#jobs li").first).to_contain_text("Done")
    expect(page.locator(".chart rect")).not_to_have_count(0)


def test_the_page_of_a_first_import_waits_and_then_reloads_as_the_page_asked_for(page, own, open_site):
    library = open_library(Settings(data=open_site.settings["ANALOGON_DATA"]))
    library.collection(own.collection, create=True)
    job = create_job(library.store, own.collection, "import", Stage.READING)
    open_page(page, f"/c/{own.collection}/?q=cider")
    expect(page.locator("#waiting")).to_contain_text("Reading the files")
    own.post(f"jobs/{job.id}/cancel", status=200)
    expect(page.locator("#waiting")).to_contain_text("This collection is empty")
    own.add([{"text": "Cider is pressed in autumn."}])
    expect(page.locator(".hit mark")).to_have_text("Cider")


def test_a_form_leads_back_only_within_the_site(api):
    form = {"theme": "dark", "csrf_token": api.form_token("/collections")}
    for back, target in (
        ("/users?x=1", "/users?x=1"),
        ("//elsewhere.invalid", "/"),
        ("https://elsewhere.invalid", "/"),
    ):
        assert api.post("/appearance", data=form | {"back": back}, status=303).headers["Location"] == target
