"""When documents are embedded, and with which model."""

import json
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from analogon.embeddings import encoder
from analogon.errors import AnalogonError
from analogon.jobs.registry import list_jobs
from analogon.pipeline.sampling import LEAST_WORDS
from tests import services
from tests.embeddings.reports import REPORTS, reports, subject_of
from tests.notes import notes, write_lines
from tests.waiting import eventually
from tests.workers.deployment import Deployment, ended

UYGHUR = Path(__file__).parents[2] / "examples" / "uyghur.jsonl"


def embeddings(pile):
    return [profile.embedding for profile in pile.collection.profiles(pile.collection.view().keys)]


@pytest.fixture(scope="module")
def folders(model, tmp_path_factory):
    """The model under another name, and another model: the same with half of its layers."""
    from sentence_transformers import SentenceTransformer

    folder = tmp_path_factory.mktemp("models")
    SentenceTransformer(model).save(str(folder / "same"))
    SentenceTransformer(model, config_kwargs={"num_hidden_layers": 6}).save(str(folder / "other"))
    return str(folder / "same"), str(folder / "other")


def test_each_text_is_read_once(using, texts_read):
    pile = using()
    pile.add([*reports(), {"id": "twin", "text": REPORTS["bank"][0][0]}])
    assert sorted(texts_read) == sorted(report["text"] for report in reports())
    texts_read.clear()
    pile.add([report | {"year": 1999} for report in reports()])
    pile.recluster(fresh=True)
    pile.add({"id": "bank-0-en", "text": "The price of gold fell."})
    assert texts_read == ["The price of gold fell."]


def test_an_added_document_crosses_languages_with_no_new_model(using):
    pile = using()
    pile.add(reports())
    before = pile.collection.state().model
    pile.add({"id": "new", "text": "Ракетка сломалась в решающем гейме теннисного матча."})
    assert pile.collection.state().model == before
    assert pile.get("new").cluster == pile.get("tennis-0-en").cluster
    assert "new" in [hit.id for hit in pile.similar("tennis-0-zh", language="ru", limit=5)]


def test_a_long_document_is_found_and_explained_by_its_last_passage(using):
    pile = using()
    preamble = " ".join(
        f"Section {number} of the minutes was read and approved by the members." for number in range(24)
    )
    ending = " ".join(texts[0] for texts in REPORTS["quake"] * 2)
    pile.add([*reports(), {"id": "minutes", "text": f"{preamble} {ending}"}])
    (hit,) = pile.similar("minutes", language="zh", limit=1)
    assert subject_of(hit) == "quake"
    assert "earthquake" in hit.passages.seed


def test_a_language_that_the_model_hardly_knows_keeps_its_results_by_terms(using, pile, texts_read):
    def results(one):
        return {record.id: (record.cluster, one.similar(record.id)) for record in one.documents()}

    pile.add(map(json.loads, UYGHUR.read_text("utf-8").splitlines()))
    by_terms, embedded = results(pile), using()
    embedded.recluster()
    assert embedded.collection.state().encoder.languages == ("en", "ru", "zh")
    assert (texts_read, results(embedded)) == ([], by_terms)


def test_documents_beyond_the_sample_cross_languages_too(using):
    pile = using(sample_words=24 * LEAST_WORDS)
    pile.add(reports())
    assert len(pile.collection.view().model.space) == 24
    assert all(subject_of(pile.similar(one.id, language="zh")[0]) == subject_of(one) for one in pile.documents())


def test_a_deleted_documents_phrases_leave_the_labels_of_its_language(using):
    pile = using()
    pile.add(reports())
    pile.delete(*(f"bank-{number}-ru" for number in range(4)))
    (bank,) = (cluster for cluster in pile.clusters() if cluster.id == pile.get("bank-0-en").cluster)
    assert list(bank.labels) == ["en", "zh"]
    stored = b"".join(map(pile.collection.store.blobs.get, pile.collection.store.blobs.names("contents/")))
    assert ["вкладчик".encode() in stored, "землетрясение".encode() in stored] == [False, True]


def test_the_same_model_under_another_name_keeps_its_vectors(using, folders, texts_read):
    using().add(reports())
    texts_read.clear()
    moved = using(folders[0])
    moved.recluster()
    assert texts_read == []
    assert moved.search("процентная ставка", language="zh").hits[0].id == "bank-0-zh"


