//! One line of the table: where its cells are, what they say, and how to change one in its own style.

use std::ops::Range;

use crate::formats::date::{Date, parse_leading};
use crate::formats::markdown::plain_text;
use crate::formats::name::JobName;
use crate::formats::text::{shorten, slug};
use crate::ledger::{Standing, Status};
use crate::problem::Problem;

/// The cells of `line` with their padding. Outer pipes are optional, and `\|` is text.
pub fn split(line: &str) -> Vec<Range<usize>> {
    let pipes = line.match_indices('|').map(|(at, _)| at).filter(|at| !line[..*at].ends_with('\\'));
    let mut start = 0;
    let mut cells: Vec<_> = pipes.chain([line.len()]).map(|end| std::mem::replace(&mut start, end + 1)..end).collect();
    cells.pop_if(|last| line[last.clone()].trim().is_empty());
    if cells.first().is_some_and(|first| line[first.clone()].trim().is_empty()) {
        cells.remove(0);
    }
    cells
}

pub fn is_delimiter(line: &str) -> bool {
    line.contains(['-', '—']) && line.chars().all(|c| "|-—: \t".contains(c))
}

fn is_blank(text: &str) -> bool {
    matches!(slug(text).as_str(), "" | "n-a" | "na" | "none" | "tbd" | "yyyy-mm-dd")
}

/// `text` with spaces, byte for byte, where it is struck through.
pub fn unstruck(text: &str) -> String {
    let (mut kept, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once("~~")
        && let Some((struck, after)) = after.split_once("~~")
    {
        kept += before;
        kept += &" ".repeat(struck.len() + 4);
        rest = after;
    }
    kept + rest
}

/// Whether a date is still to be decided: `TBD`, `?`, or struck through with none in its place.
pub fn is_undecided(cell: &str) -> bool {
    let left = plain_text(&unstruck(&cell.replace(['<', '>'], "")));
    let words = ["tbd", "tba", "tbc", "t-b-d", "todo", "later", "open", "never", "unknown", "undecided"];
    let slug = slug(&left);
    let says_so = |word: &str| slug.strip_prefix(word).is_some_and(|rest| rest.is_empty() || rest.starts_with('-'));
    words.into_iter().any(says_so) || slug.is_empty() && (left.contains('?') || cell.contains("~~"))
}

pub fn date(cell: &str) -> Result<Option<Date>, Problem> {
    let text = plain_text(&unstruck(cell));
    if is_blank(&text) {
        return Ok(None);
    }
    let (date, rest) = parse_leading(text.trim_start_matches(['<', '"', '\'', '~', '→', '-', '>', ' ']))?;
    match replacement_in(rest).filter(|other| *other != date) {
        Some(other) => Err(Problem::error(
            format!("there are two dates, {date} and {other}"),
            "delete the one that no longer holds, or strike it through",
        )),
        None => Ok(Some(date)),
    }
}

/// The date in a remark such as `→ DATE` or `extended to DATE`.
fn replacement_in(remark: &str) -> Option<Date> {
    let remark = remark.to_lowercase();
    let cues = ["→", "->", "=>", "extended to", "extended until", "moved to", "postponed to", "pushed to", "now"];
    cues.into_iter().find_map(|cue| Some(parse_leading(remark.split_once(cue)?.1).ok()?.0))
}

/// `None` for the template's `<skill-name>`.
pub fn name(cell: &str) -> Result<Option<JobName>, Problem> {
    let text = plain_text(cell);
    let bare = text.split(['(', '—']).next().unwrap_or_default().trim_matches(|c: char| !c.is_alphanumeric());
    if slug(cell).starts_with("skill-name") {
        return Ok(None);
    }
    let refusal = |_| {
        Problem::error(
            format!("`{}` is not a tracker's name", shorten(cell, 60)),
            "give the job's name, as `signal-verdict report` lists it",
        )
    };
    bare.parse().map(Some).map_err(refusal)
}

pub fn status(cell: &str) -> Result<Status, Problem> {
    let refusal =
        || Problem::error(format!("`{}` is not a status", shorten(cell, 60)), "write `pending`, `pass` or `demote`");
    let left = unstruck(cell);
    match status_word(cell) {
        Some((status, _)) => Ok(status),
        None if is_blank(&plain_text(&left)) && !left.contains(|c: char| !c.is_ascii() && !"—–\u{a0}".contains(c)) => {
            Ok(Status::Pending)
        }
        None => Err(refusal()),
    }
}

/// The cell's first word, if it is a status.
fn status_word(cell: &str) -> Option<(Status, Range<usize>)> {
    let cell = unstruck(cell);
    let start = cell.find(char::is_alphabetic)?;
    let end = cell[start..].find(|c: char| !c.is_alphabetic()).map_or(cell.len(), |length| start + length);
    Some((Status::from_word(&cell[start..end])?, start..end))
}

/// A count, or `cited/total`.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Count {
    pub first: Option<u32>,
    pub out_of: Option<u32>,
}

