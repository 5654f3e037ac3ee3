//! Text from a grammar. In a template, `@` and a letter stand for a text of that sort.

use veracas_parser::{Composite, Function, Target};

use super::random::Random;

/// At the edges of the machine's integers and floats.
pub const EXTREMES: &str = "0 § -1 § 64 § 65 § 255 § 1000 § 65536 § 2147483647 § 2147483648 § -2147483648 § 4294967295 § 4294967296 § \
    9223372036854775807 § -9223372036854775808 § 9223372036854775808 § 18446744073709551615 § 18446744073709551616 § \
    170141183460469231731687303715884105728 § 1e308 § 1e-324 § 1e400 § 1e-400 § 1e999999999 § 1e-9223372036854775807 § \
    (1/4294967296) § (1/9223372036854775807) § (4611686018427387904/3) § 10^10^10 § 2^2^62 § oo § -oo § (1/0) § 0.0";
const ATOMS: &str = "x § x § x § x § x § y § a § n § k § 0 § 1 § 1 § 2 § 2 § 3 § (-1) § (1/2) § (-2/3) § 0.1 § pi § e § i";
const TERMS: &str = "(@e + @e) § (@e - @e) § (@e + @e + @e) § @e*@e § @e*@e § (@e)/(@e) § 1/(@e) § (-@e) § (@e)^@c § (@e)^@c § (@e)^(@e) § \
    @g § @g § @g § @g § @f § @f § @f § @r § (@p)";
const RARE_TERMS: &str = "diff(@e, @v) § diff(@e, @v, @c) § integrate(@e, @v) § integrate(@e, @v, @b, @b) § limit(@e, @v, @b) § \
    sum(@e, k, @b, @b) § product(@e, k, @b, @b) § piecewise((@e, @l), (@e, true)) § piecewise((@e, @l)) § root_of(@p, x, @c) § \
    root_sum(@p, x, @e) § f(@e) § f'(@e) § (@e)! § (@e ± @e) § det(@m) § (@m)^@c § @m § (@e, @e) § @s § (@l) § @o § @o";
const ELEMENTARY: &str = "sin(@e) § cos(@e) § tan(@e) § exp(@e) § exp(@e) § log(@e) § log(@e) § sqrt(@e) § sqrt(@e) § abs(@e) § atan(@e) § floor(@e)";
const SMALL: &str =
    "0 § 1 § 1 § 2 § 2 § 2 § 3 § 4 § 5 § 7 § 12 § (-1) § (-2) § (1/2) § (1/3) § (-3/2) § n";
const BOUNDS: &str = "0 § 0 § 1 § 1 § -1 § 2 § oo § oo § -oo § pi § pi/2 § n § n § a § @c § @e";
const POLYNOMIALS: &str =
    "@t § @t + @t § @t - @t + @d § @t + @t + @t § (@t + @d)*(@t - @d) § (@t + @d)^@d";
const MONOMIALS: &str = "x § x^@d § @d*x § x*y § y^@d § @d*x^@d*y § z § x*z § y*z^@d § @d";
const FORMULAS: &str = "@e = @e § @e = @e § @e < @e § @e >= @e § @e != @e § @p = @p § @p > 0 § @e < @e <= @e § @e ≈ 3.14 § @e in @s § \
    (@l and @l) § (@l or @l) § not (@l) § (@l => @l) § (@l <=> @l) § (@l xor @l)";
const SETS: &str = "Z § N § Q § R § C § {} § {@e} § {@e, @e} § [@b, @b) § (@b, @b] § (@s union @s) § (@s ∩ @s) § (@s \\ @s)";
const MATRICES: &str = "[[@n]] § [[@n, @n], [@n, @n]] § [[@n, @n], [@n, @n]] § [[@d, @d, @d], [@d, @d, @d], [@d, @n, @d]] § \
    [[@n, 1, 0], [0, @n, 1], [0, 0, @n]] § [[@n, @n, @n], [@n, @n, @n]] § [@n, @n] § [[@n], [@n]] § [[0, 0], [0, 0]] § [[]] § []";
