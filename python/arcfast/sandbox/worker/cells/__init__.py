"""A worker that is an interpreter: it runs cells, and gives them their tools."""
