#!/usr/bin/env python3
"""Keep a warm browser, show it, or stop it."""

from _start import start

start("launch")
