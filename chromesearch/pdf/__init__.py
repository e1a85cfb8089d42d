"""Reading PDFs. `reader` is the way in; the rest runs in its child process."""
