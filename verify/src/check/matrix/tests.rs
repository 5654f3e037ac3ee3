//! Each check passes a right answer, and fails the laziest wrong ones.

use veracas_engine::matrix::Grid;

use super::*;
use crate::testing::{read, with_setting};

fn table(text: &str) -> Table {
    let syntax = read(text);
    let rows = syntax.children();
    Grid::new(rows.len(), rows[0].children().len(), |i, j| {
        rows[i].children()[j].clone()
    })
}

/// The first answer is right, and the others are wrong.
#[track_caller]
fn check<T: std::fmt::Debug>(answers: &[T], run: impl Fn(&T, &Setting) -> Outcome) {
    for (index, answer) in answers.iter().enumerate() {
        let checked = with_setting(&[], |setting| {
            run(answer, &setting.over(veracas_numeric::Field::Complex)).unwrap()
        });
        assert_eq!(checked.passed(), index == 0, "{answer:?}: {checked:?}");
    }
}

#[test]
fn arithmetic() {
    let (a, b) = (table("[[1, x], [2, 3]]"), table("[[1, 2], [3, 4]]"));
    check(&["3 - 2*x", "2*x - 3"], |d, s| determinant(&a, &read(d), s));
    check(&["-2", "2"], |d, s| determinant(&b, &read(d), s));
    check(&["4", "3"], |t, s| trace(&a, &read(t), s));
    check(&["[[1, 2], [x, 3]]", "[[1, x], [2, 3]]"], |t, s| {
        transpose(&a, &table(t), s)
    });
    check(
        &[
            "[[-2, 1], [3/2, -1/2]]",
            "[[-2, 3/2], [1, -1/2]]",
            "[[-2], [3/2]]",
        ],
        |t, s| inverse(&b, &table(t), s),
    );
    check(
        &["[[3*x + 1, 4*x + 2], [11, 16]]", "[[1, 2*x], [6, 12]]"],
        |t, s| multiply(&a, &b, &table(t), s),
    );
    check(
        &[
            "[[3, 4, 3*x, 4*x]]",
            "[[3, 3*x, 4, 4*x]]",
            "[[3, 5, 3*x, 4*x]]",
        ],
        |t, s| kron(&table("[[1, x]]"), &table("[[3, 4]]"), &table(t), s),
    );
    check(&["[[7, 10], [15, 22]]", "[[1, 4], [9, 16]]"], |t, s| {
        integer_power(&b, &2.into(), &table(t), s)
    });
}

#[test]
fn a_large_determinant_is_compared_modulo_primes() {
    let size = MAX_EXACT_SIZE + 2;
    let reversal = Grid::new(size, size, |i, j| {
        Syntax::integer(i64::from(i + j + 1 == size))
    });
    check(&["-1", "1", "0"], |d, s| {
        determinant(&reversal, &read(d), s)
    });
}

#[test]
fn ranks() {
    let a = table("[[1, 2, 3], [2, 4, 6]]");
    check(
        &[
            (1, "[[1, 2, 3]]"),
            (2, "[[1, 2, 0], [0, 0, 1]]"),
            (1, "[[1, 0, 0]]"),
        ],
        |(r, t), s| rank(&a, *r, &table(t), s),
    );
    check(
        &[
            "[[1, 2, 3], [0, 0, 0]]",
            "[[1, 2, 3], [2, 4, 6]]",
            "[[1, 2, 0], [0, 0, 1]]",
        ],
        |t, s| rref(&a, &table(t), s),
    );
    check(
        &[
            "[[-2, 1, 0], [-3, 0, 1]]",
            "[[-2, 1, 0]]",
            "[[-2, 1, 0], [0, 0, 0]]",
            "[[2, 1, 0], [3, 0, 1]]",
        ],
        |t, s| nullspace(&a, &table(t), s),
    );
    let (a, b, t) = (table("[[1, 2]]"), table("[[3]]"), ["t".into()]);
    check(
        &[
            ("[[3 - 2*t], [t]]", 1),
            ("[[3], [0]]", 0),
            ("[[3], [0]]", 1),
            ("[[3 - t], [t]]", 1),
        ],
        |(x, count), s| solution(&a, &b, &table(x), &t[..*count], s),
    );
}

#[test]
fn a_rank_needs_true_pivots_and_its_conditions() {
    let rows = [
        "[[x, 1], [-1, x]]",
        "[[x, 1], [1, x]]",
        "[[sqrt(3) - 1, 2], [1, sqrt(3) + 1]]",
        "[[sin(2*x), 2*sin(x)], [cos(x), 1]]",
    ];
    check(&rows, |a, s| rank(&table(a), 2, &identity(2), s));
}

