"""From what recipients need to a setting, criteria and a budget. Nothing here reads data."""
