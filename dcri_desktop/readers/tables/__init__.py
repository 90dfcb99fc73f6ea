"""Table files as cells, whatever their format."""
