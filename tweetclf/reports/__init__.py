"""What people read: a run's summary, comparisons of runs, and data profiles."""
