"""Where CPU work runs: in local processes, or on a Dask cluster."""
