"""The keeper's status, read without starting it."""

from __future__ import annotations

from chromesearch.keeper.client import Client
from chromesearch.outcomes import Outcome, ok


def keeper_status(client: Client) -> Outcome:
    if running := client.ask_running("status"):
        return running
    from chromesearch.search.pacing import Pacing

    return ok(running=False, browser=None, profile=str(client.profile.root), **Pacing(client.profile).report(), queue=0)
