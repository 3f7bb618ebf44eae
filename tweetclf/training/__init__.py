"""The DataModule, fitting, logging and export."""
