"""A gRPC proxy in front of the real server, which misbehaves as a test tells it to.

A step of its script handles one call. It is given the call's context and a function that passes the
call on, and returns the replies.
"""

import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
from tictactoe import v1
from tictactoe._generated.error_details_pb2 import ErrorInfo, Status


class Proxy(grpc.GenericRpcHandler):
    def __init__(self, server):
        self.script = []
        """The steps for the next calls. After them, calls are passed on."""
        self.requests = []
        options = [("grpc.enable_http_proxy", 0), ("grpc.max_reconnect_backoff_ms", 200)]
        self._channel = grpc.insecure_channel(server.address, options)
        self._server = grpc.server(ThreadPoolExecutor(16), [self])
        self.address = f"127.0.0.1:{self._server.add_insecure_port('127.0.0.1:0')}"
        self._server.start()

    def close(self):
        self._server.stop(grace=None).wait()
        self._channel.close()

    def sent(self, method):
        return [one for one in self.requests if type(one).__name__ == f"{method}Request"]

    def service(self, details):
        if not details.method.startswith("/tictactoe."):
            return None
        name = details.method.rpartition("/")[2]
        request_type, reply_type = getattr(v1, f"{name}Request"), getattr(v1, f"{name}Response")
        # On the wire, a single reply is a stream of one.
        rpc = self._channel.unary_stream(
            details.method, request_type.SerializeToString, reply_type.FromString
        )

        def handle(request, context):
            def forward():
                call = rpc(request)
                context.add_callback(call.cancel)
                try:
                    yield from call
                except grpc.RpcError as error:
                    context.set_trailing_metadata(error.trailing_metadata() or ())
                    context.abort(error.code(), error.details())

            step = self.script.pop(0) if self.script else passing
            self.requests.append(request)
            yield from step(context, forward)

        return grpc.unary_stream_rpc_method_handler(
            handle, request_type.FromString, reply_type.SerializeToString
        )


def passing(context, forward):
    return forward()


def hanging(context, forward):
    """Says nothing until the caller gives up."""
    ended = threading.Event()
    if context.add_callback(ended.set):
        ended.wait()
    return []


def failing(code, reason="", **facts):
    # The package's own copies of these messages leave out the domain, the code and the text.
    info = ErrorInfo(reason=reason, metadata=facts).SerializeToString() + b"\x12\x09tictactoe"
    status = Status(
        details=[{"type_url": "type.googleapis.com/google.rpc.ErrorInfo", "value": info}]
    )
    details = (
        bytes([8, code.value[0], 18, len(reason)]) + reason.encode() + status.SerializeToString()
    )

    def step(context, forward):
        if reason:
            context.set_trailing_metadata([("grpc-status-details-bin", details)])
        context.abort(code, reason or "the proxy has lost its server")

    return step


def unheard(then):
    """Lets the server handle the call, but answers as the step `then` does."""

    def step(context, forward):
        list(forward())
        return then(context, forward)

    return step
