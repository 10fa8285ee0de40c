import json
import time
from contextlib import ExitStack

import pytest
from arcfast.bench import all_cases, augmenting, classic, table, timing
from arcfast.bench.case import Case, Contest, Rival
from arcfast.bench.timing import Measurement, RivalTime
from arcfast.errors import ArcfastError
from arcfast.operations import OPERATIONS

from tests.support.command import arcfast


def test_each_classic_operation_is_timed_and_agrees_with_its_numpy_forms():
    cases = [case for case in classic.cases() if case.data == "13x7, uint8"]
    assert {case.part for case in cases} == {each.name for each in OPERATIONS if each.classic}
    for case in cases:
        case.prepare(ExitStack()).check()


@pytest.mark.parametrize("theirs", [[1, 3], [1], [1, None], [1, [2]]])
def test_a_different_result_stops_the_benchmark(theirs):
    contest = Contest(lambda: iter([1, 2]), [Rival("peer", lambda: iter(theirs))])
    with pytest.raises(ArcfastError, match="sum, small: arcfast and peer give different"):
        timing.measure(Case("sum", "small", lambda _: contest))


def test_times_are_for_each_item_and_for_a_rivals_fastest_form():
    forms = [Rival("peer", lambda s=s: time.sleep(s)) for s in (0.002, 0.1)]
    contest = Contest(lambda: None, forms, items=10)
    [rival] = timing.measure(Case("sleep", "", lambda _: contest, part="short")).rivals
    assert 0.0002 <= rival.seconds < 0.01
    assert rival.ratio > 1


def test_parts_share_a_row_with_the_ratio_and_the_share_of_the_limit():
    def part(name, ratio, share):
        rivals = [RivalTime("NumPy", ratio, ratio, False), RivalTime("copy", share, share, True)]
        return Measurement("DSL", "1x1", name, 1, rivals)

    _, mean, worst = table.lines([part("a", 800, 0.1), part("b", 0.5, 0.4)])
    assert mean.startswith("| DSL | 1x1 |") and mean.endswith("| 20x | copy | 20% |")
    assert "The worst of them: b" in worst and worst.endswith("| 0.50x | copy | 40% |")


def test_a_row_gives_the_fastest_peer():
    peers = [RivalTime("slow", 9, 9, False), RivalTime("quick", 2, 2, False)]
    _, row = table.lines([Measurement("label", "1x1", "", 1, peers)])
    assert "| quick | 2.0x |" in row and "slow" not in row


def test_augmentation_agrees_with_its_numpy_forms():
    for case in augmenting.cases():
        if case.data.startswith("ARC-AGI-1"):
            case.prepare(ExitStack()).check()


def test_the_default_table_is_short_and_covers_each_module():
    cases = all_cases()
    main = [case for case in cases if case.main]
    assert len({(case.work, case.data) for case in main}) <= 25
    assert {_module(case) for case in main} == {_module(case) for case in cases}


def _module(case):
    return getattr(case.prepare, "func", case.prepare).__module__


def test_the_command():
    printed = json.loads(arcfast("bench", "--json", "--only", "label, 1x1").stdout)
    [case] = printed["cases"]
    assert [rival["name"] for rival in case["rivals"]] == ["SciPy", "cc3d", "copying to int32"]
    assert "no benchmark has 'nothing'" in arcfast("bench", "--only", "nothing", status=2).stderr
