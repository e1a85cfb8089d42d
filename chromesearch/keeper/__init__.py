"""The one process that owns a profile and its browser, and the client that reaches it."""
