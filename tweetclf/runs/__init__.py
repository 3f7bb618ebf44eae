"""The run folder and the model folder. Only this package knows their file names."""
