"""DCRI Desktop: label deviation reports from their SOPs alone."""

__version__ = "0.1.0"