const BOOLEANS: &str = "p § q § r § true § false § (@q and @q) § (@q or @q) § not @q § (@q => @q) § (@q xor @q) § (@q | ~@q) § (@q)' § (@q ? @q : @q)";
const ASSUMPTIONS: &str = "@v > @c § @v < @c § @v >= 0 § @v != @c § @v in @s § n in Z § x in C § @v = @e § @c < @v < @c § @l";
const EQUATIONS: &str = "y' = @e § y' = (@e)*y + @e § y' = (@p)/(@p) § y'' + @c*y' + @c*y = @e § (@p)*y'' + (@p)*y = 0 § y'' = @e § \
    y''' + @c*y = @e § diff(y(x), x, @c) = @e § (y')^@c = @e § y(n + 1) = @c*y(n) + @e § y(n + @c) = (@e)*y(n) + y(n - 1) § z' = @c*y + z";
const INITIAL: &str = "y(@b) = @c § y'(@b) = @c § y(0) = @e § z(0) = 1";
const STATEMENTS: &str = "a := @e § n := @c § f(x) := @e § f(x, y) := f(y, @e) § y := @m § @e § @l § assume @a § # @e § \
    for k from @c to @c do @z end § for k in [@e, @e] do @z end § if @l then @z else @z end § y := @y § @y § @y";
const OPERATIONS: &str = "simplify(@e) § expand(@e) § factor(@p) § solve(@l, @v) § series(@e, @v) § evaluate(@e) § verify_equal(@e, @e) § \
    verify_claim(@l) § eigenvalues(@m) § groebner([@p, @p]) § is_prime(@c) § integrate(@e, @v) § simplify(@y) § plot(@e)";

/// A text of the template's form, nested about `depth` deep.
pub fn expand(template: &str, depth: usize, random: &mut Random) -> String {
    let mut pieces = template.split('@');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (sort, rest) = piece.split_at(1);
        text += &of_sort(sort, depth, random);
        text += rest;
    }
    text
}

fn of_sort(sort: &str, depth: usize, random: &mut Random) -> String {
    let is_leaf = depth == 0 || random.one_in(6);
    let choices = match sort {
        "e" | "c" | "d" if random.one_in(40) => EXTREMES,
        "e" if is_leaf => ATOMS,
        "e" if random.one_in(8) => RARE_TERMS,
        "e" => TERMS,
        "g" => return expand(random.choose(ELEMENTARY), depth, random),
        "f" | "o" => return call(sort == "o", depth, random),
        "r" => "(@p)/(@p)",
        "c" => SMALL,
        "d" => "0 § 1 § 1 § 2 § 2 § 3 § 4",
        "b" => BOUNDS,
        "v" => "x § x § x § x § y § n § k § a",
        "p" => POLYNOMIALS,
        "t" => MONOMIALS,
        "l" if depth == 0 => "x > 0 § x = 1 § true § n in Z",
        "l" => FORMULAS,
        "s" if depth == 0 => "Z § R § [0, 1]",
        "s" => SETS,
        "m" => MATRICES,
        "n" => "@d § @d § @c § @e",
        "q" if depth == 0 => "p § q § r § s",
        "q" => BOOLEANS,
        "a" => ASSUMPTIONS,
        "w" => EQUATIONS,
        "i" => INITIAL,
        "y" if depth > 0 => OPERATIONS,
        "z" if depth > 0 => STATEMENTS,
        _ => ATOMS,
    };
    expand(random.choose(choices), depth.saturating_sub(1), random)
}

/// Of any known function.
fn call(is_composite: bool, depth: usize, random: &mut Random) -> String {
    let (name, arity, sorts) = if is_composite {
        let function = random.pick(Composite::ALL);
        let sorts = "@m § @m § [x, y] § [@e, @e, @e] § @e § @c § Normal(@c, @c) § Poisson(@c) § BinomialDistribution(@c, @c)";
        (function.name(), function.arity(), sorts)
    } else {
        let function = random.pick(Function::ALL);
        (function.name(), function.arity(), "@e § @e § @c")
    };
    let count = (arity.start() + random.below(3)).min(*arity.end());
    let arguments: Vec<String> = (0..count)
        .map(|_| expand(random.choose(sorts), depth, random))
        .collect();
    format!("{name}({})", arguments.join(", "))
}

/// The same expression in another dialect, if that has a spelling for it.
pub fn translated(text: &str, random: &mut Random) -> Option<String> {
    use Target as T;
    let target = *random.pick(&[
        T::Latex,
        T::Latex,
        T::Sympy,
        T::Python,
        T::C,
        T::Rust,
        T::Wolfram,
        T::Maxima,
    ]);
    // The server meets any such panic too, in `parse` and `export`.
    let code = std::panic::catch_unwind(|| {
        veracas_parser::export(&veracas_parser::parse(text).ok()?, target, false).ok()
    });
    code.ok().flatten().map(|export| export.code)
}
