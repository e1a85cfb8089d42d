"""When a tab closes, Chrome sends the requests that were paused in it. This stops its documents a second time.

Chrome's own local network access rules stop the other kinds, but not a navigation.
"""

from __future__ import annotations

from chromesearch.browser.tunnel import Message, Tunnel


class Gate:
    """It belongs to the whole browser, so it outlasts any tab, and passes only what a tab has admitted."""

    def __init__(self, tunnel: Tunnel) -> None:
        self._tunnel = tunnel
        self._admitted: set[int] = set()

    async def shut(self) -> None:
        await self._tunnel.cdp(None, "Fetch.enable", patterns=[{"resourceType": "Document"}])

    def admit(self, paused: Message) -> None:
        self._admitted.add(_key(paused))

    async def on_paused(self, paused: Message) -> None:
        if _key(paused) in self._admitted:
            await self._tunnel.cdp(None, "Fetch.continueRequest", requestId=paused["requestId"])
        else:
            await self._tunnel.cdp(None, "Fetch.failRequest", requestId=paused["requestId"], errorReason="Aborted")


def _key(paused: Message) -> int:
    """A request has another id each time that it pauses, and its address can be megabytes long."""
    return hash((paused["frameId"], paused["request"]["url"]))
