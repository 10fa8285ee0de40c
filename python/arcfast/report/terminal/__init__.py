"""Grids, results and summaries as text for a terminal."""
