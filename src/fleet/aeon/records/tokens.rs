//! `memory/token-usage.csv`: a row of tokens for some of the runs.

use std::collections::BTreeSet;

use crate::fleet::{TokenRow, Tokens};
use crate::formats::date::parse_leading;
use crate::formats::name::JobName;
use crate::formats::text::{counted, shorten, slug, split_lines};
use crate::problem::{Problem, Problems};

pub const FILE: &str = "memory/token-usage.csv";

/// The skills of the rows that stand as Aeon wrote them.
pub fn skills(text: &str) -> Vec<JobName> {
    let rows = split_lines(text).map(|(_, line)| line).filter(|line| line.starts_with(|c: char| c.is_ascii_digit()));
    let names: BTreeSet<&str> = rows.filter_map(|row| row.split(',').nth(1)).collect();
    names.into_iter().filter(|_| text.starts_with("date,skill,")).filter_map(|name| name.parse().ok()).collect()
}

pub fn parse(text: &str, problems: &mut Problems) -> Vec<(JobName, TokenRow)> {
    const COLUMNS: [&str; 7] =
        ["date", "skill", "model", "input-tokens", "output-tokens", "cache-read", "cache-creation"];
    let is_header = |line: &str| ["date", "skill"].iter().all(|name| slug(line).split('-').any(|word| word == *name));
    let Some((above, (start, header))) = split_lines(text).take(20).enumerate().find(|(_, (_, line))| is_header(line))
    else {
        problems.push(
            Problem::warning("no header names a `date` and a `skill` column", "restore the header row").at(FILE, 1),
        );
        return Vec::new();
    };
    let separator =
        [b'|', b'\t', b';', b','].into_iter().max_by_key(|mark| header.bytes().filter(|byte| byte == mark).count());
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(separator.unwrap_or(b','));
    let mut rows = builder.from_reader(&text.as_bytes()[start..]).into_records().flatten();
    let header = rows.next().unwrap_or_default();
    let places = COLUMNS.map(|name| header.iter().position(|title| slug(title) == name));
    if let Some((name, _)) = COLUMNS.iter().zip(places).find(|(_, place)| place.is_none()) {
        let cause = format!("the header has no `{}` column, so costs will be too low", name.replace('-', "_"));
        problems.push(Problem::warning(cause, "restore the header row").at(FILE, above + 1));
    }
    let (mut runs, width) = (Vec::new(), places.iter().flatten().max().map_or(0, |last| last + 1));
    for row in rows.filter(|row| *row != header && row.iter().any(|cell| !cell.is_empty())) {
        let cells = places.map(|place| place.and_then(|place| row.get(place)).unwrap_or_default());
        let line = above + row.position().map_or(1, |position| position.line() as usize);
        // A row that is cut short would pass for a cheap run, and one with stray separators for a wrong one.
        let fits = row.len() >= width && row.iter().skip(header.len()).all(str::is_empty);
        let misfit = || skipped(format!("it has {}, and the header has {}", counted(row.len(), "cell"), header.len()));
        let run = if fits { parse_run(cells) } else { Err(misfit()) };
        runs.extend(problems.tolerate(run.map_err(|problem| problem.at(FILE, line))));
    }
    take_cached_out_of_input(&mut runs);
    runs
}

/// Codex counts its cached tokens as input too, and older installs copy that count. A row with less input than cache
/// shows that the install no longer does.
fn take_cached_out_of_input(rows: &mut [(JobName, TokenRow)]) {
    let is_codex = |row: &TokenRow| row.model.starts_with("openai/") || row.model == "codex-default";
    let of_codex = rows.iter().map(|(_, row)| row).filter(|row| is_codex(row));
    let mended = of_codex.filter(|row| row.tokens.input < row.tokens.cache_read).map(|row| row.date).min();
    for (_, row) in rows.iter_mut().filter(|(_, row)| is_codex(row) && mended.is_none_or(|day| row.date < day)) {
        row.tokens.input -= row.tokens.cache_read;
    }
}

fn parse_run(
    [date, skill, model, input, output, cache_read, cache_creation]: [&str; 7],
) -> Result<(JobName, TokenRow), Problem> {
    let tokens = |cell: &str| {
        let whole = cell.strip_suffix(".0").or_else(|| cell.strip_suffix(".00")).unwrap_or(cell);
        let mut groups = whole.split([',', '.', ' ', '\'', '\u{a0}', '\u{202f}']);
        let first = groups.next().unwrap_or_default().to_owned();
        let digits = groups.try_fold(first, |digits, group| (group.len() == 3).then(|| digits + group));
        let count = if matches!(cell, "" | "null") { Some(0) } else { digits.and_then(|digits| digits.parse().ok()) };
        // A spreadsheet writes large numbers as `2.7E+05`.
        let scientific =
            || cell.parse::<f64>().ok().filter(|count| cell.contains(['e', 'E']) && (0.0..1e15).contains(count));
        count
            .or_else(|| scientific().map(|count| count.round() as u64))
            .ok_or_else(|| skipped(format!("`{cell}` is not a number of tokens")))
    };
    let usage = TokenRow {
        date: parse_leading(date).map_err(|error| skipped(error.to_string()))?.0,
        model: shorten(&model.to_lowercase(), 120),
        tokens: Tokens {
            input: tokens(input)?,
            output: tokens(output)?,
            cache_read: tokens(cache_read)?,
            cache_write: tokens(cache_creation)?,
        },
    };
    Ok((skill.parse().map_err(|error| skipped(format!("{error}")))?, usage))
}

fn skipped(cause: String) -> Problem {
    Problem::error(format!("row skipped: {cause}"), "correct or delete the row")
}
