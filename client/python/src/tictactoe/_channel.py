"""Opens a gRPC channel with the settings that keep it connected."""

import os
import re
from dataclasses import dataclass, field
from types import ModuleType

import grpc

_OPTIONS = {
    "grpc.lb_policy_name": "round_robin",
    "grpc.initial_reconnect_backoff_ms": 100,
    "grpc.max_reconnect_backoff_ms": 500,
    "grpc.dns_min_time_between_resolutions_ms": 1000,
    # Pings find a frozen server. It drops a client that pings more often than every five seconds.
    # An idle connection needs them too, or its next call could go to a server that froze long ago.
    "grpc.keepalive_time_ms": 5500,
    "grpc.keepalive_permit_without_calls": 1,
    "grpc.http2.max_pings_without_data": 0,
    # Which of these two limits a ping depends on the version of gRPC.
    "grpc.keepalive_timeout_ms": 3000,
    "grpc.http2.ping_timeout_ms": 3000,
    # Both cost time in every call, and the library does its own retries.
    "grpc.enable_retries": 0,
    "grpc.enable_channelz": 0,
    "grpc.max_receive_message_length": 64 << 20,
}

_LOOPBACK = re.compile(r"(dns:(///)?|ipv[46]:)?(localhost|127\.[\d.]+|\[::1\]):", re.IGNORECASE)

_FORKED = """\
this process was forked after its parent had called the referee, and gRPC cannot work in it. \
Make the first call after the fork, or start processes with the "spawn" method. \
A client that has made no call yet can be shared with a child."""

_process_with_channels: int | None = None


@dataclass(frozen=True)
class Tls:
    """Turns TLS on. Each field is the content of a PEM file."""

    ca: bytes | None = None
    """The authority that signed the server's certificate, unless it is a public one."""
    cert: bytes | None = None
    """The client's certificate, for mutual TLS."""
    key: bytes | None = field(default=None, repr=False)
    """The key of the client's certificate."""

    def __post_init__(self) -> None:
        for name, pem in vars(self).items():
            if pem is not None and not (isinstance(pem, bytes) and b"-----BEGIN" in pem):
                raise ValueError(f"{name} must be the content of a PEM file, as bytes")
        if (self.cert is None) != (self.key is None):
            raise ValueError("a client certificate needs its key, and a key its certificate")


def forked_too_late() -> bool:
    """Whether this process was forked from one that had opened a channel.

    gRPC's threads do not come along, so every call would hang, even on a new channel.
    """
    return _process_with_channels not in (None, os.getpid())


def check_process() -> None:
    if forked_too_late():
        raise RuntimeError(_FORKED)


def open_channel(api: ModuleType, address: str, tls: Tls | None) -> grpc.Channel:
    """`api` is `grpc` or `grpc.aio`."""
    global _process_with_channels
    _process_with_channels = os.getpid()
    options = list(_OPTIONS.items())
    if _LOOPBACK.match(address):
        options.append(("grpc.enable_http_proxy", 0))
    if tls is None:
        return api.insecure_channel(address, options)
    credentials = grpc.ssl_channel_credentials(tls.ca, tls.key, tls.cert)
    return api.secure_channel(address, credentials, options)
