"""One module for each kind of file. Each returns a Grid of cells as text."""
