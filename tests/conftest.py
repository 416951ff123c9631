import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("fastga", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("fastga")
# A shell starts a background job with Ctrl-C ignored, which the tests' children would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def instances():
    """The first folder of public instances that FASTGA_DATA names."""
    if "FASTGA_DATA" not in os.environ:
        pytest.skip("FASTGA_DATA is not set")
    return Path(os.environ["FASTGA_DATA"].split(os.pathsep)[0])
