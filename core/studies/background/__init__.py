"""Slow work that a page starts on a study."""
