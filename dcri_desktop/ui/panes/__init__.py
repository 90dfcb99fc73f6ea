"""One package for each item of the sidebar."""
