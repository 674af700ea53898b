"""Fitting values for the straight flush, and bounding its optimum from both sides."""
