"""Hard limits, each well above real use. Past one, a call is refused; docs/output.md lists them."""

MB = 1024 * 1024

QUERY_CHARS = 2_000
URL_CHARS = 8_192
URLS_PER_CALL = 50
PAGES_IN_AN_ANSWER = 2_000
FILE_BYTES = 100 * MB
TEXT_CHARS = 10_000_000
LIST_BYTES = 50 * MB
REQUEST_BYTES = 1 * MB
QUEUED_CALLS = 200
OPEN_TABS = 10
MOST_OPEN_TABS = 16  # while one call holds those, and others need their share
RENDERER_BYTES = 2_048 * MB

CACHE_BYTES = 100 * MB
SAVED_BYTES = 500 * MB
SAVED_FILES = 1_000
LOG_BYTES = 1 * MB

# DSH cuts a command's output at 50,000 bytes and ends it after 60 s.
OUTPUT_BYTES = 40_000
HOSTED_DEADLINE_MS = 50_000
