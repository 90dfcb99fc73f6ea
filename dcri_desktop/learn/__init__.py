"""The methods that label reports: arrays in, arrays out."""
