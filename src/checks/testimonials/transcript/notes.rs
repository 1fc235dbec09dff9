//! Plain text and Markdown, in which a name may stand before its words or be signed after them.
//!
//! Words that may be someone else's are nobody's: it is better to ask no one than the wrong person.

use std::sync::LazyLock;

use regex::Regex;

use super::names::{bare_name, is_name, label, lone_name, without_clock};
use super::{Turn, Turns};
use crate::checks::testimonials::speaker::{Operators, UNKNOWN};
use crate::formats::language::sentence_spans;
use crate::formats::text::{pattern, split_lines};

const SAID: &str = "(?:said|says|wrote|writes|added|adds|replied|told us|told me)";
const OPENING_MARKS: [char; 3] = ['"', '“', '«'];
const CLOSING_MARKS: [char; 3] = ['"', '”', '»'];

/// `"…" — Raj`, `… done. — Raj`, `"…" (Raj)` and `"…," said Raj`.
static SIGNED: LazyLock<Regex> = LazyLock::new(|| {
    pattern(&format!(
        r#"^(.*["”».!?])[*_]*(?: ?(?:[—–―~]|--?) ?([^"“”]+)|,? {SAID} ([^"“”]+))$|^(.*["”»])[*_]*(?: \(([^"“”]+)\)\.?|,? ([^"“”]+) {SAID}\.?)$"#
    ))
});
/// `Raj said, "…"` and `Raj — "…"`.
static INTRODUCED: LazyLock<Regex> =
    LazyLock::new(|| pattern(&format!(r#"^([^"“:]+?)(?: {SAID}[:,]?| ?[—–]| --?) ?(["“«].*)$"#)));
/// Where a second signed quote starts on one line.
static NEXT_QUOTE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"[.!?,]["”] ?(?:[—–―~(]|--?)[^"“”]{2,80}? (["“])"#));

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Layout {
    Prose,
    Bullet,
    Blockquote,
}

struct Line<'a> {
    number: usize,
    layout: Layout,
    is_indented: bool,
    /// Without the marks of its layout.
    text: &'a str,
    /// The next line is blank, or there is none.
    ends_paragraph: bool,
}

pub fn read(text: &str, lines: &[String], operators: Operators<'_>) -> Vec<Turn> {
    let mut notes = Notes { turns: Turns::default(), operators, block: Vec::new(), state: State::default() };
    for (index, (line, (_, typed))) in lines.iter().zip(split_lines(text)).enumerate() {
        let unquoted = line.trim_start_matches(['>', ' ']);
        let item = without_bullet(unquoted);
        let layout = match item {
            Some(_) => Layout::Bullet,
            None if line.starts_with('>') => Layout::Blockquote,
            None => Layout::Prose,
        };
        let (is_indented, ends_paragraph) =
            (typed.starts_with([' ', '\t']), lines.get(index + 1).is_none_or(String::is_empty));
        for (at, text) in parts(item.unwrap_or(unquoted)).into_iter().enumerate() {
            let layout = if at > 0 && layout == Layout::Bullet { Layout::Prose } else { layout };
            notes.read(&Line { number: index + 1, layout, is_indented, text, ends_paragraph });
        }
    }
    notes.end_block();
    notes.turns.done
}

fn without_bullet(line: &str) -> Option<&str> {
    let after_number = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let markers = if (1..=2).contains(&(line.len() - after_number.len())) {
        &[". ", ") "][..]
    } else {
        &["- ", "* ", "+ ", "• "]
    };
    markers
        .iter()
        .find_map(|marker| if marker.starts_with(['.', ')']) { after_number } else { line }.strip_prefix(marker))
}

/// A line, cut wherever another speaker starts in it.
fn parts(line: &str) -> Vec<&str> {
    let is_label = |start: &usize| {
        let opening = &line[*start..line.floor_char_boundary(start + 100)];
        opening.contains(": ")
            && label(opening).is_some_and(|(name, _)| name.starts_with(char::is_uppercase) && !name.contains('.'))
    };
    let labels = sentence_spans(line).into_iter().skip(1).map(|sentence| sentence.start).filter(is_label);
    let quotes = NEXT_QUOTE.captures_iter(line).filter_map(|found| Some(found.get(1)?.start()));
    let mut cuts: Vec<usize> = [0, line.len()].into_iter().chain(labels).chain(quotes).collect();
    cuts.sort_unstable();
    cuts.windows(2).map(|cut| line[cut[0]..cut[1]].trim_end()).collect()
}

struct Notes<'a> {
    turns: Turns,
    operators: Operators<'a>,
    /// The lines of the paragraph, item or quotation so far, which a signature may yet claim.
    block: Vec<(String, usize)>,
    state: State,
}

