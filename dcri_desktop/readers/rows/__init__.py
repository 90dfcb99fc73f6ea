"""What a table's rows and columns mean: reports, labels or batches made."""
