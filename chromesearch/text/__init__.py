"""Fitting long text to a budget: windows, outlines and passages."""
