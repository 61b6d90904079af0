"""What surrounds every page: the guard, access, the session and the steward's choices."""
