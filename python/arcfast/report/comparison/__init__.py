"""Sets runs and submissions side by side, for `arcfast compare`."""
