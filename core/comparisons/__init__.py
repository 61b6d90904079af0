"""Generators × ε × repeats as cached jobs."""
