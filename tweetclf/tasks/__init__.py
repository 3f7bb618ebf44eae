"""What is predicted: targets, decoding and metrics, in NumPy."""
