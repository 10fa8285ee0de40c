"""A worker that runs whole programs, and the checks that let many programs share one worker."""
