"""Times polynomial and matrix arithmetic beside FLINT (`pip install python-flint`).

    python benches/kernels.py target/release/veracas [--only gcd]

Each side gets its operands expanded and in memory, works on one thread, and keeps the least time
of five runs. The answers must agree. The last column is the processor time of a whole call to
`veracas`: start-up, reading, the work, printing and the check. Exits with 1 if a ratio is above 3.
"""

import argparse
import json
import random
import resource
import shlex
import subprocess
import sys
import timeit
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import flint

Polynomial = Any

ENGINE = "cargo bench -q -p veracas-engine --bench kernels --"
RUNS = 5
TARGET_RATIO = 3


@dataclass
class Case:
    name: str
    # The input of `engine/benches/kernels.rs`.
    work: str
    lines: list[str]
    ring: Any
    peer: Callable[[], list[Polynomial]]
    tool: str
    arguments: dict[str, str]


def ring_of(names: str) -> Any:
    return flint.fmpz_mpoly_ctx.get(tuple(names), "lex")


def written(poly: Polynomial) -> str:
    return ";".join(" ".join(map(str, [c, *powers])) for powers, c in poly.terms())


def read(line: str, ring: Any) -> Polynomial:
    terms = ([int(word) for word in term.split()] for term in line.split(";"))
    padding = [0] * ring.nvars()
    return ring.from_dict({tuple((e + padding)[: len(padding)]): c for c, *e in terms})


def sparse(rng: random.Random, ring: Any, terms: int, degree: int) -> Polynomial:
    """With total degrees up to `degree`, and coefficients of 16 bits."""
    poly = ring.constant(rng.randint(1, 2**15))
    while len(poly) < terms:
        term = ring.constant(rng.randint(-(2**15), 2**15))
        for variable in rng.choices(ring.gens(), k=rng.randint(1, degree)):
            term *= variable
        poly += term
    return poly


def product() -> Case:
    ring = ring_of("xyzt")
    f = (1 + sum(ring.gens())) ** 20
    g, text = f + 1, "(1+x+y+z+t)^20"
    arguments = {"expr": f"{text}*({text} + 1)", "form": "expand"}
    lines = [written(f), written(g)]
    return Case(
        "product", "product", lines, ring, lambda: [f * g], "rewrite", arguments
    )


def gcd(name: str, common: Polynomial, first: Polynomial, second: Polynomial) -> Case:
    a, b = common * first, common * second
    arguments = {"expr": f"({a})/({b})", "form": "together"}
    lines = [written(a), written(b)]
    return Case(
        name, "gcd", lines, a.context(), lambda: [a.gcd(b)], "rewrite", arguments
    )


def factor(name: str, poly: Polynomial) -> Case:
    def peer() -> list[Polynomial]:
        return [part for part, _ in poly.factor()[1]]

    arguments = {"expr": str(poly), "form": "factor"}
    return Case(
        name, "factor", [written(poly)], poly.context(), peer, "rewrite", arguments
    )


def determinant(rng: random.Random) -> Case:
    rows = [[rng.randint(-1000, 1000) for _ in range(200)] for _ in range(200)]
    ring, matrix = ring_of("x"), flint.fmpz_mat(rows)
    return Case(
        "determinant",
        "determinant",
        [" ".join(map(str, row)) for row in rows],
        ring,
        lambda: [ring.constant(matrix.det())],
        "matrix",
        {"op": "det", "a": str(rows)},
    )


def cases(seed: int) -> Iterator[Case]:
    rng = random.Random(seed)
    x, y, z, t = ring_of("xyzt").gens()
    yield product()
    yield gcd(
        "gcd, sparse", *(sparse(rng, ring_of("abcduvwx"), 100, 20) for _ in "gab")
    )
    yield gcd(
        "gcd, dense",
        (1 + x + y + z + t) ** 8 + 1,
        (2 + x - y + z - t) ** 8 + x,
        (3 - x + y + 2 * z + t) ** 8 + y,
    )
    a, b, c = (sparse(rng, ring_of("abcduv"), 20, 10) for _ in "abc")
    yield factor("factor, sparse", a * b * c)
    f = (1 + sum(ring_of("xyz").gens())) ** 15 + 1
    yield factor("factor, dense", f * (f + 1))
    yield determinant(rng)


def output(command: list[str], given: str) -> str:
    return subprocess.run(
        command, input=given, stdout=subprocess.PIPE, text=True, check=True
    ).stdout


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def through_tool(binary: str, case: Case) -> str:
    call = {"tool": case.tool, "args": {**case.arguments, "timeout_ms": 120_000}}
    start = processor_seconds()
    report = json.loads(output([binary, "batch"], json.dumps(call)))
    level = (
        report["check"]["level"] if report["status"] == "solved" else report["status"]
    )
    return f"{processor_seconds() - start:.2f} s, {level}"


def race(case: Case, engine: list[str], binary: str | None) -> bool:
    given = "\n".join([case.work, *case.lines])
    seconds, *lines = output([*engine, "--stdin"], given).splitlines()
    theirs = min(timeit.repeat(case.peer, number=1, repeat=RUNS))
    ratio = float(seconds) / theirs
    answer = sorted(str(read(line, case.ring)) for line in lines)
    agrees = answer == sorted(map(str, case.peer()))
    print(
        f"{case.name:15} {1000 * float(seconds):8.1f} {1000 * theirs:9.1f} {ratio:6.2f} ",
        through_tool(binary, case) if binary else "",
        "" if agrees else "THE ANSWERS DIFFER",
        flush=True,
    )
    return agrees and ratio <= TARGET_RATIO


def main() -> None:
    parser = argparse.ArgumentParser(description="Compare the arithmetic with FLINT's.")
    parser.add_argument("binary", nargs="?", help="also time whole calls to this")
    parser.add_argument("--only", default="", help="the cases with this in their name")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--engine", default=ENGINE, help="the command for our side")
    options = parser.parse_args()
    print(f"{'':15} {'ours, ms':>8} {'FLINT, ms':>9} {'ratio':>6}  whole call")
    chosen = (case for case in cases(options.seed) if options.only in case.name)
    met = [race(case, shlex.split(options.engine), options.binary) for case in chosen]
    sys.exit(0 if all(met) else 1)


if __name__ == "__main__":
    main()
