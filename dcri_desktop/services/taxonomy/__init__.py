"""Classes and their references."""
