"""Decides which task runs next and for how long, and collects the results."""
