//! Finding storylines whose beats are counted in `MEMORY.md` or a recent log.
//!
//! "Beat" is far more often a verb, a ticker or part of "heartbeat", and a false thread sends a message.
//! So a count is believed only where the words on both sides of it leave no other reading.

mod dated;

use std::sync::LazyLock;

use regex::Regex;

use super::file::{first_link, is_reserved};
use super::log;
use super::thread::Beat;
use super::words::{Role, Terms, role_of};
use crate::fleet::latest_logs;
use crate::formats::date::{Date, parse_leading};
use crate::formats::limits::Limit;
use crate::formats::lists::{Lists, WordSet};
use crate::formats::markdown::plain_text;
use crate::formats::path::RepoPath;
use crate::formats::text::{pattern, slug, split_lines};
use crate::problem::{Problem, Problems};
use crate::repo::Snapshot;

pub const MEMORY: &str = "memory/MEMORY.md";
const NEWEST_LOGS: usize = 7;
/// Each may become a thread, which every provider is then asked about.
const MOST_NOTES: usize = 500;
const LONGEST_NAME: usize = 10;
/// Lines are searched this far for a count, and a note this far for its beats.
const LONGEST_LINE: usize = 2000;
const LONGEST_NOTE: usize = 60;

pub const WORDS: Lists = Lists::new(include_str!("words.txt"));
static LABELS: WordSet = WORDS.set("labels");
static LINKS: WordSet = WORDS.set("links");
static KINDS: WordSet = WORDS.set("kinds");
static ABBREVIATIONS: WordSet = WORDS.set("abbreviations");

#[derive(Debug)]
pub struct Note {
    pub name: String,
    pub beats: Vec<Beat>,
    /// A first beat starts no thread. It only joins one that another note starts.
    pub is_first_beat: bool,
}

pub fn find(snapshot: &Snapshot, today: Date, problems: &mut Problems) -> Vec<Note> {
    let memory = problems.tolerate(snapshot.text(&RepoPath::fixed(MEMORY), Limit::Content)).flatten();
    let mut notes = Page::new(&memory.unwrap_or_default(), today, true).notes();
    for log in latest_logs(snapshot, today, NEWEST_LOGS, problems) {
        notes.extend(Page::new(log.of_the_day(), log.date, false).notes());
    }
    notes.sort_by_key(|note| note.is_first_beat);
    if notes.len() > MOST_NOTES {
        let cause = format!("only the first {MOST_NOTES} of {} notes that count beats were read", notes.len());
        problems.push(Problem::warning(cause, "delete old notes, or track the rest with `beats add`").in_file(MEMORY));
        notes.truncate(MOST_NOTES);
    }
    notes.iter_mut().for_each(|note| note.beats.retain(|beat| beat.date <= today));
    notes
}

struct Page<'a> {
    lines: Vec<Line<'a>>,
    date: Date,
    is_memory: bool,
}

struct Line<'a> {
    /// Headings come first, then lines by their indentation.
    depth: usize,
    /// Without its heading mark or bullet.
    source: &'a str,
    parent: Option<usize>,
}

const BODY: usize = 10;

