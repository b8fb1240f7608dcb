"""What can have the table, one at a time."""
