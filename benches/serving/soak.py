"""Makes 100,000 mixed calls of one server, from four threads, and watches its answers and memory.

    python3 benches/serving/soak.py target/release/veracas [--http] [--calls N]

Of every hundred calls about 45 are quick cases of the corpus, 45 are new, 8 are bad, one times out
and one is cancelled. Needs Linux. Exits with 1 if a report differs from the first one to the same
call, if a new call is answered wrongly, if memory grows by over a fifth in the second half, or if
the server still computes at the end.
"""

import argparse
import json
import random
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from pathlib import Path

from clients import Http, Json, Stdio, megabytes, processor_seconds, status_field

ROUNDS = 10
QUICK_SECONDS = 0.02
Client = Http | Stdio
Call = tuple[str, Json]
Known = list[tuple[Call, Json | None]]

BAD: list[Call] = [
    ("parse", {"expr": "(x + 1"}),
    ("evaluate", {"expr": "1/0"}),
    ("evaluate", {"expr": "9^9^9^9"}),
    ("simplify", {"exp": "x"}),
    ("verify_equal", {"left": "\\frac{1}{", "right": []}),
    ("parse", {"expr": "(" * 2000 + "x"}),
    ("no_such_tool", {}),
]
RUNAWAYS: list[Call] = [
    ("evaluate", {"expr": "sum(sin(k^2 + pi/7), k, 1, 9000)", "digits": 3000}),
    ("number_theory", {"op": "factor", "args": ["(2^521 - 1)*(2^607 - 1)"]}),
    ("rewrite", {"expr": "(a + b + c + d + 1)^60", "form": "expand"}),
]


def quick_cases(client: Client) -> Known:
    """With their first reports. Those that end far from any deadline must always end alike."""
    known: Known = []
    for path in sorted((Path(__file__).parents[2] / "corpus").glob("*.jsonl")):
        for case in map(json.loads, path.read_text().splitlines()):
            if "timeout_ms" in case["args"] or "notebook" in case["args"]:
                continue
            before = processor_seconds(client.process.pid)
            report = client.call(case["tool"], case["args"])
            if processor_seconds(client.process.pid) - before < QUICK_SECONDS:
                known.append(((case["tool"], case["args"]), report))
    return known


def new_call(rng: random.Random) -> tuple[Call, str, str]:
    """A call that no cache has seen, and a field of its report with the right value."""
    a, b, name = (
        rng.randrange(2, 10**6),
        rng.randrange(2, 10**6),
        f"v_{rng.randrange(10**9)}",
    )
    square = f"({name} + {a})^2"
    right = f"{name}^2 + {2 * a}*{name} + {a * a}"
    choices: list[tuple[Call, str, str]] = [
        (
            ("evaluate", {"expr": f"1/{a} + 1/{b}"}),
            "result",
            str(Fraction(a + b, a * b)),
        ),
        (("verify_equal", {"left": square, "right": right}), "verdict", "proved"),
        (
            ("verify_equal", {"left": square, "right": f"{right} + 1"}),
            "verdict",
            "refuted",
        ),
        (("rewrite", {"expr": square, "form": "expand"}), "result", right),
        (("verify_claim", {"claim": f"log({a}) + sqrt({b}) > 2"}), "verdict", "proved"),
        (
            ("evaluate", {"expr": f"cos({a}*pi)", "digits": b % 500 + 1}),
            "result",
            str((-1) ** a),
        ),
    ]
    return rng.choice(choices)


def one_call(client: Client, good: Known, bad: Known, seed: int) -> str:
    """The kind of call that was made, or `wrong`."""
    rng = random.Random(seed)
    draw = rng.randrange(100)
    if draw == 0:
        call = rng.choice(RUNAWAYS)
        report = client.call(*call, patience=rng.uniform(0, 0.01))
        kind, right = "cancelled", report is None
    elif draw == 1:
        tool, args = rng.choice(RUNAWAYS)
        call = (tool, {**args, "timeout_ms": rng.randint(1, 10)})
        report = client.call(*call)
        kind, right = "timed out", report is not None and report["status"] == "timeout"
    elif draw < 55:
        call, first = rng.choice(bad if draw < 10 else good)
        report = client.call(*call)
        kind, right = "bad" if draw < 10 else "repeated", report == first
    else:
        call, field, value = new_call(rng)
        report = client.call(*call)
        kind, right = "new", report is not None and report.get(field) == value
    if not right:
        print(f"{kind} call {call!s:.300} gave {report!s:.600}", flush=True)
    return kind if right else "wrong"


def soak(client: Client, calls: int) -> bool:
    pid = client.process.pid
    good = quick_cases(client)
    bad: Known = [(call, client.call(*call)) for call in BAD]
    print(f"{len(good)} quick cases; {megabytes(pid):.1f} MB", flush=True)
    counts: Counter[str] = Counter()
    memory = []
    with ThreadPoolExecutor(4) as pool:
        for done in range(1, ROUNDS + 1):
            seeds = range(counts.total(), calls * done // ROUNDS)
            counts.update(
                pool.map(lambda seed: one_call(client, good, bad, seed), seeds)
            )
            memory.append(megabytes(pid))
            threads = status_field(pid, "Threads")
            print(
                f"{counts.total():8,} calls: {memory[-1]:6.1f} MB, {threads} threads",
                flush=True,
            )
    changed = sum(client.call(*call) != first for call, first in good + bad)
    time.sleep(1)
    before = processor_seconds(pid)
    time.sleep(1)
    busy = processor_seconds(pid) - before
    print(", ".join(f"{count:,} {kind}" for kind, count in counts.most_common()))
    print(f"at the end: {changed} reports changed, {busy:.0%} of a core in use")
    flat = memory[-1] <= 1.2 * max(memory[: ROUNDS // 2])
    return flat and not counts["wrong"] and not changed and busy < 0.05


def main() -> bool:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--http", action="store_true")
    parser.add_argument("--calls", type=int, default=100_000)
    options = parser.parse_args()
    client = (Http if options.http else Stdio)(options.binary)
    try:
        return soak(client, options.calls)
    finally:
        client.process.kill()


if __name__ == "__main__":
    sys.exit(not main())
