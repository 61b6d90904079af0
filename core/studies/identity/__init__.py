"""Recognising a person across files and datasets."""
