"""Turns a rendered page into Markdown of its main content."""