impl<'a> Page<'a> {
    fn new(text: &'a str, date: Date, is_memory: bool) -> Self {
        let (mut lines, mut open) = (Vec::<Line<'a>>::new(), Vec::<usize>::new());
        for line in prose_lines(text) {
            let (body, marks) = (line.trim_start(), line.bytes().take_while(|byte| *byte == b'#').count());
            let numbered = || body.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(['.', ')']);
            let bullet = body
                .strip_prefix(['-', '*', '+'])
                .or_else(numbered)
                .filter(|rest| rest.starts_with(char::is_whitespace));
            let (depth, source) = match line[marks..].strip_prefix(char::is_whitespace) {
                Some(title) if (1..=6).contains(&marks) => (marks, title),
                _ => (BODY + line.len() - body.len() + usize::from(bullet.is_some()), bullet.unwrap_or(body)),
            };
            open.truncate(open.partition_point(|above| lines[*above].depth < depth));
            let source = source[..source.floor_char_boundary(LONGEST_LINE)].trim();
            lines.push(Line { depth, source, parent: open.last().copied() });
            open.push(lines.len() - 1);
        }
        Self { lines, date, is_memory }
    }

    fn notes(&self) -> Vec<Note> {
        (0..self.lines.len()).filter_map(|at| self.note_at(at)).collect()
    }

    fn note_at(&self, at: usize) -> Option<Note> {
        let line = &self.lines[at];
        let lower = line.source.to_lowercase();
        if !lower.contains("beat") && !lower.contains("parallel thread") {
            return None;
        }
        // The end of a bold name sets it off from the count as well as a dash does.
        let bold = line.source.strip_prefix("**").and_then(|rest| rest.split_once("** "));
        let text = match bold.filter(|(name, rest)| !name.ends_with(':') && rest.starts_with(char::is_numeric)) {
            Some((name, rest)) => plain_text(&format!("{name} — {rest}")),
            None => plain_text(line.source),
        };
        let count = Count::find(&text, self.is_memory)?;
        let (name, owner) = match count.name(line.source) {
            Some(name) => (name, at),
            // `Beat count: 2` on a line of its own is about the heading or bullet above it.
            None if count.stands_alone() => (self.title(line.parent?)?, line.parent?),
            None => return None,
        };
        let mut beats = self.beats_under(owner);
        if beats.is_empty() {
            beats = dated::in_line(count.after, self.date);
        }
        let is_vouched = !beats.is_empty() || self.is_under_signals(at);
        let needs_proof = count.is_doubtful || owner != at || !name.contains(' ');
        if beats.is_empty() && count.is_ordinal && count.after.trim_start().starts_with([':', '—', '–', '-']) {
            beats.extend(dated::numbered(count.after, first_link(line.source), self.date, !self.is_memory));
        }
        (is_vouched || !needs_proof || count.is_first).then_some(Note { name, beats, is_first_beat: count.is_first })
    }

    fn title(&self, at: usize) -> Option<String> {
        bold_name(self.lines[at].source).or_else(|| name_from(&plain_text(self.lines[at].source)))
    }

    fn is_under_signals(&self, at: usize) -> bool {
        let above = std::iter::successors(self.lines[at].parent, |at| self.lines[*at].parent).take(8);
        let says = |word: &str| WORDS.get("headings").words().any(|known| word.starts_with(known));
        above.into_iter().any(|at| slug(self.lines[at].source).split('-').any(says))
    }

    fn beats_under(&self, owner: usize) -> Vec<Beat> {
        let below =
            self.lines[owner + 1..].iter().take(LONGEST_NOTE).take_while(|line| line.depth > self.lines[owner].depth);
        dated::of_parts(below.map(|line| (plain_text(line.source), first_link(line.source))), self.date)
    }
}

/// The lines that are not blank, code, comments or this program's own.
pub fn prose_lines(text: &str) -> impl Iterator<Item = &str> {
    let (mut in_code, mut in_comment, mut is_ours) = (false, false, false);
    split_lines(text).map(|(_, line)| line).filter(move |line| {
        let body = line.trim_start();
        // A section's heading also ends a fence that an agent left open.
        if let Some(title) = line.strip_prefix("## ").or_else(|| line.strip_prefix("### ").filter(|_| !in_code)) {
            let is_skill = line.starts_with("## ") || title.starts_with(char::is_lowercase);
            (in_code, is_ours) = (false, log::is_our_heading(title) || is_ours && !is_skill);
        }
        let is_fence = body.starts_with("```") || body.starts_with("~~~");
        let is_hidden = in_code || is_fence || in_comment || body.starts_with("<!--");
        in_code ^= is_fence;
        in_comment = (in_comment || body.starts_with("<!--")) && !line.contains("-->");
        !(is_hidden || is_ours || body.is_empty())
    })
}

/// A count of beats, and the plain text around it.
struct Count<'a> {
    before: &'a str,
    after: &'a str,
    /// Whether the line can be read in another way, so that it needs dated beats or a heading to vouch for it.
    is_doubtful: bool,
    /// It numbers one beat, as `beat 2` and `third beat` do.
    is_ordinal: bool,
    is_first: bool,
}

