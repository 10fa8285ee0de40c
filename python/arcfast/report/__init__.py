"""Shows runs: in a terminal, in a notebook, as an HTML page and beside one another."""
