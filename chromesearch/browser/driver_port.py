"""Chromedriver's port has no authentication, and we need it no longer once attached."""

from __future__ import annotations

import contextlib
import socket

import psutil

from chromesearch import platforms

_ANSWER_SECONDS = 0.3
_SPARE_CONNECTIONS = 20


def close_port(driver: psutil.Process) -> bool:
    """Whether it now answers nobody. Blocks."""
    try:
        listening = [one for one in driver.net_connections("tcp") if one.status == psutil.CONN_LISTEN]
    except psutil.Error:
        return False
    addresses = [(one.laddr.ip, one.laddr.port) for one in listening if one.laddr]
    return platforms.stop_listening(driver.pid, [one.fd for one in listening]) or deafen(driver.pid, addresses)


def deafen(pid: int, addresses: list[tuple[str, int]]) -> bool:
    """Its server stops for good at the first connection that it has no descriptor for, so we let it run out."""
    with platforms.few_descriptors(pid) as most, contextlib.ExitStack() as held:
        if most is None:
            return False
        for address in addresses:
            with contextlib.suppress(OSError):  # its backlog is full
                for _ in range(most + _SPARE_CONNECTIONS):
                    held.enter_context(socket.create_connection(address, _ANSWER_SECONDS))
        for address in addresses:
            _answers(address)  # gives it time to meet them
    return not any(map(_answers, addresses))


def _answers(address: tuple[str, int]) -> bool:
    try:
        with socket.create_connection(address, _ANSWER_SECONDS) as connection:
            connection.sendall(b"GET /status HTTP/1.1\r\nHost: localhost\r\n\r\n")
            return bool(connection.recv(1))
    except OSError:
        return False