#[derive(Default)]
struct State {
    /// The speaker has said something in prose, so a quotation or an item that follows is not plainly theirs.
    has_spoken: bool,
    /// The block goes on from the line that named its speaker.
    is_labelled: bool,
    /// The last words were set apart, so the prose that follows is the note-taker's.
    was_set_apart: bool,
    in_blockquote: bool,
    in_sentence: bool,
}

impl Notes<'_> {
    fn read(&mut self, line: &Line<'_>) {
        let was_in_blockquote = std::mem::replace(&mut self.state.in_blockquote, line.layout == Layout::Blockquote);
        if line.text.is_empty() {
            self.state.in_sentence = false;
            return;
        }
        if self.read_name(line) {
            return;
        }
        let text = without_clock(line.text);
        let introduced = || {
            let (_, [name, said]) = INTRODUCED.captures(text)?.extract();
            Some((name.trim_matches(['*', '_', ' ']), said))
                .filter(|(name, _)| is_name(name) && name.starts_with(char::is_uppercase))
        };
        let named =
            introduced().or_else(|| self.operators.label(text)).or_else(|| label(text)).or_else(|| table_row(text));
        match named {
            Some((name, _)) => self.start(name),
            None => self.place(line, was_in_blockquote),
        }
        let said = named.map_or(text, |(_, said)| said);
        let (said, signature) = signed(said).map_or((said, None), |(said, name)| (said, Some(name)));
        // In `Al: Hear this. "…" — Raj`, only the quotation is Raj's.
        let own = said.find(OPENING_MARKS).filter(|_| signature.is_some() && named.is_some()).unwrap_or(0);
        self.add(said[..own].trim_end(), line);
        if own > 0 {
            self.end_block();
        }
        self.state.is_labelled |= named.is_some() && own == 0 && !said.is_empty();
        self.add(&said[own..], line);
        match signature {
            Some(name) => self.sign(name),
            None if self.state.is_labelled && !self.state.in_sentence && !self.is_in_quotation() => self.end_block(),
            None => {}
        }
    }

    /// Acts on a line that holds only a name, a heading or a rule.
    fn read_name(&mut self, line: &Line<'_>) -> bool {
        let text = line.text.trim_matches(['*', '_']);
        let after_dash = text.strip_prefix(['—', '–', '―', '~', '-']).map(|rest| rest.trim_start_matches(['-', ' ']));
        let heading =
            Some(text.trim_start_matches('#')).filter(|rest| rest.len() < text.len() && rest.starts_with(' '));
        let sender = text.strip_prefix("From: ").and_then(|sender| sender.split(" <").next());
        let bare = bare_name(heading.unwrap_or(text), self.operators)
            .filter(|_| heading.is_some() || !self.state.in_sentence || line.ends_paragraph);
        let is_quotation =
            self.block.first().is_some_and(|(first, _)| first.starts_with(OPENING_MARKS)) || self.state.was_set_apart;
        let follows_closely = self.block.last().is_some_and(|(_, last)| last + 1 == line.number);
        let signs = heading.is_none()
            && !self.block.is_empty()
            && (is_quotation && self.turns.speaker == UNKNOWN || follows_closely && line.ends_paragraph);
        match (after_dash.and_then(signature), lone_name(text).or(bare), sender) {
            (Some(name), ..) => self.sign(name),
            (_, Some(name), _) if signs => self.sign(name),
            (_, Some(name), _) | (.., Some(name)) => self.start(name),
            _ if heading.is_some() || !text.contains(char::is_alphanumeric) => self.start(UNKNOWN),
            _ => return false,
        }
        true
    }

    /// Decides whose a line without a name is.
    fn place(&mut self, line: &Line<'_>, was_in_blockquote: bool) {
        let opens_quotation = line.text.trim_start_matches(['*', '_']).starts_with(OPENING_MARKS)
            && !self.state.in_sentence
            && !self.is_in_quotation();
        let is_set_apart = opens_quotation
            || line.layout == Layout::Bullet && !line.is_indented
            || line.layout == Layout::Blockquote && !was_in_blockquote;
        let after_gap = self.turns.last_line.max(self.block.last().map_or(0, |(_, last)| *last)) + 1 < line.number;
        let goes_on =
            line.is_indented || line.layout == Layout::Blockquote || self.state.in_sentence || self.is_in_quotation();
        let is_comment = !is_set_apart && self.state.was_set_apart && !goes_on;
        if is_set_apart && self.state.has_spoken
            || is_comment
            || self.turns.speaker == UNKNOWN && (is_set_apart || after_gap && !goes_on)
        {
            self.start(UNKNOWN);
        } else if is_set_apart || after_gap && !goes_on {
            self.end_block();
        }
        self.state.was_set_apart |= is_set_apart;
    }

    fn add(&mut self, said: &str, line: &Line<'_>) {
        if !said.is_empty() {
            let state = &mut self.state;
            state.in_sentence =
                !said.trim_end_matches(CLOSING_MARKS).ends_with(['.', '!', '?', '…', ':', ')', '*', '_'])
                    && !said.ends_with(CLOSING_MARKS);
            state.has_spoken = (state.has_spoken || !state.was_set_apart) && !said.ends_with(':');
            state.was_set_apart |=
                state.is_labelled && (line.layout == Layout::Bullet || said.starts_with(OPENING_MARKS));
            self.block.push((said.to_owned(), line.number));
        }
    }

    fn is_in_quotation(&self) -> bool {
        self.block.first().is_some_and(|(first, _)| first.starts_with(OPENING_MARKS))
            && self
                .block
                .last()
                .is_some_and(|(last, _)| !last.trim_start_matches(OPENING_MARKS).contains(CLOSING_MARKS))
    }

    fn start(&mut self, speaker: &str) {
        self.end_block();
        self.turns.change_to(speaker);
        self.state = State { in_blockquote: self.state.in_blockquote, ..State::default() };
    }

    /// Where a name stands before the words too, the one after them is a firm or a role.
    fn sign(&mut self, name: &str) {
        if !self.state.is_labelled {
            self.turns.change_to(name);
        }
        self.start(UNKNOWN);
    }

    fn end_block(&mut self) {
        let mut block = std::mem::take(&mut self.block);
        let marks: usize = block.iter().map(|(said, _)| said.matches(['"', '“', '”', '«', '»']).count()).sum();
        let is_wrapped = marks == 2
            && block.first().is_some_and(|(said, _)| said.trim_start_matches(['*', '_']).starts_with(OPENING_MARKS))
            && block.last().is_some_and(|(said, _)| said.trim_end_matches(['*', '_', '.']).ends_with(CLOSING_MARKS));
        for (said, number) in &mut block {
            if is_wrapped {
                *said = said.trim_matches(['*', '_']).replace(['"', '“', '”', '«', '»'], "");
            }
            self.turns.say(said.trim(), *number);
        }
        self.state.is_labelled = false;
    }
}

fn signature(typed: &str) -> Option<&str> {
    let name = typed.trim_matches(['*', '_', ' ', '.', ';']);
    (is_name(name) && !name.starts_with(char::is_lowercase) && !name.contains(':')).then_some(name)
}

/// The words, and the name that is signed after them.
fn signed(text: &str) -> Option<(&str, &str)> {
    let found = SIGNED.captures(text)?;
    let mut groups = found.iter().skip(1).flatten().map(|group| group.as_str());
    Some((groups.next()?, signature(groups.next()?)?))
}

/// The longest cell, and the first other one that is a name.
fn table_row(text: &str) -> Option<(&str, &str)> {
    let cells = || text.split('|').map(str::trim);
    let said = cells().max_by_key(|cell| cell.len()).filter(|_| text.starts_with('|'))?;
    Some((cells().filter(|cell| *cell != said).find_map(signature).unwrap_or(UNKNOWN), said))
}
