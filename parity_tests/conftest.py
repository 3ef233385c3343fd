import itertools

import pytest

from parity_tests.reference import Reference

RECORDED_SWEEP = 60


def pytest_configure(config):
    if config.getoption("--sweep") and not config.getoption("--live"):
        raise pytest.UsageError("--sweep needs --live: only the first cases are recorded")
    if config.getoption("--record") and config.getoption("numprocesses", None):
        raise pytest.UsageError("--record needs a single process")


def pytest_generate_tests(metafunc):
    """A test that takes `sweep_seed` runs once per random case."""
    if "sweep_seed" in metafunc.fixturenames:
        recorded = getattr(metafunc.module, "RECORDED_SWEEP", RECORDED_SWEEP)
        beyond = range(recorded, metafunc.config.getoption("--sweep"))
        metafunc.parametrize("sweep_seed", [*range(recorded), *(pytest.param(i, id=f"live{i}") for i in beyond)])


@pytest.fixture(scope="module")
def _reference(request):
    config = request.config
    mode = "record" if config.getoption("--record") else "live" if config.getoption("--live") else "recorded"
    reference = Reference(request.path.stem.removeprefix("test_"), mode)
    yield reference
    # Answers that no test asked for are dropped only when the whole module has run.
    reference.finish(complete=not config.option.keyword and not any("::" in argument for argument in config.args))


@pytest.fixture
def ask_r(_reference, request):
    """`ask_r(function, **arguments)` gives what that function of `r_scripts/parity/` or `reference.R` returns."""
    calls = itertools.count(1)
    unrecorded = "sweep_seed" in request.fixturenames and "live" in request.node.callspec.id

    def ask(function, /, **arguments):
        return _reference.answer(None if unrecorded else f"{request.node.name} #{next(calls)}", function, arguments)

    return ask
