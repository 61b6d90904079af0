"""What pages and commands do to a study."""
