"""The least MCP clients that the benchmarks need, and what Linux says of a process."""

import http.client
import json
import os
import subprocess
import threading
from concurrent.futures import Future
from pathlib import Path
from typing import Any

Json = dict[str, Any]


def request(number: int, tool: str, args: Json) -> bytes:
    params = {"name": tool, "arguments": args}
    message = {"jsonrpc": "2.0", "id": number, "method": "tools/call", "params": params}
    return json.dumps(message).encode() + b"\n"


def outcome(reply: Json) -> Json:
    """The report, or the protocol's error."""
    result: Json = reply.get("result") or {"structuredContent": reply["error"]}
    report: Json = result.get("structuredContent", result)
    return report


def status_field(pid: int, name: str) -> int:
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return next(int(line.split()[1]) for line in lines if line.startswith(f"{name}:"))


def megabytes(pid: int, peak: bool = False) -> float:
    return status_field(pid, "VmHWM" if peak else "VmRSS") * 1024 / 1e6


def processor_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


class Stdio:
    """One server on pipes, which several threads may call."""

    def __init__(self, binary: str) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([binary, "serve"], stdin=pipe, stdout=pipe)
        self.lock = threading.Lock()
        self.pending: dict[int, Future[Json]] = {}
        self.count = 0
        threading.Thread(target=self.read, daemon=True).start()

    def read(self) -> None:
        assert self.process.stdout
        for line in self.process.stdout:
            reply = json.loads(line)
            if future := self.pending.pop(reply["id"], None):
                future.set_result(outcome(reply))
        for future in self.pending.values():
            future.set_exception(EOFError("the server has ended"))

    def write(self, line: bytes) -> None:
        assert self.process.stdin
        with self.lock:
            self.process.stdin.write(line)
            self.process.stdin.flush()

    def call(self, tool: str, args: Json, patience: float | None = None) -> Json | None:
        """The report; or None, for a call that was cancelled after `patience` seconds."""
        future: Future[Json] = Future()
        with self.lock:
            number = self.count = self.count + 1
        self.pending[number] = future
        self.write(request(number, tool, args))
        if patience is None:
            return future.result()
        threading.Event().wait(patience)
        if self.pending.pop(number, None) is None:
            return future.result()
        cancel = {"method": "notifications/cancelled", "params": {"requestId": number}}
        self.write(json.dumps({"jsonrpc": "2.0", **cancel}).encode() + b"\n")
        return None


class Http:
    """One server on a free loopback port, with a connection for each thread that calls."""

    def __init__(self, binary: str) -> None:
        command = [binary, "serve", "--http", "127.0.0.1:0"]
        environment = {k: v for k, v in os.environ.items() if k != "VERACAS_TOKEN"}
        self.process = subprocess.Popen(
            command, stderr=subprocess.PIPE, text=True, env=environment
        )
        assert self.process.stderr
        self.url = self.process.stderr.readline().split()[-1]
        self.local = threading.local()

    def call(self, tool: str, args: Json, patience: float | None = None) -> Json | None:
        """As for `Stdio`. Closing the connection cancels a call."""
        if not hasattr(self.local, "connection"):
            self.local.connection = http.client.HTTPConnection(self.url.split("/")[2])
        connection: http.client.HTTPConnection = self.local.connection
        headers = {"Content-Type": "application/json"}
        connection.request("POST", "/mcp", request(1, tool, args), headers)
        if patience is None:
            return outcome(json.load(connection.getresponse()))
        threading.Event().wait(patience)
        connection.close()
        return None
