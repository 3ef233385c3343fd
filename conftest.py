"""Command-line flags of the test suites. pytest reads them only from the root folder."""


def pytest_addoption(parser):
    group = parser.getgroup("parity")
    group.addoption("--live", action="store_true", help="ask the real CORElearn, and check the recordings against it")
    group.addoption("--record", action="store_true", help="ask the real CORElearn, and rewrite the recordings")
    group.addoption("--sweep", type=int, default=0, metavar="N", help="with --live: run N random cases of each kind")
    parser.addoption("--postgresql", metavar="DSN", help="also run the exported queries on this PostgreSQL server")
