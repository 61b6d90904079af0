"""Making a release, and handing out its files."""
