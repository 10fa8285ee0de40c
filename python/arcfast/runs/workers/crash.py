"""The error that local workers and a cluster's both raise."""


class WorkerCrashed(Exception):
    """The process that ran a job died. Other jobs are unaffected."""
