"""Connected components, beside connected-components-3d (cc3d, in the `bench` extra) and SciPy."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import cache, partial
from typing import Any

import numpy as np

from arcfast import kernels
from arcfast.bench.case import Case, Contest, Rival, limit, same
from arcfast.bench.grids import Array, blocky_grids, each, random_stack, real_grids

log = logging.getLogger(__name__)


@cache
def _cc3d() -> Any:
    try:
        import cc3d
    except ImportError:
        log.warning("a peer is left out; pip install connected-components-3d adds it")
        return None
    return cc3d


def _peers(grids: Sequence[Array], agrees: Callable[[Any, Any], bool]) -> list[Rival]:
    """Neither library labels a batch, so both are called for each grid."""
    from arcfast.bench import numpy_forms

    peers = [Rival("SciPy", each("g", grids, "label(g)", vars(numpy_forms)), agrees)]
    if cc3d := _cc3d():
        call = "connected_components(g, connectivity=4, return_N=True)"
        peers.append(Rival("cc3d", each("g", grids, call, vars(cc3d)), agrees))
    return peers


def _calls(make_grids: Callable[[], list[Array]], _: ExitStack) -> Contest:
    grids = make_grids()
    copying = limit("copying to int32", each("g", grids, "g.astype(int32)", vars(np)))
    ours = each("g", grids, "label(g)", vars(kernels))
    return Contest(ours, [*_peers(grids, same), copying], len(grids))


def _batch(threads: int | None, _: ExitStack) -> Contest:
    stack = np.stack(blocky_grids(500, 30, 30) * 8)
    peers = _peers(list(stack), lambda ours, theirs: same(list(zip(*ours, strict=True)), theirs))
    copying = limit("copying to int32", partial(stack.astype, np.int32))
    ours = partial(kernels.label_batch, stack, threads=threads)
    return Contest(ours, [*peers, copying], len(stack))


def cases() -> Iterator[Case]:
    inputs: list[tuple[str, Callable[[], list[Array]]]] = [
        ("ARC-AGI-1", real_grids),
        ("ARC-AGI-2", partial(real_grids, "arc2/eval")),
        ("ARC-AGI-1, int64", lambda: [grid.astype(np.int64) for grid in real_grids()]),
        ("1x1", partial(blocky_grids, 200, 1, 1)),
        ("29x23, noise", lambda: list(random_stack(200, 29, 23) % 3)),
        ("1024x1024", partial(blocky_grids, 1, 1024, 1024)),
    ]
    for data, make_grids in inputs:
        yield Case(
            "label", data, partial(_calls, make_grids), main=data in ("ARC-AGI-1", "1024x1024")
        )
    yield Case("label_batch", "4,000 of 30x30", partial(_batch, 1))
    yield Case("label_batch", "4,000 of 30x30, every core", partial(_batch, None))
