"""The `dcri` command."""
