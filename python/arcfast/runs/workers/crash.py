"""What both kinds of workers raise."""


class WorkerCrashed(Exception):
    """The process that ran a job died. Other jobs are unaffected."""
