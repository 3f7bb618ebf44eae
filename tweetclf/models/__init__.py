"""One LightningModule per file, on a shared base."""
