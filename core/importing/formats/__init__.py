"""One file a format, listed in `registry`."""
