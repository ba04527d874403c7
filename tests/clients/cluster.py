"""Three servers on one PostgreSQL, behind the HAProxy settings that we ship."""

import signal
import subprocess
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

from driver import PATIENCE, ROOT
from network import Relay, Server, eventually, reserve_port
from tictactoe import Client


class Cluster:
    def __init__(self, folder, *flags):
        with ExitStack() as self._stack:
            database = self._start_postgres(folder)
            self.link = self._stack.enter_context(closing(Relay(database)))
            """Between the first server and the database."""
            links = [self.link.address, database.address, database.address]
            health = [self._port() for _ in links]
            self.servers = []
            for link, port in zip(links, health, strict=True):
                store = f"postgresql://postgres@{link}/postgres"
                server = Server(store, f"--metrics_listen=127.0.0.1:{port}", *flags)
                self.servers.append(self._stack.enter_context(closing(server)))
            self.direct = "ipv4:" + ",".join(server.address for server in self.servers)
            self.haproxy = self._start_haproxy(folder, health)
            self._stack = self._stack.pop_all()

    def close(self):
        self._stack.close()

    @contextmanager
    def all_frozen(self):
        with ExitStack() as stack:
            for server in self.servers:
                stack.enter_context(server.frozen())
            yield

    def _port(self):
        return self._stack.enter_context(reserve_port()).getsockname()[1]

    def _run(self, command, stop):
        process = self._stack.enter_context(subprocess.Popen(command))
        self._stack.callback(process.send_signal, stop)

    def _start_postgres(self, folder):
        port = self._port()
        self._run([ROOT / "tools/postgres", folder / "postgres", str(port)], signal.SIGQUIT)
        ready = ["pg_isready", "--quiet", "--host=127.0.0.1", f"--port={port}", "--user=postgres"]
        eventually(lambda: subprocess.run(ready).returncode == 0, patience=3 * PATIENCE)
        return SimpleNamespace(port=port, address=f"127.0.0.1:{port}")

    def _start_haproxy(self, folder, health):
        address = f"127.0.0.1:{self._port()}"
        settings = (ROOT / "packaging/haproxy.cfg").read_text()
        for i, (server, port) in enumerate(zip(self.servers, health, strict=True), start=1):
            shipped = f"127.0.0.1:{50060 + i} port {50070 + i}"
            assert shipped in settings
            settings = settings.replace(shipped, f"{server.address} port {port}")
        path = folder / "haproxy.cfg"
        path.write_text(settings.replace("bind 127.0.0.1:50051", f"bind {address}"))
        self._run(["/usr/sbin/haproxy", "-db", "-f", path], signal.SIGKILL)
        with Client(address, timeout=PATIENCE) as client:
            client.list_games()
        return address
