#!/usr/bin/env python3
"""Check the sign-ins."""

from _start import start

start("account")
