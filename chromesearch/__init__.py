"""Web search and page reading for AI agents through the user's own Chrome. See docs/python.md."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.2.0"
__all__ = [
    "Account",
    "AsyncClient",
    "Client",
    "Crawled",
    "Failure",
    "Hit",
    "Inspection",
    "KeeperStatus",
    "Kind",
    "Missing",
    "Outcome",
    "Page",
    "Pages",
    "Passage",
    "Problem",
    "Reason",
    "Results",
    "Status",
]

if TYPE_CHECKING:
    from chromesearch.client import AsyncClient, Client
    from chromesearch.outcomes import Failure, Outcome, Problem, Reason, Status
    from chromesearch.results import (
        Account,
        Crawled,
        Hit,
        Inspection,
        KeeperStatus,
        Kind,
        Missing,
        Page,
        Pages,
        Passage,
        Results,
    )
else:

    def __getattr__(name):
        """Imported on first use, since the keeper and the PDF reader start from this package too."""
        for module in ("outcomes", "results", "client") if name in __all__ else ():
            if found := getattr(import_module(f"{__name__}.{module}"), name, None):
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
