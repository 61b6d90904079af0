"""Taking someone out of a study, and erasing their data."""
