"""The table of people: one row a person, of which only the chosen columns are kept."""
