"""Trends, signals, recurrence and the periodic review."""
