"""Carries out the plans of features.py in Python.

python_driver.py blocking|asyncio ADDRESS library|stub
"""

import asyncio
import json
import os
import re
import sys
import time
from collections.abc import Callable
from itertools import islice
from typing import Any

import grpc
from tictactoe import AsyncClient, Client, v1
from tictactoe.v1.game_service_pb2_grpc import GameServiceStub

Plan = dict[str, Any]
Call = Callable[..., Any]
KIND, ADDRESS, SIDE = sys.argv[1:]


def of_library(client: Client | AsyncClient, plan: Plan) -> Call:
    call: Call = getattr(client, re.sub("(?<=.)([A-Z])", r"_\1", plan["method"]).lower())
    return call


def of_stub(stub: GameServiceStub, plan: Plan) -> Call:
    rpc, message = getattr(stub, plan["method"]), getattr(v1, plan["method"] + "Request")
    is_batch, writes = plan["method"] == "BatchMove", plan["writes"]
    timeout = None if plan["messages"] else 10

    def call(**fields: Any) -> Any:
        request = message(**fields)
        if writes:
            for write in request.moves if is_batch else (request,):
                write.request_id = os.urandom(16).hex()
        return rpc(request, timeout=timeout)

    return call


def run_blocking(call: Call, plan: Plan) -> None:
    for request in plan["requests"]:
        reply = call(**request)
        if plan["messages"]:
            assert sum(1 for _ in islice(reply, plan["messages"])) == plan["messages"]
            reply.close() if SIDE == "library" else reply.cancel()


async def run_lane(call: Call, plan: Plan, lane: int) -> None:
    for request in plan["requests"][lane :: plan["lanes"]]:
        if not plan["messages"]:
            await call(**request)
            continue
        stream, left = call(**request), plan["messages"]
        async for _ in stream:
            if not (left := left - 1):
                break
        assert not left
        await stream.aclose() if SIDE == "library" else stream.cancel()


async def main() -> None:
    blocks = KIND == "blocking"
    if SIDE == "library":
        client: Any = (Client if blocks else AsyncClient)(ADDRESS)
    else:
        api = grpc if blocks else grpc.aio
        client = GameServiceStub(api.insecure_channel(ADDRESS, [("grpc.enable_http_proxy", 0)]))
    for line in sys.stdin:
        plan = json.loads(line)
        call = (of_library if SIDE == "library" else of_stub)(client, plan)
        before = time.process_time()
        if blocks:
            run_blocking(call, plan)
        else:
            await asyncio.gather(*(run_lane(call, plan, lane) for lane in range(plan["lanes"])))
        print(json.dumps({"cpu": time.process_time() - before}), flush=True)


asyncio.run(main())
