"""Noisy answers in place of a file."""
