"""What all the test suites share. pytest reads command-line flags only from the root folder."""

import numpy as np
import pytest

import pycorelearn as cl


def pytest_addoption(parser):
    group = parser.getgroup("parity")
    group.addoption("--live", action="store_true", help="ask the real CORElearn, and check the recordings against it")
    group.addoption("--record", action="store_true", help="ask the real CORElearn, and rewrite the recordings")
    group.addoption("--sweep", type=int, default=0, metavar="N", help="with --live: run N random cases of each kind")
    parser.addoption("--postgresql", metavar="DSN", help="also run the exported queries on this PostgreSQL server")
    parser.addoption("--seed", type=int, default=0, metavar="N", help="the seed of every call that has none of its own")


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup(item):
    """A test has the same outcome in every run. Unlike a fixture, this hook also comes before a module's fixtures."""
    seed = item.config.getoption("--seed")
    np.random.seed(seed)
    cl.set_seed(seed)
