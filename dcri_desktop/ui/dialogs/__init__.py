"""Dialogs, and the steps that lead through them to a command."""
