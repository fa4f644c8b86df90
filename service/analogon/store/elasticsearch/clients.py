"""All that differs between the engines: Elasticsearch gets its official client, which refuses OpenSearch, so
OpenSearch gets that client's transport alone."""

import ssl
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

import msgspec
from elastic_transport import JsonSerializer, NodeConfig, Transport
from elastic_transport.client_utils import basic_auth_to_header, url_to_node_config

from analogon.errors import InvalidInputError
from analogon.settings import Settings

JSON = "application/json"
NDJSON = "application/x-ndjson"

# The pool makes a thread wait when it is used up, and the probe for a silent engine must never wait.
_CONNECTIONS = 128


@dataclass(frozen=True, slots=True)
class Request:
    method: str
    target: str
    body: bytes | None = None
    media_type: str = JSON

    @property
    def headers(self) -> dict[str, str]:
        return {"accept": JSON} if self.body is None else {"accept": JSON, "content-type": self.media_type}


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    body: Any
    from_elasticsearch: bool


@dataclass(frozen=True, slots=True)
class Client:
    """`send` tries once. It returns any HTTP answer, and raises the transport's errors when there is none."""

    send: Callable[[Request], Reply]
    close: Callable[[], None]


class _QuickJson(JsonSerializer):
    def json_loads(self, data: bytes) -> Any:
        return msgspec.json.decode(data)


def configure_node(settings: Settings) -> NodeConfig:
    """Credentials end up in a header and nowhere else, so the node's host and port are safe to show."""
    url = (settings.elasticsearch_url or "").strip()
    try:
        split = urlsplit(url)
        # An unescaped slash in a password would make part of it the host's name.
        if "@" in split.path + split.query + split.fragment or split.scheme not in ("http", "https"):
            raise ValueError
        node = url_to_node_config(url.rstrip("/"), use_default_ports_for_scheme=True)
    except ValueError:
        # Without the cause, whose message repeats the URL.
        raise InvalidInputError(
            "ANALOGON_ELASTICSEARCH_URL must look like https://host:9200. Give a password in "
            "ANALOGON_ELASTICSEARCH_PASSWORD, or percent-encode it."
        ) from None
    return node.replace(
        headers={**node.headers, **_authorization_header(settings)},
        request_timeout=settings.elasticsearch_timeout,
        connections_per_node=_CONNECTIONS,
        **_tls_options(settings, node),
    )


def plain_client(node: NodeConfig) -> Client:
    transport = Transport([node], serializers={JSON: _QuickJson()}, max_retries=0)

    def send(request: Request) -> Reply:
        meta, body = transport.perform_request(
            request.method, request.target, body=request.body, headers=request.headers
        )
        return Reply(meta.status, body, meta.headers.get("x-elastic-product") == "Elasticsearch")

    return Client(send, transport.close)


def official_client(node: NodeConfig) -> Client:
    # Slow to import, and of no use with OpenSearch.
    from elasticsearch import ApiError, Elasticsearch

    client = Elasticsearch([node], serializers={JSON: _QuickJson()}, max_retries=0)

    def send(request: Request) -> Reply:
        try:
            response = client.perform_request(
                request.method, request.target, body=request.body, headers=request.headers
            )
        except ApiError as error:
            return Reply(error.meta.status, error.body, True)
        return Reply(response.meta.status, response.body, True)

    return Client(send, client.close)


def _authorization_header(settings: Settings) -> dict[str, str]:
    if key := (settings.elasticsearch_api_key or "").strip():
        # The HTTP library would quote a malformed header in its error.
        if not (key.isascii() and key.isprintable()):
            raise InvalidInputError("ANALOGON_ELASTICSEARCH_API_KEY must be the key's encoded form, on one line.")
        return {"authorization": f"ApiKey {key}"}
    username, password = settings.elasticsearch_username, settings.elasticsearch_password
    if username and password:
        return {"authorization": basic_auth_to_header((username, password))}
    if username or password:
        raise InvalidInputError("Set both ANALOGON_ELASTICSEARCH_USERNAME and ANALOGON_ELASTICSEARCH_PASSWORD.")
    return {}


def _tls_options(settings: Settings, node: NodeConfig) -> dict[str, str]:
    if not (path := settings.elasticsearch_ca_file):
        return {}
    if node.scheme != "https":
        raise InvalidInputError("ANALOGON_ELASTICSEARCH_CA_FILE is set, so the URL must start with https://.")
    try:
        ssl.create_default_context(cafile=path)
    except OSError as error:
        raise InvalidInputError(
            "ANALOGON_ELASTICSEARCH_CA_FILE is not a readable PEM file: %(error)s", error=error
        ) from error
    return {"ca_certs": path}
