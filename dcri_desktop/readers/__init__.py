"""Users' files as records, with every problem named."""
