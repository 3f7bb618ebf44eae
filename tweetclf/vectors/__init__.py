"""Fetching, reading and training word vectors, as NumPy arrays."""
