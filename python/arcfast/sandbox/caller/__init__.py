"""The side that runs in the calling process: it sends work to workers, and checks the results."""
