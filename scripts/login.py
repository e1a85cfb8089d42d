#!/usr/bin/env python3
"""Let the person sign in."""

from _start import start

start("login")
