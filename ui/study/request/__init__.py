"""Step 2: who gets the data, to learn what."""