impl<'a> Count<'a> {
    fn find(text: &'a str, threads_too: bool) -> Option<Self> {
        static COUNT: LazyLock<Regex> = LazyLock::new(|| {
            let n = "(?:[2-9]|[1-9][0-9]|two|three|four|five|six|seven|eight|nine|ten)";
            pattern(&format!(
                r"(?xi) (?: ^ | [—–:(,|→=\[] | \ - | (?-u:\b)(?:has|had|at|now|with|hits?|reached|reaches|to|got|gets|its|their|an?|is\ on|thread|story|storyline) )\ *
                (?: {n}\ (?:(?:new|dated|distinct|separate)\ )?beats | beat[\ _-]?count\ ?[:=]?\ ?{n} | beats:\ {n} | (?<number>beat\ \#?(?:{n}|1))
                  | (?<nth>(?:1st|2nd|3rd|[4-9]th|first|second|third|fourth|fifth)\ beat) | {n}-beat\ story(?:line)? | (?<threads>{n}\ parallel\ threads) )
                (?<after> \ *(?:$|[—–:;,()|→\]/!]|\.(?:\ |$)|-\ )
                  | \ (?:so\ far|now|today|already|since|this\ (?:week|month)|in\ (?:[0-9a-z]+\ )(?:days?|weeks?)|and\ counting|on|for|about)(?-u:\b) )"
            ))
        });
        static OTHER_SENSE: LazyLock<Regex> = LazyLock::new(|| {
            pattern(
                r"(?xi-u) \b(?: heartbeats?|bpm|tempo|drums?|paragraphs?|outline|drafted|hook|formatter|structure|script|scenes?
                | stocks|[0-9]+[\ -](?:tweets?|posts?)
                | (?:tweet|x)\ thread|earnings|miss(?:es)?|eps|estimates|expectations|consensus )\b",
            )
        });
        let found = COUNT.captures(text).filter(|found| threads_too || found.name("threads").is_none())?;
        let (before, after) = (&text[..found.get(0)?.start()], &text[found.name("after")?.start()..]);
        // What the beats themselves say is free, so only the words next to the count are held against it.
        let near = after.split([':', '(', '—']).next().unwrap_or(after);
        let ordinal = found.name("number").or(found.name("nth")).map(|words| words.as_str().to_lowercase());
        // The verb goes on, as in `Falcon: beat 3 on accuracy`, and nothing calls its subject a story.
        let is_story = text[..found.name("after")?.start()].split(' ').any(|word| KINDS.contains(&slug(word)));
        let is_label = after.trim_start().starts_with([':', '—', '–']) && after.contains(char::is_alphabetic);
        let may_be_verb = found.name("number").is_some()
            && !(is_story || is_label || found[0].contains("at beat") || found[0].contains('#'));
        let has_other_sense = OTHER_SENSE.is_match(before) || OTHER_SENSE.is_match(near);
        Some(Self {
            before,
            after,
            is_doubtful: may_be_verb || has_other_sense || found.name("threads").is_some(),
            is_ordinal: ordinal.is_some(),
            is_first: ordinal
                .is_some_and(|words| words.split([' ', '#']).any(|word| ["1", "1st", "first"].contains(&word))),
        })
    }

    fn stands_alone(&self) -> bool {
        self.before.trim().is_empty() && !self.after.trim_start().starts_with(char::is_alphabetic)
    }

    fn name(&self, source: &str) -> Option<String> {
        let bold = bold_name(source).filter(|name| self.before.contains(name.as_str()));
        let named_after = [" on ", " for ", " about "].iter().find_map(|word| self.after.strip_prefix(word));
        let named_after = named_after.and_then(|rest| name_from(rest.split([':', '(', ',', ';', '—']).next()?));
        let clauses = self.before.split([':', '—', '–', '|', '(', ';']).flat_map(|part| part.split(" - "));
        // In a sentence of prose, what comes before the count is not a name.
        let named_before = clauses.take(3).filter(|_| !has_full_stop(self.before)).find_map(name_from);
        bold.or(named_before).or(named_after.filter(|name| name.contains(char::is_uppercase)))
    }
}

fn has_full_stop(text: &str) -> bool {
    let is_abbreviation = |word: &str| word.contains('.') || ABBREVIATIONS.contains(word);
    text.match_indices(". ").any(|(at, _)| !is_abbreviation(text[..at].rsplit(' ').next().unwrap_or_default()))
}

fn bold_name(source: &str) -> Option<String> {
    source.split("**").skip(1).step_by(2).take(3).find_map(|bold| name_from(&plain_text(bold)))
}

/// `text` without the words that only label it, if what is left can name a storyline.
fn name_from(text: &str) -> Option<String> {
    let is_label = |word: &&str| slug(word).split('-').all(|part| LABELS.contains(part));
    let is_filler = |word: &&str| is_label(word) || role_of(word) == Role::Ignored;
    let mut words: Vec<&str> = text.split_whitespace().collect();
    if words.len() > LONGEST_NAME || words.iter().all(is_filler) || parse_leading(text).is_ok() {
        return None;
    }
    // In `The Skerry story got its third beat`, the name ends before the word that says what it is.
    let is_kind = |word: &&str| KINDS.contains(word);
    if let Some(end) = words.iter().rposition(is_kind).filter(|end| !words[..*end].iter().all(is_filler)) {
        words.truncate(end);
    }
    let is_suffix = |word: &&str| {
        let is_link = word.starts_with(char::is_lowercase) && LINKS.contains(&slug(word));
        is_link || slug(word).is_empty() || KINDS.contains(&slug(word))
    };
    while words.pop_if(|word| is_suffix(&&**word)).is_some() {}
    let lead = words.iter().take_while(|word| ["the", "thread", "storyline"].contains(&slug(word).as_str())).count();
    let name = words[lead..].join(" ");
    let name = name.trim_matches(|c: char| "\"“”'‘’:,.—–- ".contains(c));
    (!is_reserved(name) && Terms::of(name).iter().any(|term| term.role.is_telling())).then(|| name.to_owned())
}

