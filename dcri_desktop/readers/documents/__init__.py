"""Documents as text, whatever their format."""
