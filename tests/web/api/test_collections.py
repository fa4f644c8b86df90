from tests.web.client import Client, encoded


def names(api):
    return [collection["name"] for collection in api.read("/api/v1/collections")["collections"]]


def test_a_collection_is_made_listed_and_deleted(own):
    assert "no collection" in own.refusal("GET", "search", 404)
    assert own.put("", status=200).json() == {"name": own.collection, "documents": 0}
    assert own.collection in names(own) and own.found() == []
    own.delete("", status=204)
    assert own.collection not in names(own)
    own.refusal("GET", "clusters", 404)


def test_a_name_that_no_collection_can_have(open_site):
    odd = Client(open_site.url, "no name")
    odd.refusal("GET", "search", 404)
    assert "Latin letters" in odd.refusal("PUT", "", 400)


def test_restore_refuses_damage_and_overwrites_only_when_told(api, copy):
    backup = api.get("backup", status=200).content
    copy.delete("documents/baking-1", status=204)
    copy.refusal("POST", "restore", 409, files={"file": backup})
    copy.refusal("POST", "restore?replace=true", 400, files={"file": backup[:-50]})
    assert len(copy.found()) == 59
    assert copy.post("restore?replace=true", files={"file": backup}, status=200).json()["documents"] == 60
    assert copy.read("clusters") == api.read("clusters")


def test_reclustering_is_a_job_that_takes_unnamed_options_from_the_settings(copy):
    settings = copy.read("settings")
    settings["clustering"]["grain"] = 2.0
    assert copy.put("settings", json=settings, status=200).json() == settings
    for body, grain in (({"fresh": True}, 2.0), ({"grain": 0.5}, 0.5)):
        started = copy.post("recluster", json=body, status=202)
        copy.settle()
        assert copy.read(started.headers["Location"])["state"] == "done"
        assert copy.read("history")["runs"][0]["options"]["grain"] == grain
    copy.refusal("POST", f"jobs/{started.json()['id']}/cancel", 409)
    copy.refusal("POST", f"jobs/{started.json()['id']}/retry", 409)
    assert "grain" in copy.refusal("POST", "recluster", 400, json={"grain": 50})

    first = copy.read("history")["runs"][-1]["version"]
    runs = copy.post(f"history/{first}/publish", status=200).json()["runs"]
    assert [run["version"] for run in runs if run["live"]] == [first]


def test_the_schedule_is_set_and_cleared(copy):
    body = {"cron": "30 2 * * *", "timezone": "Asia/Shanghai"}
    assert copy.put("schedule", json=body, status=200).json()["schedule"]["next_runs"][0].endswith("02:30:00+08:00")
    copy.refusal("PUT", "schedule", 400, json={"cron": "nightly"})
    assert copy.read("schedule")["schedule"]["cron"] == body["cron"]
    copy.delete("schedule", status=204)
    assert copy.read("schedule") == {"schedule": None}


def test_the_views_of_the_model_agree(api):
    sizes = {cluster["id"]: cluster["size"] for cluster in api.read("clusters")["clusters"]}
    assert sum(sizes.values()) == 60
    for view in ("graph", "dashboard"):
        assert {cluster["id"]: cluster["size"] for cluster in api.read(view)["clusters"]} == sizes
    assert {series["id"]: sum(series["sizes"]) for series in api.read("trends")["clusters"]} == sizes
    assert api.get("graph.graphml", status=200).text.count("<node ") == len(sizes)
    assert api.read("phrase", q="yeast")["documents"] == len(api.found("yeast"))

    within = next(iter(sizes))
    points = {"keys": api.read("map", within=within)["keys"]}
    mapped = api.post("map/documents", json=points, status=200).json()["documents"]
    members = api.read(f"clusters/{within}", limit=100)["documents"]
    assert {document["id"] for document in mapped} == {document["id"] for document in members}


def test_edits_act_at_once_and_can_be_undone(copy):
    before = copy.read("clusters")["clusters"]
    first, second, third, *_ = (cluster["id"] for cluster in before)
    moved = copy.found(cluster=second)[0]
    copy.post(f"clusters/{first}/rename", json={"label": "Mine"}, status=200)
    copy.post(f"clusters/{first}/documents", json={"id": moved}, status=200)
    assert copy.read(f"documents/{moved}")["cluster_label"] == "Mine"
    copy.post(f"clusters/{second}/merge", json={"into": first}, status=200)
    copy.post(f"clusters/{third}/hide", status=200)
    assert len(copy.read("clusters")["clusters"]) == len(before) - 2
    for edit in copy.read("edits")["edits"]:
        copy.delete(f"edits/{edit['edit']['number']}", status=200)
    assert copy.read("clusters")["clusters"] == before


def test_a_stop_word_leaves_the_key_phrases(copy):
    def has_yeast():
        return any(
            "yeast" in phrase for one in copy.found("yeast") for phrase in copy.read(f"documents/{one}")["keyphrases"]
        )

    assert has_yeast()
    assert copy.post("stop-words", json={"phrases": ["yeast"]}, status=200).json()["job"]
    copy.settle()
    assert not has_yeast()


def test_categories_are_taught_corrected_and_renamed(copy):
    examples = [{"id": f"baking-{number}", "categories": ["food/bread"]} for number in range(3)]
    copy.post("examples", json={"examples": examples}, status=200)
    table = "id,category\n" + "".join(f"railway-{number},trains\n" for number in range(3))
    copy.post("example-table", files={"file": ("labels.csv", table)}, status=200)
    assert copy.read("document-categories/baking-9")["suggested"]["name"] == "food/bread"
    assert len(copy.read("example-suggestions", limit=2)["suggestions"]) == 2

    assert copy.put("examples/orchard-1", json={"categories": ["trains"]}, status=200).json()["is_example"]
    assert "orchard-1" in copy.found(category="trains")
    assert not copy.delete("examples/orchard-1", status=200).json()["is_example"]
    copy.patch(f"categories/{encoded('food/bread')}", json={"name": "bread"}, status=200)
    copy.delete("categories/trains", status=200)
    assert [category["name"] for category in copy.read("categories")["categories"]] == ["bread"]
    assert len(copy.read("examples")["examples"]) == 3
