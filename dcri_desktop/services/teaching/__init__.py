"""Questioning the model, and what would improve it."""
