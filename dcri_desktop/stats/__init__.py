"""Figures about labels, with their uncertainty."""
