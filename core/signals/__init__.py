"""What devices record, and what is computed of one person from it. Everything else uses these definitions."""
