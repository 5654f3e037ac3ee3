use veracas_parser::parse;

use super::*;
use crate::BreakKind;
use crate::chart::{Mark, Panel};
use crate::drawing::Point;
use crate::sample::contour::{Contour, Grid};
use crate::sample::nodes;

fn figure(range: [f64; 2], budget: &Budget) -> Figure<'_> {
    Figure {
        title: None,
        legend: Vec::new(),
        vars: ["x".into(), "y".into()],
        range,
        y_range: None,
        in_radians: [false; 2],
        is_log: [false; 2],
        field: Field::Real,
        budget,
    }
}

fn drawn(expr: &str, range: [f64; 2]) -> (Panel, Series, Evidence) {
    let (budget, mut evidence) = (Budget::unhurried(), Evidence::default());
    let exprs = [parse(expr).unwrap()];
    let (panel, mut series) =
        curves::panel(&exprs, 0, &figure(range, &budget), &mut evidence).unwrap();
    (panel, series.remove(0), evidence)
}

fn lines(panel: &Panel) -> Vec<&[Point]> {
    let marks = panel.marks.iter();
    marks
        .filter_map(|(_, mark)| match mark {
            Mark::Line(line) => Some(&line[..]),
            _ => None,
        })
        .collect()
}

/// From -2 to 3. No line may cross a break.
fn check_breaks(expr: &str, expected: &str, pieces: usize) {
    let (panel, series, _) = drawn(expr, [-2.0, 3.0]);
    let breaks = series
        .breaks
        .iter()
        .map(|at| format!("{:?} {}", at.kind, at.place));
    assert_eq!(breaks.collect::<Vec<_>>().join(", "), expected, "{expr}");
    assert_eq!(lines(&panel).len(), pieces, "{expr}");
    assert!(!series.is_crowded, "{expr}");
    for at in series.breaks.iter().map(|at| at.place.float()) {
        let crosses = |line: &&[Point]| line[0][0] < at && at < line[line.len() - 1][0];
        assert!(!lines(&panel).iter().any(crosses), "{expr}");
    }
}

#[test]
fn poles_are_left_open() {
    check_breaks("tan(x)", "Pole -pi/2, Pole pi/2", 3);
    check_breaks("1/(3x - 1)^2", "Pole 1/3", 2);
    check_breaks("1/(x^2 - 2)", "Pole -1.41421, Pole 1.41421", 3);
    check_breaks("x + 1e-7/(x - 0.7)", "Pole 7/10", 2);
    check_breaks("log(abs(x))", "Pole 0", 2);
    check_breaks("exp(1/x)", "Pole 0", 2);
    check_breaks("sum(1/(x - k), k, 1, 2)", "Pole 1, Pole 2", 3);
}

#[test]
fn jumps_holes_and_gaps_are_left_open() {
    check_breaks("floor(x/2 + 1/4)", "Jump -1/2, Jump 3/2", 3);
    check_breaks("sign(x - 1/2)", "Jump 1/2", 2);
    check_breaks("10x + heaviside(x - 1)", "Jump 1", 2);
    check_breaks("atan(1/x)", "Jump 0", 2);
    check_breaks("(x^2 - 1)/(x - 1)", "Hole 1", 2);
    check_breaks("sqrt(x^2 - 1)", "End -1, End 1", 2);
    check_breaks("sqrt(1e-8 - (x - 1)^2)", "End 0.9999, End 1.0001", 1);
}

#[test]
fn what_is_only_steep_is_not_broken() {
    for expr in [
        "cbrt(x)",
        "abs(x)",
        "tanh(10^15*x)",
        "1/(x^2 + 1e-40)",
        "exp(9x)",
        "piecewise((x, x < 1), (x^2, true))",
    ] {
        check_breaks(expr, "", 1);
    }
}

#[test]
fn a_dot_marks_the_side_that_has_the_value() {
    let (panel, ..) = drawn("floor(x)", [0.5, 1.5]);
    let expected = [
        Mark::Ring([1.0, 0.0]),
        Mark::Ring([1.0, 1.0]),
        Mark::Dot([1.0, 1.0]),
    ];
    assert_eq!(panel.marks[2..], expected.map(|mark| (0, mark)));
}

#[test]
fn the_view_holds_a_spike_but_not_a_pole() {
    let top = |expr: &str| drawn(expr, [0.0, 10.0]).0.axes[1].range[1];
    assert!((1.0..1.1).contains(&top("exp(-10^10*(x - 3.17)^2)")));
    assert!((3.0..15.0).contains(&top("tan(x)")));
    assert!(top("exp(exp(x))") < crate::sample::HUGE);
}

