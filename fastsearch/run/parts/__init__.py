"""Large runs: the work cut into parts, done here or on a Dask cluster."""
