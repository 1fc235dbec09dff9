//! Writing a table.

use std::borrow::Borrow;

/// `figures` are the columns that line up on the right. The cells are Markdown already.
pub fn table<Cell: Borrow<str>, Row: AsRef<[Cell]>>(
    titles: &[&str],
    figures: &[usize],
    rows: impl IntoIterator<Item = Row>,
) -> String {
    let line = |row: Row| format!("| {} |\n", row.as_ref().join(" | "));
    table_head(titles, figures) + &rows.into_iter().map(line).collect::<String>()
}

/// A label and its value on each line, with no titles and no final line ending.
pub fn labelled_table<'a>(rows: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let lines = rows.into_iter().map(|(label, value)| format!("\n| {label} | {value} |"));
    format!("| | |\n|---|---|{}", lines.collect::<String>())
}

/// The first two lines of a [`table`].
pub fn table_head(titles: &[&str], figures: &[usize]) -> String {
    let rule: String =
        (0..titles.len()).map(|column| if figures.contains(&column) { "--:|" } else { "---|" }).collect();
    format!("| {} |\n|{rule}\n", titles.join(" | "))
}
