"""Many queries and URLs, unattended and resumable."""
