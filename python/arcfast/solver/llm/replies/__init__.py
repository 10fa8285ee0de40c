"""Reads a model's replies: the programs in them, and what they say in words."""
