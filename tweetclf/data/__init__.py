"""Reading and writing tables, finding columns, grouping duplicates and splitting."""