def test_another_model_never_meets_the_first_ones_vectors(using, folders):
    first, second = using(), using(folders[1])
    first.add(reports())
    old = first.collection.state().encoder.id
    assert second.search("interest rate", language="zh").total == 0
    second.add({"id": "new", "text": "The price of gold fell."})
    state = second.collection.state()
    assert {embedding.encoder for embedding in embeddings(second)} == {state.model.encoder} != {old}
    assert first.search("interest rate", language="zh").total == 0


def test_a_model_that_changed_under_its_name_is_refused_until_a_recluster(using, folders, tmp_path):
    (link := tmp_path / "model").symlink_to(folders[0])
    pile = using(str(link))
    pile.add(reports())
    old = pile.collection.state().model.encoder
    link.unlink()
    link.symlink_to(folders[1])
    encoder.cached_encoder.cache_clear()
    with pytest.raises(AnalogonError, match="Then call `recluster`"):
        pile.search("interest rate")
    pile.recluster()
    assert {embedding.encoder for embedding in embeddings(pile)} == {pile.collection.state().model.encoder} != {old}
    assert pile.search("interest rate").hits[0].id == "bank-0-en"


def test_a_missing_model_is_named_and_the_documents_are_kept(using, tmp_path, monkeypatch):
    monkeypatch.setattr("analogon.jobs.steps.RETRY_SECONDS", 0)
    pile = using(str(tmp_path / "nowhere"))
    with pytest.raises(AnalogonError, match=r"nowhere.*hf download"):
        pile.add(reports())
    assert pile.search("tsunami").hits[0].id == "quake-3-en"


def test_a_recluster_finishes_an_embedding_that_failed_and_joins_the_languages(using, monkeypatch):
    pile = using()
    with monkeypatch.context() as patch:
        patch.setattr(encoder.Encoder, "read", lambda *_: 1 / 0)
        with pytest.raises(AnalogonError, match="while embedding"):
            pile.add(reports())
    assert {len(cluster.labels) for cluster in pile.recluster()} == {3}


def test_a_missing_extra_is_named_before_any_work(command, tmp_path, monkeypatch):
    monkeypatch.setattr(encoder, "find_spec", lambda name: None)
    command.settings["ANALOGON_EMBEDDING_MODEL"] = "any"
    result = command("index", write_lines(tmp_path / "notes.jsonl", notes(1)), status=1)
    assert 'pip install ".[embeddings]"' in result.stderr


def test_without_the_setting_nothing_of_the_extra_is_loaded(tmp_path):
    script = (
        "import sys, analogon; pile = analogon.open(); pile.add(['red apples', 'green apples']); "
        "pile.search('apples'); pile.similar(text='apples'); print({'torch', 'huggingface_hub'} & set(sys.modules))"
    )
    settings = os.environ | {"ANALOGON_DATA": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", script], env=settings, text=True).strip() == "set()"


def test_terms_answer_while_it_runs_and_a_killed_run_goes_on(model, command, pile, using, tmp_path, texts_read):
    command.settings["ANALOGON_EMBEDDING_MODEL"] = model
    path = write_lines(tmp_path / "notes.jsonl", notes(100, sentences=3))
    process = command.start("index", path, stderr=subprocess.DEVNULL)
    eventually(lambda: any(job.stage == "embedding" and job.done for job in list_jobs(pile.collection.store)))
    for member in [*psutil.Process(process.pid).children(recursive=True), process]:
        member.kill()
    process.wait()
    done = sum(embedding is not None for embedding in embeddings(pile))
    assert 0 < done < 400
    assert (len(using().clusters()), using().search("galaxy").total > 0) == (4, True)

    command("index", path)
    assert len(texts_read) <= 400 - done
    assert all(embeddings(pile)) and pile.collection.view().rows.embedded.all()


def test_workers_embed_on_the_engine(model, tmp_path):
    with services.engine_prefix(url := services.engine_url()) as prefix:
        deployment = Deployment(tmp_path, url, prefix, services.redis().url)
        try:
            deployment.variables["ANALOGON_EMBEDDING_MODEL"] = model
            deployment.start_worker()
            job = ended(deployment.start("index", write_lines(tmp_path / "reports.jsonl", reports())))
            assert "embedding" in job["seconds"]
            assert deployment.pile.similar("quake-3-en", language="zh")[0].id == "quake-3-zh"
        finally:
            deployment.close()
