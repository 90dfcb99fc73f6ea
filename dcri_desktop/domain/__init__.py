"""Records, change flags and errors. Standard library only."""
