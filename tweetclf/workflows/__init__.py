"""The steps of each command, joined from the other packages."""
