//! The known functions. Adding a variant makes the compiler list what else it needs.

/// A function of numbers. Arguments are in SymPy's order, and branches are SymPy's.
///
/// `ln`, `log10`, `log2` and `\log_b` are all `Log`; `pow` is a `Node::Power`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Function {
    Sqrt,
    /// The real cube root of a real number, else the principal one.
    Cbrt,
    /// `real_root(x, n)`, LaTeX's `\sqrt[n]{x}`: real for real `x` and odd `n`, else principal.
    RealRoot,
    Exp,
    /// `log(x)` or `log(x, base)`.
    Log,
    Sin,
    Cos,
    Tan,
    Cot,
    Sec,
    Csc,
    Asin,
    Acos,
    Atan,
    Acot,
    Asec,
    Acsc,
    /// `atan2(y, x)`.
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Coth,
    Sech,
    Csch,
    Asinh,
    Acosh,
    Atanh,
    Acoth,
    Asech,
    Acsch,
    Abs,
    Sign,
    Re,
    Im,
    Arg,
    Conjugate,
    /// One half at 0.
    Heaviside,
    Floor,
    Ceiling,
    /// Towards zero.
    Trunc,
    /// To the nearest integer; halves go away from zero.
    Round,
    /// `a - b*floor(a/b)`.
    Mod,
    Min,
    Max,
    Gcd,
    Lcm,
    /// `gamma(x + 1)`.
    Factorial,
    /// The double factorial, of an integer from -1.
    Factorial2,
    Binomial,
    /// `multinomial(k1, k2, ...)`.
    Multinomial,
    CatalanNumber,
    /// Unsigned, of the first kind.
    Stirling1,
    Stirling2,
    Bell,
    Partitions,
    Fibonacci,
    Lucas,
    Harmonic,
    Gamma,
    LogGamma,
    Digamma,
    Polygamma,
    Beta,
    UpperGamma,
    LowerGamma,
    Zeta,
    Polylog,
    Erf,
    Erfc,
    Erfi,
    ErfInv,
    FresnelS,
    FresnelC,
    Ei,
    ExpInt,
    Li,
    Si,
    Ci,
    Shi,
    Chi,
    /// `LambertW(x)` or `LambertW(x, branch)`.
    LambertW,
    BesselJ,
    BesselY,
    BesselI,
    BesselK,
    AiryAi,
    AiryBi,
    Hyp2f1,
    AppellF1,
    EllipticK,
    EllipticF,
    /// `elliptic_e(m)` or `elliptic_e(phi, m)`.
    EllipticE,
    /// `elliptic_pi(n, m)` or `elliptic_pi(n, phi, m)`.
    EllipticPi,
}

/// A function of lists, matrices or distributions, defined by a formula in their entries.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Composite {
    Det,
    Trace,
    Transpose,
    Inverse,
    Kron,
    Dot,
    Cross,
    Norm,
    /// `grad(f, [x, y])`, and likewise the next three.
    Grad,
    Div,
    Curl,
    Laplacian,
    /// Of a list or a distribution, as are the next three.
    Mean,
    Median,
    /// Of the whole population.
    Variance,
    StandardDeviation,
    SampleVariance,
    /// `pdf(distribution, x)`: the density, or the probability of a discrete value.
    Pdf,
    Cdf,
    Quantile,
    Distribution(Distribution),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Distribution {
    /// `Normal(mean, standard deviation)`.
    Normal,
    /// `LogNormal(mu, sigma)`.
    LogNormal,
    /// `Uniform(low, high)`.
    Uniform,
    /// `Exponential(rate)`.
    Exponential,
    /// `Bernoulli(p)`.
    Bernoulli,
    /// `BinomialDistribution(n, p)`.
    Binomial,
    /// `Poisson(rate)`.
    Poisson,
    /// `Geometric(p)`: trials up to the first success, from 1.
    Geometric,
}
