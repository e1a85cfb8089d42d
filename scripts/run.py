#!/usr/bin/env python3
"""Run any command, such as verify, inspect, batch or doctor."""

from _start import start

start()
