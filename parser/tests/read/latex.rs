//! LaTeX, one test for each kind of thing that it writes.

use veracas_parser::Dialect;

#[track_caller]
fn check(input: &str, expected: &str) {
    crate::check_in(Dialect::Latex, input, expected);
}

#[test]
fn fractions() {
    check(r"-\dfrac{7}{12}", "-7/12");
    check(r"\frac57 + \frac 2{31} + \frac{44}9", "5/7 + 2/31 + 44/9");
    check(r"\frac\pi4 x", "pi/4*x");
    check(r"6 \div \frac23", "6/(2/3)");
    check(r"{a + 1 \over b}", "(a + 1)/b");
}

#[test]
fn mixed_numbers() {
    check(r"-4\frac{2}{7}", "-(4 + 2/7)");
    check(r"2\frac13 \cdot 3", "(2 + 1/3)*3");
    check(r"2\frac{5}{3}", "2*(5/3)");
    check(r"x^2\frac12", "x^2*(1/2)");
}

#[test]
fn decimals_and_separators() {
    check(r"1e-9 + 2.5e3 + 2e - 1", "1e-9 + 2.5e3 + 2*e - 1");
    check(r".75 + 2.50", "0.75 + 2.50");
    check(r"4,\!096 + 20{,}480 + 1\,024", "4096 + 20480 + 1024");
    check(r"\frac{1}{65,536}", "1/65536");
    check(r"(12,144)", "(12, 144)");
    check(r"(1,050)", "1050");
    check(r"2{,}5", "2.5");
    check(r"1.2\overline{45}", "1.2 + 45/990");
    check(r".\overline7", "7/9");
}

#[test]
fn bases() {
    check(r"-212_3", "-(2*3^2 + 1*3 + 2)");
    check(r"3B_{16}", "3*16 + 11");
    check(r"0.1_2", "0 + 1*2^(-1)");
    check(r"2A_1", "2*A_1");
}

#[test]
fn percent_degrees_and_constants() {
    check(r"12.5\%", "12.5/100");
    check(r"\tan 15^{\circ}", "tan(15*pi/180)");
    check(r"\frac{7}{3}\pi", "7/3*pi");
    check(r"5 - 12i", "5 - 12*i");
    check(r"\mathrm{e}^{\mathrm{i}\pi}", "e^(i*pi)");
}

#[test]
fn radicals() {
    check(r"6\sqrt7 - \sqrt 3x", "6*sqrt(7) - sqrt(3)*x");
    check(r"\sqrt[3]{-8} + \sqrt[n]2", "cbrt(-8) + real_root(2, n)");
    check(r"1 \pm \sqrt{2} \mp x", "1 ± sqrt(2) ∓ x");
}

#[test]
fn units_and_currency() {
    check(r"-\$1,\!250.75", "-1250.75 [$]");
    check(r"14 \text{ dollars}", "14 [$]");
    check(r"\boxed{6\pi\text{ square feet}}.", "6*pi [ft^2]");
    check(r"27\mbox{ cm}^3", "27 [cm^3]");
    check(r"v = 3\,\mathrm{m/s}", "v = 3 [m/s]");
    check(r"37^\circ\text{C}", "37 [°C]");
}

#[test]
fn lists_tuples_sets_and_intervals() {
    check(r"-1, \frac12, 4", "[-1, 1/2, 4]");
    check(r"\left( 2, -\frac{1}{3} \right)", "(2, -1/3)");
    check(r"[2, 7)", "[2, 7)");
    check(r"(-\infty, 4)", "(-oo, 4)");
    check(r"(0,1) \cup [3,5]", "(0, 1) union [3, 5]");
    check(r"\{2 \pm \sqrt3, 0\}", "{2 ± sqrt(3), 0}");
    check(r"x \in \mathbb{R} \setminus \{0\}", "x in R without {0}");
}

#[test]
fn matrices_and_cases() {
    check(
        r"\langle 1, 2 \rangle \cdot \langle 3, 4 \rangle",
        "dot((1, 2), (3, 4))",
    );
    check(r"\begin{pmatrix} 1/2 \\ -3 \end{pmatrix}", "[[1/2], [-3]]");
    check(
        r"\left[\begin{array}{cc} a & b \\ c & d \\ \end{array}\right]^T",
        "transpose([[a, b], [c, d]])",
    );
    check(
        r"\begin{vmatrix} 1 & x \\ x & 1 \end{vmatrix}",
        "det([[1, x], [x, 1]])",
    );
    check(
        r"\begin{cases} x, & \text{if } x \ge 0 \\ 0 & \text{otherwise} \end{cases}",
        "piecewise((x, x >= 0), (0, true))",
    );
    check(
        r"\left\{\begin{aligned} x + y &= 1 \\ x &= y \end{aligned}\right.",
        "x + y = 1 and x = y",
    );
}

