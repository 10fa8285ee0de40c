import numpy as np
import pytest
from arcfast.operations import OPERATIONS

from scripts import dsl_reference


def test_the_stub_is_current():
    assert dsl_reference.STUB.read_text() == dsl_reference.stub(), "run scripts/generate-dsl"


def test_the_reference_page_is_current():
    assert dsl_reference.PAGE.read_text() == dsl_reference.page(), "run scripts/generate-dsl"


@pytest.mark.parametrize(
    "operation", list(filter(dsl_reference.cuts_a_grid, OPERATIONS)), ids=lambda each: each.name
)
def test_the_stated_limit_on_objects_is_the_real_one(operation):
    def cut(side):
        grid = np.ones((side, side), np.uint8)
        required = [p for p in operation.parameters if p.default is None]
        given = {"Int": 1, "Color": 0}
        return operation.function(
            *(p.choices[0] if p.choices else given.get(p.type, grid) for p in required)
        )

    side = dsl_reference.LARGEST_CUT_SIDE
    cut(side)
    with pytest.raises(ValueError, match=f"at most {side} by {side}"):
        cut(side + 1)
