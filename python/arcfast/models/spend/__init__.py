"""What calls cost, and the cap on a run's spend."""
