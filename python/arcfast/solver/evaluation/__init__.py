"""Runs programs on a task, and scores what they do."""
