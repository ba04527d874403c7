"""A DNS server on 127.0.0.1:PORT that gives every name the IPv4 addresses in FILE, as it is now."""

import socket
import struct
import sys
from pathlib import Path

A_RECORD = 1

with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as server:
    server.bind(("127.0.0.1", int(sys.argv[1])))
    print("ready", flush=True)
    while True:
        query, asker = server.recvfrom(512)
        question = query[12 : query.index(b"\0", 12) + 5]
        addresses = Path(sys.argv[2]).read_text().split() if question[-3] == A_RECORD else []
        header = query[:2] + struct.pack("!5H", 0x8180, 1, len(addresses), 0, 0)
        record = struct.pack("!HHHIH", 0xC00C, A_RECORD, 1, 0, 4)
        answers = b"".join(record + socket.inet_aton(address) for address in addresses)
        server.sendto(header + question + answers, asker)
