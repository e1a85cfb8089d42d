#!/usr/bin/env python3
"""Read pages, PDFs and files."""

from _start import start

start("fetch")
