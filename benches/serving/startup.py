"""Times a new server from its start to its first report, and reads its peak memory.

    python3 benches/serving/startup.py target/release/veracas

Needs Linux. Exits with 1 if a median is past 10 ms, or a peak past 20 MB.
"""

import json
import statistics
import subprocess
import sys
import time

from clients import megabytes, request

RUNS = 100
HANDSHAKE = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "startup", "version": "1"},
}


def method(name: str, params: object) -> bytes:
    message = {"jsonrpc": "2.0", "id": 1, "method": name, "params": params}
    return json.dumps(message).encode() + b"\n"


# Each first request, and what its reply must hold.
FIRSTS = {
    "initialize": (method("initialize", HANDSHAKE), b"serverInfo"),
    "tools/list": (method("tools/list", {}), b"check_steps"),
    "verify_equal": (
        request(1, "verify_equal", {"left": "sin(2x)", "right": "2 sin(x) cos(x)"}),
        b'"verdict":"proved"',
    ),
}


def start(binary: str, line: bytes, expected: bytes) -> tuple[float, float]:
    started = time.perf_counter()
    pipe = subprocess.PIPE
    with subprocess.Popen([binary, "serve"], stdin=pipe, stdout=pipe) as server:
        assert server.stdin and server.stdout
        server.stdin.write(line)
        server.stdin.flush()
        reply = server.stdout.readline()
        milliseconds = (time.perf_counter() - started) * 1000
        peak = megabytes(server.pid, peak=True)
        server.stdin.close()
    if expected not in reply:
        sys.exit(f"unexpected reply: {reply!r}")
    return milliseconds, peak


def main(binary: str) -> bool:
    met = True
    for name, (line, expected) in FIRSTS.items():
        times, peaks = zip(*(start(binary, line, expected) for _ in range(RUNS)))
        median = statistics.median(times)
        print(
            f"{name:14}median {median:5.1f} ms, least {min(times):5.1f} ms, {max(peaks):5.1f} MB"
        )
        met &= median < 10 and max(peaks) < 20
    return met


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    sys.exit(not main(sys.argv[1]))
