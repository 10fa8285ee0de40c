"""Solving many tasks as one run, which can be stopped and resumed.

`run.py` holds a run while a command works on it, and `view.py` reads one back. `scheduling/` hands
the tasks to `workers/`, and `storage/` keeps the results. `api.py`, `evaluation.py` and `merge.py`
are behind `arcfast.solve`, `arcfast.evaluate` and `arcfast merge`.

Nothing is imported here, so that a worker can start while its coordinator is still loading.
"""
