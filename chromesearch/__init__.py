"""Web search and page reading for AI agents through the user's own Chrome."""

__version__ = "0.1.0"
