"""Taking the port. Nothing heavy is imported here, so that a command can print its address at once."""

import errno
import ipaddress
import socket

from analogon.errors import ConflictError, InvalidInputError
from analogon.settings import Settings


def listen(host: str, port: int, settings: Settings) -> socket.socket:
    """Connections wait on the socket until the server takes them."""
    try:
        # IPv4 first, as `localhost` names both and more clients try that.
        family, *_, address = min(socket.getaddrinfo(host, port, type=socket.SOCK_STREAM), key=lambda found: found[0])
    except (socket.gaierror, UnicodeError) as error:
        raise InvalidInputError("%(host)s is no address of this machine.", host=repr(host)) from error
    if not (settings.admin_password or is_loopback(str(address[0]))):
        raise InvalidInputError(
            "Other machines could reach %(host)s. Set ANALOGON_ADMIN_PASSWORD to turn on sign-in, or leave out --host.",
            host=host,
        )
    try:
        return socket.create_server(address, family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ConflictError(
                "Port %(port)s is in use. Stop what uses it, or choose another with --port.", port=port
            ) from error
        raise InvalidInputError(
            "Cannot listen on port %(port)s of %(host)s: %(strerror)s.", port=port, host=host, strerror=error.strerror
        ) from error


def address_of(listener: socket.socket, settings: Settings) -> str:
    """Where a browser on this machine finds the server."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    prefix = f"/{settings.url_prefix.strip('/')}".rstrip("/")
    return f"http://{f'[{host}]' if ':' in host else host}:{port}{prefix}/"


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False