/// Whether the words of one name are all among the other's, as in `Skerry strike` and `Skerry Ferries strike`.
pub fn same_storyline(a: &Terms, b: &Terms) -> bool {
    let within = |a: &Terms, b: &Terms| !a.is_empty() && b.has_all(a);
    let is_specific = |name: &Terms| name.iter().count() >= 2;
    within(a, b) && (is_specific(a) || within(b, a)) || within(b, a) && is_specific(b)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<String> {
        let notes = Page::new(text, "2026-05-13".parse().unwrap(), true).notes();
        let days =
            |note: &Note| note.beats.iter().map(|beat| format!(" {}", beat.date.format("%m-%d"))).collect::<String>();
        notes.iter().map(|note| format!("{}{}", note.name, days(note))).collect()
    }

    #[test]
    fn reads_a_count_however_it_is_phrased() {
        for (note, expected) in [
            ("- **Skerry ferry strike** — 2 beats\n  - 2026-05-08: Union — walks out", "Skerry ferry strike 05-08"),
            ("- Skerry ferry strike: beat count: 3", "Skerry ferry strike"),
            ("-\u{a0}**Dock workers strike** 2 beats", "Dock workers strike"),
            ("## Content signals\n- Acme earnings fraud — 2 beats", "Acme earnings fraud"),
            ("- The Skerry ferry strike thread now has three beats.", "Skerry ferry strike"),
            ("- **Content signal:** Skerry ferry strike (2 beats so far)", "Skerry ferry strike"),
            ("- Thread \"Skerry ferry strike\" is at beat 2", "Skerry ferry strike"),
            ("- 2 beats on Skerry ferry strike: May 8 walkout, May 11 talks fail", "Skerry ferry strike 05-08 05-11"),
            ("- The Tarrow dam story is at 2 beats: Coast Wire on May 8, minister on May 11", "Tarrow dam 05-08 05-11"),
            ("- Tarrow dam — 2 beats (auditor 2026-05-08 and minister 11 May)", "Tarrow dam 05-08 05-11"),
            ("- Tarrow dam — 2 beats: audit (May 8th); arrests, fines (May 11)", "Tarrow dam 05-08 05-11"),
            ("- Tarrow dam — 2 beats\n  - Coast Wire, May 8: cracks\n  - Minister (May 11)", "Tarrow dam 05-08 05-11"),
            ("- Tarrow dam — 2 beats\n  - Last checked: May 12\n  - May 8: Auditor — finds cracks", "Tarrow dam 05-08"),
            ("- Tarrow dam — 2 beats, last checked May 11, hearing due May 20", "Tarrow dam"),
            ("- Tarrow dam thread — beat 2: minister orders an inquiry", "Tarrow dam"),
            ("- Tarrow dam thread beat 3", "Tarrow dam"),
            ("- The Skerry lawsuit story got its third beat", "Skerry lawsuit"),
            ("- The Skerry lawsuit saga quietly notched its third beat today", "Skerry lawsuit"),
            ("- Skerry ferry strike just picked up a third beat.", "Skerry ferry strike"),
            ("- Skerry ferry strike is up to 3 beats", "Skerry ferry strike"),
            ("- U.S. chip controls — 3 beats", "U.S. chip controls"),
            ("- Skerry vs. Oban trial — 2 beats", "Skerry vs. Oban trial"),
            ("1. Halden mine — 2 beats\n   1. 2026-05-08: Union — walks out", "Halden mine 05-08"),
            ("| Skerry ferry strike | 2 beats | warm |", "Skerry ferry strike"),
            ("### Skerry ferry strike\n- Beat count: 2\n- 2026-05-08: Union — walks out", "Skerry ferry strike 05-08"),
            ("## Content signals\n- agent payments — 2 parallel threads", "agent payments"),
        ] {
            assert_eq!(read(note), [expected], "{note}");
        }
    }

    #[test]
    fn other_beats_and_threads_are_not_storylines() {
        for line in [
            "- Heartbeat monitor: 3 beats",
            "- Acme Q2 beats expectations",
            "- Benchmarks: Llama 3 beats Falcon",
            "- Final score: 3 beats 2",
            "- Falcon model: beat 3 on accuracy",
            "- Acme earnings: 3 beats, 2 misses",
            "- Resting pulse: 60 beats per minute",
            "- Launch thread: 5 tweets, 3 beats",
            "- Essay structure: 3 beats, punchy ending",
            "- Video script — 4 beats",
            "- Cloud Stocks: 4 beats this week",
            "- Crawler build: 4 parallel threads",
            "- Skerry ferry strike — 1 beat",
            "- **Angle:** Two users said it. Two beats on the same day",
            "## Beat Tracker\n- Skerry ferry strike — 2 beats",
            "```\n- Skerry ferry strike — 2 beats\n```",
            "<!--\n- Skerry ferry strike — 2 beats\n-->",
        ] {
            assert_eq!(read(line), [""; 0], "{line}");
        }
    }
}
