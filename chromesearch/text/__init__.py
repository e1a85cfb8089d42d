"""Fitting long text to a budget: windows, sections and passages."""
