"""The choices of `data=`: public data sets, from a folder or a pinned address."""