#[test]
fn variables() {
    check(
        r"\theta^* + \pi\text{r}^2 + 2\text{area}",
        "theta_star + pi*r^2 + 2*area",
    );
    check(r"3ab^2c", "3*a*b^2*c");
    check(
        r"x_1^2 + 2{m}_{1} + V_{\text{in}} + a_{i,j}",
        "x_1^2 + 2*m_1 + V_in + a_i_j",
    );
    check(
        r"\hat{y} + \bar x + \Delta t + \varphi",
        "y_hat + x_bar + Delta_t + phi",
    );
    check(r"z\overline{z}", "z*conjugate(z)");
    check(r"a_{n+1} = 2a_n + a_0", "a(n + 1) = 2*a(n) + a(0)");
    check(r"2^23^2", "2^2*3^2");
}

#[test]
fn functions() {
    check(r"\sin^3 2x \cos 6x", "sin(2*x)^3*cos(6*x)");
    check(
        r"\tan^{-1} x + \log_3 9 + \log_28",
        "atan(x) + log(9, 3) + log(8, 2)",
    );
    check(
        r"\sin x (1 + x) + \sin 2(x + 1)",
        "sin(x)*(1 + x) + sin(2*(x + 1))",
    );
    check(
        r"\cos x e^x + \ln|x|y + \sin\omega t",
        "cos(x)*e^x + log(abs(x))*y + sin(omega*t)",
    );
    check(r"\log{\left(x + 1 \right)}^{2}", "log(x + 1)^2");
    check(
        r"\operatorname{sgn} x + \max\{a, b\} + \Gamma(s)",
        "sign(x) + max(a, b) + gamma(s)",
    );
    check(
        r"\lfloor x \rfloor + \binom nk + {n \choose 2}",
        "floor(x) + binomial(n, k) + binomial(n, 2)",
    );
    check(r"f(x) + f^{(3)}(x)", "f(x) + f'''(x)");
}

#[test]
fn bars() {
    check(
        r"\left| |x| - 1 \right| + |a||b|",
        "abs(abs(x) - 1) + abs(a)*abs(b)",
    );
    check(r"|x - 2|y||", "abs(x - 2*abs(y))");
    check(r"|3|x| - 1|", "abs(3*abs(x) - 1)");
    check(r"|x - 2|y + |z|", "abs(x - 2)*y + abs(z)");
}

#[test]
fn calculus() {
    check(
        r"\frac{d}{dx} y^2 = 2y \frac{dy}{dx}",
        "diff(y(x)^2, x) = 2*y(x)*diff(y(x), x)",
    );
    check(
        r"\iint xy \,{\rm d}x \mathop{}\!\mathrm{d}y",
        "integrate(integrate(x*y, x), y)",
    );
    check(
        r"\int_0^1\int_0^y xy\,dx\,dy",
        "integrate(integrate(x*y, x, 0, y), y, 0, 1)",
    );
    check(
        r"\int \frac{dx}{x} + \int \cos t \, \mathrm{d}t",
        "integrate(1/x, x) + integrate(cos(t), t)",
    );
    check(
        r"\sum_{i=1}^n a_i + \prod_{k \ge 2} k",
        "sum(a(i), i, 1, n) + product(k, k, 2, oo)",
    );
    check(r"\lim_{x \to 0^+} x \ln x", "limit(x*log(x), x, 0, right)");
    check(r"\frac{d}{dx}\left(x^2\right)\sin x", "diff(x^2, x)*sin(x)");
    check(
        r"\frac{\partial^2}{\partial x \partial y} xy^2",
        "diff(diff(x*y^2, y), x)",
    );
    check(
        r"\frac{d^2y}{dt^2} + (t^3)'",
        "diff(y(t), t, 2) + diff(t^3, t)",
    );
    check(r"\left[ x^3 \right]_1^2", "2^3 - 1^3");
    check(r"[t \ln t]_0^2", "2*log(2) - limit(t*log(t), t, 0, right)");
    check(r"[1/t]_{-2}^0", "limit(1/t, t, 0, left) - 1/(-2)");
    check(
        r"[\ln(3 - t)]_1^3",
        "limit(log(3 - t), t, 3, left) - log(3 - 1)",
    );
    check(r"\int_{\mathbb{R}} t \, dt", "integrate(t, t, -oo, oo)");
    check(r"1 + t^2 \Big|_a^b", "1 + (b^2 - a^2)");
}

#[test]
fn relations_and_decoration() {
    check(r"$$a \le b \implies a \not= c.$$", "a <= b => a != c");
    check(r"x = 1 \quad\text{or}\quad x \approx 2", "x = 1 or x ≈ 2");
    check(r"3^4 \equiv 1 \pmod{5}", "mod(3^4, 5) = mod(1, 5)");
    check(
        r"\[ \displaystyle\bigl[ x + 1 \bigr]^2 \label{a} \tag{3} \] % a comment",
        "(x + 1)^2",
    );
    check(r"\underbrace{x + x}_{\text{two terms}}", "x + x");
}
