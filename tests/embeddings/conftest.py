from dataclasses import replace
from importlib.util import find_spec

import pytest

from analogon.embeddings.encoder import Encoder
from analogon.notebook import Analogon
from analogon.operations.opening import open_library
from tests.embeddings.reports import MODEL, reports
from tests.store.stores import KINDS, settings_for


@pytest.fixture(scope="session")
def model():
    if not find_spec("sentence_transformers"):
        pytest.skip("needs the embeddings extra; run `make embeddings`")
    return MODEL


@pytest.fixture(scope="module", params=KINDS)
def mixed(request, model, tmp_path_factory):
    """The reports, on each store. Tests that share it leave its documents as they are."""
    with settings_for(request.param, tmp_path_factory.mktemp("mixed")) as settings:
        pile = Analogon(open_library(replace(settings, embedding_model=model)))
        pile.add(reports())
        yield pile


@pytest.fixture
def using(model, pile):
    """Opens the collection of `pile` with a sentence model."""
    return lambda name=model, **more: Analogon(
        open_library(replace(pile.collection.library.settings, embedding_model=name, **more))
    )


@pytest.fixture
def texts_read(monkeypatch):
    """Every text that a model reads in this process from now on."""
    texts, read = [], Encoder.read

    def recorded(encoder, given):
        texts.extend(text.strip() for text in given if text)
        return read(encoder, given)

    monkeypatch.setattr(Encoder, "read", recorded)
    return texts
