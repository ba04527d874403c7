"""The real server on loopback, and what can stand between it and a client."""

import contextlib
import signal
import socket
import subprocess
import threading
import time

from driver import PATIENCE, SERVER
from tictactoe import Client


def eventually(condition, patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not condition():
        assert time.monotonic() < deadline, f"it did not happen within {patience} s"
        time.sleep(0.02)


def reserve_port():
    """A socket that never listens. It keeps its port from others, for a program to listen on."""
    reserved = socket.socket()
    reserved.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    reserved.bind(("127.0.0.1", 0))
    return reserved


class Server:
    def __init__(self, store, *flags):
        self._port = reserve_port()
        self.port = self._port.getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"
        self._store, self._flags = store, flags
        self.start()

    def start(self):
        command = [SERVER, f"--listen={self.address}", f"--store={self._store}", *self._flags]
        self._process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
        assert self._process.stdout.readline() == f"listening on {self.address}\n"

    def send(self, how):
        self._process.send_signal(how)

    def stop(self, how=signal.SIGKILL):
        self.send(how)
        self._process.communicate(timeout=PATIENCE)

    def close(self):
        if self._process.returncode is None:
            self.stop()
        self._port.close()

    @contextlib.contextmanager
    def frozen(self):
        self.send(signal.SIGSTOP)
        yield
        self.send(signal.SIGCONT)

    @contextlib.contextmanager
    def away(self, how=signal.SIGKILL):
        """Serves the store at another address for a while, and gives a client of that."""
        if self._process.returncode is None:
            self.stop(how)
        with contextlib.closing(Server(self._store)) as other, Client(other.address) as backend:
            yield backend
        self.start()


class Relay:
    """Passes connections on to a server. It counts them, and can break them in several ways."""

    def __init__(self, server):
        self.connections = []
        self.loses_replies = False
        self._refuses = False
        self._flows = threading.Event()
        self._flows.set()
        self._target = ("127.0.0.1", server.port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def cut(self):
        """Breaks the newest connection."""
        with contextlib.suppress(OSError):
            self.connections[-1].shutdown(socket.SHUT_RDWR)

    @contextlib.contextmanager
    def hanging(self):
        self._flows.clear()
        yield
        self._flows.set()

    @contextlib.contextmanager
    def down(self):
        self._refuses = True
        for connection in self.connections:
            with contextlib.suppress(OSError):
                connection.shutdown(socket.SHUT_RDWR)
        yield
        self._refuses = False

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                self.connections.append(client)
                if self._refuses:
                    client.close()
                    continue
                threading.Thread(target=self._relay, args=(client,), daemon=True).start()

    def _relay(self, client):
        with contextlib.suppress(OSError), client, socket.create_connection(self._target) as server:
            requests = threading.Thread(target=self._copy, args=(client, server), daemon=True)
            requests.start()
            self._copy(server, client, are_replies=True)
            requests.join()

    def _copy(self, source, target, are_replies=False):
        with contextlib.suppress(OSError):
            target.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while data := source.recv(1 << 16):
                self._flows.wait()
                if not (are_replies and self.loses_replies):
                    target.sendall(data)
        with contextlib.suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)
