"""Writes special.tsv: values from mpmath of the functions that MPFR and MPC lack.

python3 numeric/tests/special.py > numeric/tests/special.tsv
"""

import re

import mpmath  # type: ignore[import-untyped]

mp = mpmath.mp
mp.dps = 80

# Near zero, in each method's range, far out, and on and beside both halves of the real axis.
POINTS = [
    "2/7",
    "-5/7",
    "9/8",
    "-13/3",
    "200/3",
    "-400/3",
    "-3 + i/10**20",
    "-3 - i/10**20",
    "3 + i/10**20",
    "3 - i/10**20",
    "1/2 + 6*i/7",
    "-7*i/3",
    "-60 + 90*i",
]
CALLS = """gamma(z); loggamma(z); digamma(z); polygamma(2, z); beta(4/5, z); zeta(z)
uppergamma(1/3, z); uppergamma(-2, z); lowergamma(5/2, z); expint(1, z); expint(-1/2 + i, z)
Ei(z); li(z); Si(z); Ci(z); Shi(z); Chi(z); erf(z); erfc(z); erfi(z); fresnels(z); fresnelc(z)
polylog(2, z); polylog(5, z); polylog(3/2, z); LambertW(z); LambertW(z/2, -1); LambertW(z, 2)
besselj(1/3, z); besseli(-2, z); bessely(1, z); bessely(1/3, z); besselk(2, z); besselk(1/3, z)
airyai(z); airybi(z); hyp2f1(1/3, 1/2, 7/5, z); hyp2f1(1, 2, 3, z); hyp2f1(1/2, 3/2, 1/3 + i, z)
elliptic_k(z); elliptic_e(z); elliptic_f(2, z); elliptic_e(-5, z); elliptic_f(z, 1/3)"""
OTHERS = """erfinv(1/3); erfinv(1/10**30 - 1); elliptic_pi(1/3, -2); elliptic_pi(-3, 4, 1/2)
elliptic_pi(1/2 + i, 1, i/2); appellf1(1/2, 1, -1/3, 3/2, 1/2, -2/3); binomial(1/2, 1/3)
appellf1(1/3, 2, 1/2, 5/2, -2, -1/2); harmonic(1/2); LambertW(-1/3, -1); hyp2f1(1/3, 1/2, 2, 1)"""
NAMES = dict(
    vars(mpmath),
    i=mp.j,
    uppergamma=mp.gammainc,
    Ei=mp.ei,
    Si=mp.si,
    Ci=mp.ci,
    Shi=mp.shi,
    Chi=mp.chi,
    elliptic_k=mp.ellipk,
    elliptic_e=mp.ellipe,
    elliptic_f=mp.ellipf,
    elliptic_pi=mp.ellippi,
    LambertW=lambda z, k=0: mp.lambertw(z, int(k)),
    lowergamma=lambda a, z: z**a / a * mp.hyp1f1(a, a + 1, -z),
)

calls = [
    call.replace("(z", f"(({z})").replace(", z", f", {z}")
    for call in re.split("; |\n", CALLS)
    for z in POINTS
]
for call in calls + re.split("; |\n", OTHERS):
    value = mp.mpc(eval(re.sub(r"\b\d+\b", r"mpf(\g<0>)", call), NAMES))
    print(call, mp.nstr(value.real, 33), mp.nstr(value.imag, 33), sep="\t")
