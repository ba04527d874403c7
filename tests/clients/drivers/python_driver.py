"""Makes calls with `Client`, or with `AsyncClient` if the argument is "asyncio".

../driver.py describes the input and the output.
"""

import asyncio
import os
import re
import sys
import threading
from pathlib import Path

from google.protobuf import json_format
from tictactoe import AsyncClient, Client, Refusal, Tls, v1

STREAMS = ("WatchGame", "WatchGames", "FollowResults", "FollowEvents")
output_lock = threading.Lock()


def connect(kind):
    settings = os.environ
    token = settings.get("TOKEN")
    if "TOKEN_FILE" in settings:
        token = Path(settings["TOKEN_FILE"]).read_text
        if kind is AsyncClient:
            read = token
            token = lambda: asyncio.to_thread(read)  # noqa: E731
    files = {part: settings.get(f"{part.upper()}_FILE") for part in ("ca", "cert", "key")}
    pems = {part: Path(file).read_bytes() for part, file in files.items() if file}
    tls = Tls(**pems) if pems else None
    limits = {"timeout": int(settings["TIMEOUT"]), "max_calls": int(settings.get("MAX_CALLS", 64))}
    client = kind(settings["SERVER"], token=token, tls=tls, **limits)
    print("ready", flush=True)
    return client


def start(client, method, json):
    request_type = getattr(v1, method.replace("Follow", "List") + "Request")
    fields = json_format.Parse(json, request_type()).ListFields()
    name = re.sub("(?<=.)([A-Z])", r"_\1", method).lower()
    return getattr(client, name)(**{field.name: value for field, value in fields})


def say(number, kind, message):
    line = f"{number} {kind} {message.SerializeToString().hex()}\n"
    with output_lock:
        os.write(sys.stdout.fileno(), line.encode())


def describe(refusal):
    return v1.Refusal(
        code=refusal.code.value[0], reason=refusal.reason, message=str(refusal), facts=refusal.facts
    )


def call(client, number, method, json):
    try:
        started = start(client, method, json)
        for message in started if method in STREAMS else [started]:
            say(number, "message", message)
        say(number, "end", v1.Refusal())
    except Refusal as refusal:
        say(number, "end", describe(refusal))


async def call_async(client, number, method, json):
    try:
        started = start(client, method, json)
        if method in STREAMS:
            async for message in started:
                say(number, "message", message)
        else:
            say(number, "message", await started)
        say(number, "end", v1.Refusal())
    except Refusal as refusal:
        say(number, "end", describe(refusal))


async def serve_async(client):
    lines = asyncio.StreamReader()
    protocol = asyncio.StreamReaderProtocol(lines)
    await asyncio.get_running_loop().connect_read_pipe(lambda: protocol, sys.stdin)
    async with asyncio.TaskGroup() as calls:
        async for line in lines:
            calls.create_task(call_async(client, *line.decode().split(" ", 2)))


def serve(client):
    for line in sys.stdin:
        threading.Thread(target=call, args=(client, *line.split(" ", 2)), daemon=True).start()


if sys.argv[1:] == ["asyncio"]:
    asyncio.run(serve_async(connect(AsyncClient)))
else:
    serve(connect(Client))