pub fn count(cell: &str) -> Result<Count, Problem> {
    if is_blank(&plain_text(&unstruck(cell))) {
        return Ok(Count::default());
    }
    let refusal =
        || Problem::error(format!("`{}` is not a number of weeks", shorten(cell, 60)), "write a whole number");
    let (first, out_of) = numbers(cell).ok_or_else(refusal)?;
    let value = |span: Range<usize>| cell[span].parse::<u32>().map_err(|_| refusal());
    Ok(Count { first: Some(value(first)?), out_of: out_of.map(value).transpose()? })
}

/// Where the digits of `3`, `**3** weeks`, `3/5` or `3 of 5` are.
fn numbers(cell: &str) -> Option<(Range<usize>, Option<Range<usize>>)> {
    let cell = unstruck(cell);
    let digits_from = |from: usize| {
        let start = from + cell[from..].find(|c: char| c.is_ascii_digit())?;
        Some(start..cell[start..].find(|c: char| !c.is_ascii_digit()).map_or(cell.len(), |length| start + length))
    };
    let first = digits_from(0).filter(|span| !cell[..span.start].contains(|c: char| c.is_alphabetic() || c == '-'))?;
    let Some(second) = digits_from(first.end) else { return Some((first, None)) };
    match cell[first.end..second.start].trim_matches([' ', '*', '`', '_']) {
        "/" | "of" => Some((first, Some(second))),
        "." | "," if cell[second.clone()].bytes().any(|digit| digit != b'0') => None,
        _ => Some((first, None)),
    }
}

pub fn with_status(cell: &str, status: Status) -> String {
    let word = status.to_string();
    match status_word(cell) {
        Some((old, _)) if old == status => cell.to_owned(),
        Some((_, span)) => {
            let old = &cell[span.clone()];
            let word = match (old.starts_with(char::is_uppercase), old.ends_with(char::is_uppercase)) {
                (true, true) => word.to_uppercase(),
                (true, false) => word[..1].to_uppercase() + &word[1..],
                _ => word,
            };
            repadded(cell, &format!("{}{word}{}", &cell[..span.start], &cell[span.end..]))
        }
        None if status == Status::Pending => cell.to_owned(),
        None => repadded(cell, &filled(cell, &word)),
    }
}

/// The cell holding `value`, or both counts if it is typed as `3/5`.
pub fn with_count(cell: &str, value: u32, standing: Standing) -> String {
    let mut text = cell.to_owned();
    match numbers(cell) {
        Some((cited, Some(total))) => {
            text.replace_range(total, &standing.total_weeks.to_string());
            text.replace_range(cited, &standing.citation_weeks.to_string());
        }
        Some((span, None)) if cell[span.clone()].parse() != Ok(value) => text.replace_range(span, &value.to_string()),
        None if value > 0 => text = filled(cell, &value.to_string()),
        _ => {}
    }
    if text == cell { text } else { repadded(cell, &text) }
}

/// What a cell with no value becomes: a dash gives way, and struck text stays.
fn filled(cell: &str, value: &str) -> String {
    if cell.contains("~~") { format!("{} {value}", cell.trim_end()) } else { value.to_owned() }
}

/// `text` with the padding of `cell`. A cell that was padded to line up keeps its width where it can.
fn repadded(cell: &str, text: &str) -> String {
    let (text, width) = (text.trim(), |text: &str| text.chars().count());
    if cell.trim().is_empty() {
        return format!(" {text:<room$} ", room = width(cell).saturating_sub(2));
    }
    let (left, right) = (&cell[..cell.len() - cell.trim_start().len()], &cell[cell.trim_end().len()..]);
    let room = width(cell).saturating_sub(width(left) + 1);
    match (width(left) > 1, width(right) > 1) {
        (_, true) => format!("{left}{text:<room$} "),
        (true, false) => format!(" {text:>room$}{right}", room = width(cell).saturating_sub(width(right) + 1)),
        (false, false) => format!("{left}{text}{right}"),
    }
}
