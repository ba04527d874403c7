"""The scenarios' fixtures. A test that takes `connect` runs once for each library."""

from contextlib import ExitStack, closing

import pytest
from driver import COMMANDS, Driver
from network import Relay, Server
from proxy import Proxy
from tictactoe import Client


def pytest_collection_modifyitems(items):
    # These mostly wait, so they start first, each in a worker of its own.
    items.sort(key=lambda item: item.path.name not in ("test_cluster.py", "test_outages.py"))


@pytest.fixture
def closed_later():
    with ExitStack() as stack:
        yield lambda thing: stack.enter_context(closing(thing))


@pytest.fixture(params=COMMANDS)
def library(request):
    return request.param


@pytest.fixture
def connect(library, closed_later):
    return lambda address, **settings: closed_later(Driver(library, address, **settings))


@pytest.fixture
def serve(tmp_path, closed_later):
    return lambda *flags: closed_later(Server(f"sqlite:{tmp_path}/games.db", *flags))


@pytest.fixture
def server(serve):
    return serve()


@pytest.fixture
def relay(server, closed_later):
    return closed_later(Relay(server))


@pytest.fixture
def proxy(server, closed_later):
    return closed_later(Proxy(server))


@pytest.fixture
def backend(server, closed_later):
    """Sets games up and looks at them, beside the library under test."""
    return closed_later(Client(server.address, timeout=30))
