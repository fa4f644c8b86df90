"""Which sentence model serves a collection."""

from dataclasses import replace

from analogon.collection.library import Collection
from analogon.collection.state import CollectionState
from analogon.embeddings.encoder import Encoder, EncoderInfo, known_languages, load_encoder, take_fingerprint
from analogon.errors import ConflictError
from analogon.messages import Remedy
from analogon.store.values import new_id


def chosen_encoder(collection: Collection, state: CollectionState) -> EncoderInfo | None:
    """The collection's encoder, if it is the one that the settings name."""
    name = collection.library.settings.embedding_model
    return state.encoder if state.encoder and state.encoder.name == name else None


def live_encoder(collection: Collection, state: CollectionState) -> EncoderInfo | None:
    """The chosen encoder, if the live model was built on its vectors."""
    info = chosen_encoder(collection, state)
    return info if info and state.model and state.model.encoder == info.id else None


def adopt_encoder(collection: Collection, name: str) -> None:
    """Make this model the collection's. Under a new name, the same model keeps its vectors."""
    encoder, last = load_encoder(name), collection.state().encoder
    if last and last.matches_encoder(encoder):
        info = replace(last, name=name)
    else:
        info = EncoderInfo(new_id(), name, take_fingerprint(encoder), known_languages(encoder))
    collection.change_state(lambda state: replace(state, encoder=info))


def load_checked_encoder(info: EncoderInfo) -> Encoder:
    encoder = load_encoder(info.name)
    if not info.matches_encoder(encoder):
        raise ConflictError(
            "The embedding model %(name)s is not the one that the collection's vectors were made with. Give all "
            "servers and workers the same files, and restart them.",
            Remedy.RECLUSTER,
            name=repr(info.name),
        )
    return encoder
