"""What is in a data file, before any training."""
