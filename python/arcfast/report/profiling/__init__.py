"""Where a command's time went, for `--profile`."""
