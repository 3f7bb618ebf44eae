"""From the YAML files and what a user types to one plain config."""