#[test]
fn cancellation_leaves_no_noise() {
    // The second is tried in floats first, since it has a sum.
    for expr in [
        "x^3 - 3x^2 + 3x - 1",
        "sum(binomial(3, k)*x^k*(-1)^(3 - k), k, 0, 3)",
    ] {
        let (panel, _, evidence) = drawn(expr, [1.0 - 1e-6, 1.0 + 1e-6]);
        assert!(!evidence.has_floats);
        let [line] = lines(&panel)[..] else {
            panic!("{expr}")
        };
        assert!(
            line.iter()
                .all(|[x, y]| (y - (x - 1.0).powi(3)).abs() < 1e-26),
            "{expr}"
        );
    }
}

#[test]
fn too_much_detail_is_told() {
    let (_, series, _) = drawn("sin(1/x)", [-1.0, 1.0]);
    assert!(series.is_crowded);
    assert!(series.breaks.iter().all(|at| at.kind == BreakKind::Erratic));
}

fn contour(expr: &str, zeros_only: bool) -> Contour {
    let (budget, vars) = (Budget::unhurried(), ["x".into(), "y".into()]);
    let function = Sampler::new(&parse(expr).unwrap(), &vars, Field::Real, true, &budget).unwrap();
    let grid = Grid::of(&function, [0, 1].map(|_| nodes([-2.03, 2.0], 60, false))).unwrap();
    Contour::of(&function, &grid, zeros_only).unwrap()
}

#[test]
fn an_implicit_curve_follows_zeros_and_not_poles() {
    let circle = contour("x^2 + y^2 - 1", true).lines;
    assert_eq!(circle.len(), 1);
    assert_eq!(circle[0].first(), circle[0].last());
    assert!(
        circle[0]
            .iter()
            .all(|[x, y]| (x.hypot(*y) - 1.0).abs() < 1e-4)
    );
    let hyperbola = contour("y - 1/x", true).lines;
    assert_eq!(hyperbola.len(), 2);
    assert!(
        hyperbola
            .iter()
            .flatten()
            .all(|[x, y]| (x * y - 1.0).abs() < 1e-3)
    );
}

#[test]
fn a_region_has_its_area() {
    let area = |polygon: &Vec<Point>| {
        let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
        edges
            .map(|(a, b)| (a[0] * b[1] - a[1] * b[0]) / 2.0)
            .sum::<f64>()
    };
    let ring: f64 = contour("1 < x^2 + y^2 < 2", false)
        .inside
        .iter()
        .map(area)
        .sum();
    assert!((ring - std::f64::consts::PI).abs() < 0.01, "{ring}");
}

#[test]
fn a_surface_is_cut_off_at_a_pole_but_not_at_a_peak() {
    let budget = Budget::unhurried();
    let top = |expr: &str| {
        surfaces(&[parse(expr).unwrap()], &figure([-2.0, 2.0], &budget))
            .unwrap()
            .view[2][1]
    };
    assert!((100.0..110.0).contains(&top("1/(x^2 + y^2 + 0.01)")));
    assert!(top("1/(x^2 + y^2)") < 20.0);
}

#[test]
fn the_png_has_the_curve_where_it_belongs() {
    let budget = Budget::unhurried();
    let drawing = curves(&[parse("x").unwrap()], &figure([1.0, 2.0], &budget))
        .unwrap()
        .drawing;
    let bytes = std::io::Cursor::new(drawing.png(&budget).unwrap());
    let mut reader = png::Decoder::new(bytes).read_info().unwrap();
    let mut rgba = vec![0; reader.output_buffer_size().unwrap()];
    let info = reader.next_frame(&mut rgba).unwrap();
    assert_eq!([info.width, info.height], drawing.pixels());
    let is_blue = |(_, pixel): &(u32, &[u8])| *pixel == [0x00, 0x72, 0xb2, 255];
    let blue: Vec<[u32; 2]> = (0..)
        .zip(rgba.chunks(4))
        .filter(is_blue)
        .map(|(at, _)| [at % info.width, at / info.width])
        .collect();
    let (top, bottom) = (blue[0], blue[blue.len() - 1]);
    assert!(
        top[0] > info.width * 9 / 10 && top[1] < info.height / 5,
        "{top:?}"
    );
    assert!(
        bottom[0] < info.width / 10 && bottom[1] > info.height * 4 / 5,
        "{bottom:?}"
    );
}
