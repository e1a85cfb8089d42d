#!/usr/bin/env python3
"""Search the web."""

from _start import start

start("search")
