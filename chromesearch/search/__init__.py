"""Searching. `searcher.py` reads top to bottom: plan, ask with fallback, merge, report."""
