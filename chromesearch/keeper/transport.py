"""How a caller reaches the keeper: a Unix socket in the profile, or else loopback TCP with a token."""

from __future__ import annotations

import os
import socket
from functools import partial
from pathlib import Path

from msgspec import Struct

from chromesearch import platforms
from chromesearch.store.record import read_record, when_free, write_record

_SOCKET, _PORT_RECORD = "keeper.sock", "keeper.port"
_BACKLOG = 512
_CONNECT_SECONDS = 2


class _Port(Struct):
    port: int
    token: str


def listen(root: Path) -> tuple[socket.socket, str]:
    """The listener, and the token that callers must show. Only the holder of the profile's lock may call this."""
    remove_address(root)
    if (path := platforms.reachable_socket_path(root / _SOCKET)) is None:
        return listen_on_loopback(root)
    listener = socket.socket(platforms.UNIX_FAMILY)
    listener.bind(path)
    listener.listen(_BACKLOG)
    return listener, ""


def listen_on_loopback(root: Path) -> tuple[socket.socket, str]:
    listener, token = socket.create_server(("127.0.0.1", 0), backlog=_BACKLOG), os.urandom(32).hex()
    write_record(root / _PORT_RECORD, _Port(listener.getsockname()[1], token))
    return listener, token


def remove_address(root: Path) -> None:
    for path in (root / _SOCKET, root / _PORT_RECORD):
        when_free(path, partial(path.unlink, missing_ok=True))


def connect(root: Path) -> tuple[socket.socket, str] | None:
    """None unless a keeper answers. Liveness is judged by connecting, never by a process id."""
    try:
        if record := read_record(root / _PORT_RECORD, _Port):
            return socket.create_connection(("127.0.0.1", record.port), _CONNECT_SECONDS), record.token
        if (path := platforms.reachable_socket_path(root / _SOCKET)) is None:
            return None
    except OSError:
        return None
    connection = socket.socket(platforms.UNIX_FAMILY)
    try:
        connection.settimeout(_CONNECT_SECONDS)
        connection.connect(path)
    except OSError:
        connection.close()
        return None
    return connection, ""
