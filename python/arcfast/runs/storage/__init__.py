"""A run on disk: its folder, its SQLite file, and the form in which results are kept there."""
