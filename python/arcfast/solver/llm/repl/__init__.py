"""Conversations in which a model works in a Python interpreter."""
