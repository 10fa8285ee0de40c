"""Many tasks: scheduling, the store, resume and the cluster.

Nothing is imported here, so that a worker can start while its coordinator is still loading.
"""
