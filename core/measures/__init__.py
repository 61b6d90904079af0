"""What is computed of one person. Generators, answers, analyses and reports all use these definitions."""
