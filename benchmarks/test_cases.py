"""The cases of `arcfast bench` under pytest-benchmark: `scripts/test benchmarks -k fitness`."""

from contextlib import ExitStack

import pytest
from arcfast.bench import all_cases

MOST_RIVALS = 4


@pytest.fixture(scope="module", params=all_cases(), ids=lambda case: case.name)
def prepared(request):
    with ExitStack() as stack:
        contest = request.param.prepare(stack)
        contest.check()
        yield request.param, contest


# A case's rivals are known only once it is prepared, which is too slow for collection.
@pytest.mark.parametrize("place", range(1 + MOST_RIVALS))
@pytest.mark.benchmark(max_time=0.1, min_rounds=3, disable_gc=True)
def test_case(benchmark, prepared, place):
    case, contest = prepared
    contestants = [("arcfast", contest.ours), *((r.name, r.run) for r in contest.rivals)]
    assert len(contestants) <= 1 + MOST_RIVALS
    if place >= len(contestants):
        pytest.skip("the case has no more rivals")
    benchmark.name, run = contestants[place]
    benchmark.group = case.name
    benchmark.extra_info["items"] = contest.items
    benchmark(run)
