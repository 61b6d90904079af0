"""Tables with a row for each person and day, and readings that are summarised to one."""
