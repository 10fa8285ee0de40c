"""The side that runs confined. `programs` and `cells` are the two kinds of worker."""
