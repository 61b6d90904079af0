"""Generators × ε × repeats as cached jobs. The steward knows a sweep as a comparison."""
