"""Uses `dsl`, `kernels` and `programs` where only NumPy is installed. For scripts/check-install."""

import pickle
from importlib.metadata import distributions

from arcfast import dsl, kernels, programs

installed = {each.name for each in distributions()}
assert installed == {"arcfast", "numpy"}, installed

grid = [[1, 1, 0], [0, 0, 2]]
assert [thing.size for thing in pickle.loads(pickle.dumps(dsl.objects(grid)))] == [2, 1]
assert kernels.label(grid)[1] == 2
assert kernels.pad_batch([grid], 3, 3, turns=[4])[0, 2].tolist() == [0, 2, 10]

program = programs.parse(programs.parse("fill(grid, grid == 1, 3)").source)
assert kernels.fitness(program.run(grid), [[3, 3, 0], [0, 0, 2]]) == 1
assert programs.score([program], [(grid, dsl.recolor(grid, 1, 3))]).tolist() == [[1]]
print("The library works beside NumPy alone.")
