"""Runs the SymPy, Python, C and Rust exports, and compares them with `evaluate`.

The binary's path is in VERACAS. Needs `cc` and `rustc`.
"""

import json
import os
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

# Exact in binary, so that every language starts from the same numbers.
POINT = {
    "x": "3/8",
    "y": "-7/4",
    "z": "5/2",
    "E": "2",
    "I": "3",
    "v_0": "1/4",
    "double": "5",
    "lambda": "3/2",
    "math": "7",
    "max": "9",
    "pow": "3/4",
    "self": "11",
    "type": "13",
}

EVERYWHERE = [
    "1/2*x + 4/3*pi*z^3 - 7/2",
    "2^(-3) + (1/3)^2 + 0.1 + 1e-20*1e22 + 12345678901234567890123/10^22",
    "-x^2 + (-x)^2 - (y - z) + x/(y*z) + x/y/z - -y",
    "z^x^2 + (z^x)^2 + z^(-x) + e^x + e + z^(1/3)",
    "sqrt(2) + sqrt(x + 1) + cbrt(y) + real_root(y, 5) + real_root(z, 4)",
    "log(z) + 2*log(z, 3) + 3*log10(z) + 4*log2(z)",
    "sin(x) + 2*cos(x) + 3*tan(x) + 4*cot(x) + 5/sec(x) + 6*csc(x)^2",
    "asin(x) + 2*acos(x) + 3*atan(y) + 4*acot(y) + 5*asec(y) + 6*acsc(y)",
    "sinh(y) + 2*cosh(y) + 3*tanh(y) + 4*coth(y) + 5*sech(y) + 6*csch(y)",
    "asinh(y) + 2*acosh(z) + 3*atanh(x) + 4*acoth(y) + 5*asech(x) + 6*acsch(y)",
    "atan2(x, y) + abs(y) + sign(y)/2 + Heaviside(y) + Heaviside(x - x)",
    "floor(y) + 2*ceiling(y) + 4*trunc(y) + 8*round(z) + 16*round(-z)",
    "-mod(y, z) + 2*mod(z, y) + z*mod(7, 2)",
    "min(x, y, z) + 2*max(x, y, z, 1)",
    "piecewise((1, x > 1), (2, 0 < x <= 1 and not y > 0), (3, true))/4",
    "piecewise((1, x in (0, 1) xor y in {1, 2}), (2, x > 0 => z in Z))",
    "E*I*x^2 + lambda*v_0 + double^pow + math*sin(self) + max(max, type)",
    "det([[x, y], [z, 1]]) + norm([x, y]) + median([x, y, z])",
]
WITH_GAMMA = [
    "gamma(z) + 2*loggamma(z) + 3*erf(x) + 4*erfc(x) + 5*beta(x, z)",
    "factorial(z) + factorial(5)/7 + binomial(z, x) + binomial(5, 2)/3",
    "cdf(Normal(y, z), x)",
]
WITH_COMPLEX_NUMBERS_AND_SUMS = [
    "re(exp(i*x)*sqrt(y)) + 2*im(log(y + i)) + 3*arg(conjugate(x + i*y))",
    "im(sqrt(-z^2 - 1))",
    "sum(1/k^2, k, 1, 10) + product(1 + x/k, k, 2, 4)",
]
ONLY_IN_SYMPY = [
    "diff(x^3*y, x, 2) + integrate(t^2, t, 0, z)",
    "zeta(z) + polylog(2, x) + LambertW(z) + Ei(x) + Si(z) + besselj(1, z)",
    "hyp2f1(1, 1/2, z, x) + elliptic_k(x) + uppergamma(z, x) + digamma(z)",
]


@dataclass(frozen=True)
class Case:
    expr: str
    program: str
    point: dict[str, Fraction]
    value: float

    def arguments(self) -> str:
        return ", ".join(repr(float(value)) for value in self.point.values())


def run(*command: str | Path, stdin: str = "") -> str:
    done = subprocess.run(
        command, input=stdin, text=True, stdout=subprocess.PIPE, check=True
    )
    return done.stdout


