//! An explanation as a person reads it.

use std::ops::Range;

use anstyle::Style;
use unicode_width::UnicodeWidthStr;

use super::{Considered, Explanation};
use crate::fleet::Audience;
use crate::formats::text::{counted, list, one_line};
use crate::process::console::{BOLD, DIM, GOOD, WARY, paint};
use crate::usage::citations::{Kind, Sighting};

const WIDTH: usize = 96;

impl Explanation {
    pub fn to_terminal(&self) -> String {
        let (cited, rest): (Vec<_>, Vec<_>) = self.articles.iter().partition(|article| article.cited);
        let (mut missed, silent): (Vec<_>, Vec<_>) = rest.into_iter().partition(|it| !it.evidence.is_empty());
        missed.sort_by(|a, b| b.evidence[0].strength.total_cmp(&a.evidence[0].strength));
        let strongest = |articles: &[&Considered], style| {
            articles.iter().map(|article| passage(&article.evidence[0], style)).collect::<Vec<_>>().join("\n")
        };
        let path = |article: &&Considered| {
            let note = if article.unreadable { paint(WARY, " (could not be read)") } else { String::new() };
            format!("  {}{note}\n", one_line(article.path.as_str()))
        };
        let quoted = self.unmatched_keywords.iter().map(|keyword| format!("  “{}”\n", one_line(keyword)));
        let sections = [
            ("Cited", strongest(&cited, GOOD)),
            ("Nearest misses", strongest(&missed, WARY)),
            ("No keyword and no traced fact", silent.iter().map(path).collect()),
            ("Keywords that never match", quoted.filter(|_| !self.articles.is_empty()).collect()),
        ];
        let shown = sections.iter().filter(|(_, body)| !body.is_empty());
        let body: String = shown.map(|(title, body)| format!("\n{}\n{body}", paint(BOLD, title))).collect();
        format!("{}\n{body}{}", self.headline(cited.len()), self.footnote())
    }

    fn headline(&self, cited: usize) -> String {
        let (name, to) = (paint(BOLD, &self.tracker), self.to);
        let period = self.from.map_or_else(|| format!("up to {to}"), |from| format!("from {from} to {to}"));
        match self.articles.len() {
            0 => format!("{name}: no outward article appeared {period}."),
            all => format!("{name}: cited in {cited} of {} {period}.", counted(all, "outward article")),
        }
    }

    fn footnote(&self) -> String {
        let reasons = [
            (Audience::TrackerReport, "tracker report", ""),
            (Audience::Ops, "ops article", ""),
            (Audience::Draft, "draft", ""),
            (Audience::Excluded, "article", " that the settings leave out"),
        ];
        let count = |(reason, noun, rest)| {
            let count = self.left_out.iter().filter(|article| article.reason == reason).count();
            (count > 0).then(|| counted(count, noun) + rest)
        };
        let parts: Vec<String> = reasons.into_iter().filter_map(count).collect();
        if parts.is_empty() { String::new() } else { paint(DIM, format!("\nNot outward: {}.", list(&parts))) }
    }
}

fn passage(evidence: &Sighting, style: Style) -> String {
    let (article, line, strength) = (&evidence.article, evidence.line, evidence.strength);
    let kind = match evidence.kind {
        Kind::Keyword => "keyword",
        Kind::Trace => "trace",
        Kind::Hand => "by hand",
    };
    let place = paint(style, format!("{}:{line}", one_line(article.as_str())));
    let mut text = format!("  {place}  {}\n", paint(DIM, format!("{kind}, strength {strength:.2}")));
    text += &wrapped("    │ ", &evidence.excerpt, &evidence.highlight, style);
    text += &wrapped("    ", &evidence.why, &(0..0), style);
    if let Some(origin) = &evidence.origin {
        let version = origin.commit.as_ref().map(|commit| format!(" at {commit:.7}")).unwrap_or_default();
        text += &format!(
            "    {}\n",
            paint(DIM, format!("from {}:{}{version}", one_line(origin.path.as_str()), origin.line))
        );
        text += &wrapped("    │ ", &origin.excerpt, &(0..0), style);
    }
    text
}

/// `text` in lines behind `margin`, with carets under `marked`, since those also show where colour does not.
fn wrapped(margin: &str, text: &str, marked: &Range<usize>, style: Style) -> String {
    let mut shown = String::new();
    for line in line_spans(text) {
        shown += &format!("{margin}{}\n", text[line.clone()].trim_end());
        let (start, end) = (marked.start.max(line.start), marked.end.min(line.end));
        if start < end {
            let carets = paint(style, "^".repeat(text[start..end].trim_end().width()));
            shown += &format!("{margin}{}{carets}\n", " ".repeat(text[line.start..start].width()));
        }
    }
    shown
}

fn line_spans(text: &str) -> Vec<Range<usize>> {
    let mut lines: Vec<Range<usize>> = Vec::new();
    let mut at = 0;
    for word in text.split_inclusive(' ') {
        let end = at + word.len();
        match lines.last_mut() {
            Some(line) if text[line.start..end].trim_end().width() <= WIDTH => line.end = end,
            _ => lines.push(at..end),
        }
        at = end;
    }
    lines
}
