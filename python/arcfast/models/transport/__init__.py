"""Getting a request through to a server: limits, timeouts, retries, and what its errors mean."""
