#!/usr/bin/env python3
"""Download Chrome for Testing and its driver."""

from _start import start

start("install-browser")
