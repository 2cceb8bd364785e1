import gc
import os
from pathlib import Path

from hypothesis import settings

# The programs that tests start get the same path as pyproject.toml gives the tests.
TESTS = Path(__file__).parent
PLACES = [str(TESTS.parent), str(TESTS / "stand_ins"), os.environ.get("PYTHONPATH")]
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, PLACES))

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# Collecting makes a million objects that live to the end. Looking for garbage in them is wasted.
gc.disable()


def pytest_collection_finish():
    gc.freeze()
    gc.enable()
