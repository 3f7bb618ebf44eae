"""Reading each task's gold answers from a table."""
