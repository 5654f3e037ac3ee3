"""Measures how time and memory grow with the work, and how `veracas batch` gains from a second core.

    python3 benches/serving/scaling.py target/release/veracas [size] [lines] [cores]

`size` gives calls ten times the terms or steps, and `lines` gives a batch ten times the lines; both
compare processor time. `cores` compares wall time, so it needs two idle cores. Needs Linux. Exits
with 1 if ten times the work takes over 15 times as long, if a million lines take over 1.5 times the
memory of 100,000, or if two cores are not 1.8 times as fast as one.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from clients import Json, megabytes

MOST_GROWTH = 15
Call = tuple[str, Json]


@dataclass
class Cost:
    wall: float
    processor: float
    megabytes: float


def batch(binary: str, calls: Iterable[Call], cores: int = 2) -> Cost:
    """Every call must be solved: a quick refusal would say nothing of speed."""
    allowed = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    with tempfile.TemporaryDirectory() as folder:
        given, reports = Path(folder, "calls"), Path(folder, "reports")
        count = 0
        with given.open("w") as file:
            for tool, args in calls:
                count += 1
                print(
                    json.dumps({"tool": tool, "args": {**args, "timeout_ms": 60_000}}),
                    file=file,
                )
        with reports.open("w") as file:
            started = time.perf_counter()
            command = ["taskset", "-c", allowed, binary, "batch", str(given)]
            process = subprocess.Popen(command, stdout=file)
            # The peak that `wait4` gives would include this script's own, from before the exec.
            peak = 0.0
            while not (ending := os.wait4(process.pid, os.WNOHANG))[0]:
                peak = max(peak, peak_so_far(process.pid))
                time.sleep(0.02)
            wall = time.perf_counter() - started
            process.returncode = os.waitstatus_to_exitcode(ending[1])
        with reports.open() as file:
            for line in file:
                count -= 1
                if not line.startswith('{"status":"solved"'):
                    raise RuntimeError(f"not solved: {line[:60]} ... {line[-200:]}")
        if count or process.returncode:
            raise RuntimeError(f"{count} reports are missing")
    return Cost(wall, ending[2].ru_utime + ending[2].ru_stime, peak)


def peak_so_far(pid: int) -> float:
    try:
        return megabytes(pid, peak=True)
    except (StopIteration, OSError):
        return 0.0


def terms(term: str, count: int, backwards: bool = False) -> str:
    places = range(count, 0, -1) if backwards else range(1, count + 1)
    return " + ".join(term.replace("#", str(place)) for place in places)


def reordered(term: str) -> Callable[[int], Call]:
    return lambda n: (
        "verify_equal",
        {"left": terms(term, n), "right": terms(term, n, True)},
    )


def on_terms(tool: str, term: str, **args: object) -> Callable[[int], Call]:
    return lambda n: (tool, {"expr": terms(term, n), **args})


def chain(step: str) -> Callable[[int], Call]:
    return lambda n: (
        "check_steps",
        {"steps": [step.replace("#", str(k + 1)) for k in range(n)]},
    )


# In each text, # is the number of the term or step.
SIZES: dict[str, Callable[[int], Call]] = {
    "parse, terms": on_terms("parse", "#*x_#"),
    "parse, LaTeX terms": on_terms("parse", r"\frac{x^{#}}{#}"),
    "evaluate, terms": on_terms("evaluate", "sin(#)"),
    "simplify, like terms": on_terms("simplify", "#*x*y"),
    "expand, squares": on_terms("rewrite", "(x + #)^2", form="expand"),
    "differentiate, powers": on_terms("differentiate", "#*x^#"),
    "verify_equal, squares": reordered("(x + #)^2"),
    "verify_equal, powers": reordered("#*x^#"),
    "verify_equal, sines": reordered("sin(x + #)"),
    "verify_equal, variables": reordered("#*x_#"),
    "verify_equal, refuted": lambda n: (
        "verify_equal",
        {"left": terms("(x + #)^2", n), "right": terms("(x + #)^2", n, True) + " + x"},
    ),
    "check_steps, expressions": chain("(x + #)^2 - 2*#*x - #^2"),
    "check_steps, equations": chain("2x + # = 4 + #"),
}


def size(binary: str) -> bool:
    met = True
    for name, make in SIZES.items():
        # Ten small calls against one large one, so that the start-up weighs the same in both.
        try:
            small = batch(binary, [make(1000)] * 10).processor / 10
            large = batch(binary, [make(10_000)]).processor
        except RuntimeError as error:
            print(f"{name:26}{error}", flush=True)
            met = False
            continue
        print(
            f"{name:26}1,000: {small * 1000:7.1f} ms   10,000: {large * 1000:8.1f} ms   {large / small:5.1f}x",
            flush=True,
        )
        met &= large / small <= MOST_GROWTH
    return met


def sums(count: int) -> Iterable[Call]:
    return (("evaluate", {"expr": f"{k}/7 + 1/3"}) for k in range(count))


def claims(count: int) -> Iterable[Call]:
    """Answers to grade, of which one in four is wrong."""
    for k in range(1, count + 1):
        left = f"(x + {k})^2 + sin(2x)"
        right = f"x^2 + {2 * k}x + {k * k + (k % 4 == 0)} + 2 sin(x) cos(x)"
        yield "verify_equal", {"left": left, "right": right}


def lines(binary: str) -> bool:
    small, large = batch(binary, sums(100_000)), batch(binary, sums(1_000_000))
    growth = large.processor / small.processor
    print(f"100,000 lines: {small.processor:.1f} s, {small.megabytes:.0f} MB")
    print(
        f"1,000,000 lines: {large.processor:.1f} s, {large.megabytes:.0f} MB   {growth:.1f}x"
    )
    return growth <= MOST_GROWTH and large.megabytes <= 1.5 * small.megabytes


def cores(binary: str) -> bool:
    met = True
    for name, calls in (("claims", list(claims(4000))), ("sums", list(sums(100_000)))):
        one, two = (min(batch(binary, calls, n).wall for _ in range(3)) for n in (1, 2))
        print(
            f"{len(calls):,} {name}: one core {one:.2f} s, two {two:.2f} s   {one / two:.2f}x"
        )
        met &= one / two >= 1.8
    return met


if __name__ == "__main__":
    parts = {"size": size, "lines": lines, "cores": cores}
    if len(sys.argv) < 2 or not set(sys.argv[2:]) <= set(parts):
        sys.exit(__doc__)
    results = [parts[name](sys.argv[1]) for name in sys.argv[2:] or parts]
    sys.exit(not all(results))
