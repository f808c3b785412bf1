import numpy as np
import pandas as pd
import pytest


def pytest_collection_modifyitems(items):
    """A stray numpy or pandas warning would reach the user's terminal."""
    for item in items:
        if "stats" in item.path.parts[-3:]:
            item.add_marker(pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning"))


@pytest.fixture
def reference(shared_data):
    return shared_data / "stats"


@pytest.fixture
def random_scores():
    """A wide table of models m0, m1…, each `step` better than the last."""

    def make(items, models, step=0.0, seed=0):
        random = np.random.default_rng(seed)
        values = random.normal(size=(items, 1)) + random.normal(size=(items, models))
        return pd.DataFrame(values + step * np.arange(models)).add_prefix("m")

    return make


@pytest.fixture
def same_order():
    """Five models that ten data sets all rank alike: E is highest."""
    noise = np.random.default_rng(0).uniform(0, 0.04, (10, 5))
    table = pd.DataFrame(0.5 + 0.05 * np.arange(5) + noise, columns=list("ABCDE"))
    return table.rename_axis("item")