def solved(tool: str, calls: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    lines = (json.dumps({"tool": tool, "args": args}) + "\n" for args in calls)
    output = run(os.environ["VERACAS"], "batch", stdin="".join(lines))
    reports: list[dict[str, Any]] = [json.loads(line) for line in output.splitlines()]
    for args, report in zip(calls, reports, strict=True):
        if report["status"] != "solved":
            raise AssertionError(f"{tool} {args}: {report}")
    return reports


def exported(target: str, exprs: Sequence[str]) -> list[Case]:
    parsed = solved("parse", [{"expr": expr} for expr in exprs])
    points = [{name: POINT[name] for name in each["variables"]} for each in parsed]
    values = solved(
        "evaluate",
        [{"expr": expr, "at": at} for expr, at in zip(exprs, points, strict=True)],
    )
    exports = solved(
        "export",
        [{"expr": expr, "to": target, "timeout_ms": 600_000} for expr in exprs],
    )
    return [
        Case(
            expr,
            export["program"],
            {name: Fraction(text) for name, text in point.items()},
            float(value["decimal"]),
        )
        for expr, export, point, value in zip(
            exprs, exports, points, values, strict=True
        )
    ]


def compiled(name: str, source: str, *compiler: str) -> list[float]:
    """The numbers that `source` prints. The compiler takes the file first."""
    with tempfile.TemporaryDirectory() as folder:
        path, binary = Path(folder, name), Path(folder, "main")
        path.write_text(source)
        run(compiler[0], path, "-o", binary, *compiler[1:])
        return [float(line) for line in run(binary).splitlines()]


class Exports(unittest.TestCase):
    def check(
        self, cases: Sequence[Case], values: Sequence[complex], tolerance: float
    ) -> None:
        for case, value in zip(cases, values, strict=True):
            with self.subTest(case.expr, program=case.program):
                self.assertLess(abs(value / case.value - 1), tolerance)

    def test_sympy(self) -> None:
        exprs = EVERYWHERE + WITH_GAMMA + WITH_COMPLEX_NUMBERS_AND_SUMS + ONLY_IN_SYMPY
        cases, values = exported("sympy", exprs), []
        for case in cases:
            names: dict[str, Any] = {}
            exec(case.program, names)  # noqa: S102
            expr = names["expr"].doit()
            self.assertNotIn("Float", {type(atom).__name__ for atom in expr.atoms()})
            point = {symbol: case.point[symbol.name] for symbol in expr.free_symbols}
            values.append(complex(expr.subs(point).evalf(20)))
        self.check(cases, values, 1e-15)

    def test_python(self) -> None:
        exprs = EVERYWHERE + WITH_GAMMA + WITH_COMPLEX_NUMBERS_AND_SUMS
        cases, values = exported("python", exprs), []
        for case in cases:
            names: dict[str, Any] = {}
            exec(case.program, names)  # noqa: S102
            values.append(names["f"](*map(float, case.point.values())))
        self.check(cases, values, 1e-12)

    def test_c(self) -> None:
        cases = exported("c", EVERYWHERE + WITH_GAMMA)
        source = "".join(
            f"#define f f{number}\n{case.program}#undef f\n"
            for number, case in enumerate(cases)
        )
        calls = "".join(
            f'printf("%.17g\\n", f{number}({case.arguments()}));\n'
            for number, case in enumerate(cases)
        )
        source += f"#include <stdio.h>\nint main(void) {{\n{calls}}}\n"
        values = compiled("main.c", source, "cc", "-std=c99", "-Wall", "-Werror", "-lm")
        self.check(cases, values, 1e-12)

    def test_rust(self) -> None:
        cases = exported("rust", EVERYWHERE)
        blocks = "".join(
            f'{{ {case.program} println!("{{:e}}", f({case.arguments()})); }}\n'
            for case in cases
        )
        source = f"fn main() {{\n{blocks}}}\n"
        values = compiled("main.rs", source, "rustc", "-Dwarnings", "-Anon_snake_case")
        self.check(cases, values, 1e-12)
