//! The graded Betti table of a resolution.

use veracas_engine::ideal::Map;
use veracas_numeric::{Budget, Exhausted};

/// Row `r`, column `i` counts the generators of degree `i + r` of module `i`.
pub(super) fn numbers(maps: &[Map], budget: &Budget) -> Result<Vec<Vec<usize>>, Exhausted> {
    let mut rows = vec![vec![0; maps.len() + 1]];
    rows[0][0] = 1;
    for (column, map) in (1..).zip(maps) {
        for &degree in &map.degrees {
            let row = (degree as usize).saturating_sub(column);
            if rows.len() <= row {
                budget.require(256 * (row * (maps.len() + 1)) as u64)?;
                rows.resize(row + 1, vec![0; maps.len() + 1]);
            }
            rows[row][column] += 1;
        }
    }
    Ok(rows)
}

/// With a heading, the totals, and a dot for each zero.
pub(super) fn table(rows: &[Vec<usize>], totals: &[usize]) -> String {
    let margin = "total:".len().max(rows.len().to_string().len() + 1);
    let line = |label: &str, cell: &dyn Fn(usize) -> String| {
        let cells = totals.iter().enumerate().map(|(column, total)| {
            let width = column.max(*total).to_string().len();
            format!(" {:>width$}", cell(column))
        });
        format!("{label:>margin$}{}", cells.collect::<String>())
    };
    let mut lines = vec![
        line("", &|column| column.to_string()),
        line("total:", &|column| totals[column].to_string()),
    ];
    for (number, row) in rows.iter().enumerate() {
        let cell = |column: usize| {
            if row[column] == 0 {
                ".".into()
            } else {
                row[column].to_string()
            }
        };
        lines.push(line(&format!("{number}:"), &cell));
    }
    lines.join("\n")
}
