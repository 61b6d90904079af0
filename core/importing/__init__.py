"""From the files that a steward has to `Readings`. `importer` is the way in."""
