"""Reading PDFs and other documents. `reader` and `kinds` are the way in; most of the rest runs in a child process."""
