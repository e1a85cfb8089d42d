"""Reading a URL: waiting for it, telling what it is, and fitting it to a budget."""
