import os
import subprocess
import sys

import pytest
from arcfast import kernels


@pytest.mark.parametrize("limit", [16, 32])
def test_the_environment_limits_the_vector_width(limit):
    """scripts/check-widths relies on this to run the tests at each width."""

    def width(setting):
        script = "from arcfast import kernels; print(kernels.VECTOR_BYTES)"
        environment = {**os.environ, "ARCFAST_VECTOR_BYTES": setting}
        return int(subprocess.check_output([sys.executable, "-c", script], env=environment))

    assert width("") >= kernels.VECTOR_BYTES
    assert width(str(limit)) == min(limit, width(""))