#[test]
fn decompositions() {
    let a = table("[[4, 2], [2, 2]]");
    let (one, text) = ("[[1, 0], [0, 1]]", "[[4, 2], [2, 2]]");
    check(
        &[
            [one, "[[1, 0], [1/2, 1]]", "[[4, 2], [0, 1]]"],
            [one, one, text],
            ["[[0, 0], [0, 0]]", one, "[[0, 0], [0, 0]]"],
        ],
        |parts, s| lu(&a, &parts.map(table), s),
    );
    check(
        &[
            [
                "[[2/sqrt(5), -1/sqrt(5)], [1/sqrt(5), 2/sqrt(5)]]",
                "[[2*sqrt(5), 6/sqrt(5)], [0, 2/sqrt(5)]]",
            ],
            [one, text],
            [text, one],
        ],
        |parts, s| qr(&a, &parts.map(table), s),
    );
    check(
        &["[[2, 0], [1, 1]]", "[[-2, 0], [-1, 1]]", "[[0, 2], [1, 1]]"],
        |l, s| cholesky(&a, &table(l), s),
    );
    let (text, swap) = ("[[1, 0], [0, -2]]", "[[0, 1], [1, 0]]");
    let answers = [
        ["[[0, 1], [-1, 0]]", "[[2, 0], [0, 1]]", swap],
        [one, text, one],
        [text, one, one],
        ["[[1, 0], [0, -1]]", "[[1, 0], [0, 2]]", one],
    ];
    check(&answers, |parts, s| svd(&table(text), &parts.map(table), s));
}

#[test]
fn spectra() {
    let (a, one) = (table("[[2, 0], [0, 2]]"), "[[1, 0], [0, 1]]");
    check(&["x^2 - 4*x + 4", "x - 2"], |p, s| {
        charpoly(&a, &"x".into(), &read(p), s)
    });
    check(&["[[i, -i]]", "[[i, i]]", "[[1, -1]]", "[[i]]"], |v, s| {
        eigenvalues(&table("[[0, 1], [-1, 0]]"), table(v).entries(), s)
    });
    let answers: [&[(usize, &str)]; 4] = [
        &[(2, one)],
        &[(2, "[[1, 0]]")],
        &[(2, "[[1, 0], [0, 0]]")],
        &[(1, "[[1, 0]]"), (1, "[[1, 0]]")],
    ];
    check(&answers, |spaces, s| {
        let space = |&(multiplicity, vectors): &(usize, &str)| Space {
            value: read("2"),
            multiplicity,
            vectors: table(vectors),
        };
        eigenvectors(&a, &spaces.iter().map(space).collect::<Vec<_>>(), s)
    });
    let text = "[[1, 2], [0, 1]]";
    check(
        &[
            ["[[2, 0], [0, 1]]", "[[1, 1], [0, 1]]"],
            [one, text],
            ["[[1, 1], [0, 0]]", one],
        ],
        |parts, s| jordan(&table(text), &parts.map(table), s),
    );
}

#[test]
fn functions() {
    let a = table("[[2, 1], [0, 2]]");
    let parts = |count: usize| {
        [Part {
            eigenvalue: read("2"),
            matrices: [identity(2), table("[[0, 1], [0, 0]]")][..count].to_vec(),
        }]
    };
    let answers = [
        ("[[e^2, e^2], [0, e^2]]", 2),
        ("[[e^2, e], [1, e^2]]", 2),
        ("[[e^2, 0], [0, e^2]]", 1),
        ("[[0, 0], [0, 0]]", 0),
    ];
    check(&answers, |(answer, count), s| {
        exp(&a, &table(answer), &parts(*count), s)
    });
    check(
        &["[[2^n, n*2^(n - 1)], [0, 2^n]]", "[[2^n, n*2^n], [0, 2^n]]"],
        |answer, s| power(&a, &read("n"), &table(answer), &parts(2), s),
    );
}

#[test]
fn sampling_sees_a_small_or_one_sided_difference() {
    let formulas = [
        "(x + y)^2 - x^2 - 2*x*y - y^2",
        "(x + exp(-1000)) - x",
        "abs(x) - x",
        "sin(pi*x)",
    ];
    check(&formulas, |formula, s| {
        Ok(sample::vanish(&[read(formula)], s)?.unwrap())
    });
    let nowhere = with_setting(&[], |s| sample::vanish(&[read("1/(x - x)")], s).unwrap());
    assert!(nowhere.is_none());
}

#[test]
fn digits_need_good_singular_vectors_in_order() {
    use veracas_numeric::ComplexBall;
    let balls = |text| {
        table(text).map(|entry| ComplexBall::from_rational(&rational_of(entry).unwrap(), 256))
    };
    let answers = [
        "[[1, 1], [1, -1]]",
        "[[1, 0], [0, 1]]",
        "[[1, 1], [-1, 1]]",
        "[[1, 1], [1, 1]]",
        "[[1, 1], [1.0000000001, -1]]",
    ];
    check(&answers, |vectors, s| {
        let found = singular_digits(&balls("[[2, 1], [1, 2]]"), &balls(vectors), 20, s.budget)?;
        Ok(found.map_or_else(wrong_shape, |found| found.checked))
    });
}
