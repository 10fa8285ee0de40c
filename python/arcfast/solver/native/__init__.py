"""Makes and improves programs with CPU time alone: by search, by breeding and by sweeps."""
