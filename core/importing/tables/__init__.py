"""Reading any table, whatever file it came in: its header, its columns, its rows."""
