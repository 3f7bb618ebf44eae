"""Arguments in, a workflow called, errors out."""
