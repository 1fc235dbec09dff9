//! What we tell a person, apart from its form: one document, with a renderer for the terminal, Markdown and HTML.
//!
//! Any text may hold other people's words. Each renderer takes it through [`one_line`], which clears secrets, and
//! then escapes it, so no caller has to.

pub mod html;
mod markdown;
mod terminal;

use std::fmt::Display;

use crate::formats::text::{counted, one_line, shorten};

const LONGEST_CODE: usize = 240;
const MOST_NAMES: usize = 8;

#[derive(Debug, Clone, Default)]
pub struct Document(pub Vec<Block>);

#[derive(Debug, Clone)]
pub enum Block {
    /// What the document is. A terminal has the command line for that.
    Title(String),
    /// The answer, in a sentence or two.
    Headline(String),
    Heading(String),
    Paragraph(Phrase),
    /// Each of its lines stays a line.
    List(Vec<Vec<Phrase>>),
    Steps(Vec<Step>),
    Table(Table),
    /// A label and its value on each line.
    Facts(Vec<(&'static str, Phrase)>),
}

/// One thing to do.
#[derive(Debug, Clone)]
pub struct Step {
    pub title: Phrase,
    pub effect: Option<String>,
    pub tone: Tone,
    pub lines: Vec<Phrase>,
    pub diff: Option<String>,
}

#[derive(Debug, Clone, Default)]
pub struct Table {
    /// Our own words, shown as they are.
    pub titles: Vec<String>,
    /// The columns that hold figures.
    pub figures: Vec<usize>,
    pub rows: Vec<Vec<Phrase>>,
}

/// Words within one line.
#[derive(Debug, Clone, Default)]
pub struct Phrase(Vec<Piece>);

#[derive(Debug, Clone)]
enum Piece {
    /// Backticks in it mark code.
    Text(String),
    Code(String),
    /// Somebody's own words.
    Quote(String),
    /// One to copy, which no renderer breaks.
    Command(String),
    Strong(Phrase),
    Toned(Tone, Phrase),
    Link(Phrase, String),
    /// A link whose address a terminal shows too.
    Page(Phrase, String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Tone {
    Good,
    Wary,
    Bad,
    Soft,
}

/// Joins phrases and text.
macro_rules! phrase {
    ($($part:expr),+ $(,)?) => {
        [$($crate::document::Phrase::from($part)),+].into_iter().collect::<$crate::document::Phrase>()
    };
}
pub(crate) use phrase;

impl Document {
    /// What is empty is left out.
    pub fn push(&mut self, block: Block) {
        self.0.extend(Some(block).filter(|block| !block.is_empty()));
    }

    pub fn say(&mut self, phrase: impl Into<Phrase>) {
        self.push(Block::Paragraph(phrase.into()));
    }

    /// Nothing, if the body is empty.
    pub fn section(&mut self, heading: impl Display, body: impl IntoIterator<Item = Block>) {
        let mut body = body.into_iter().filter(|block| !block.is_empty()).peekable();
        self.0.extend(body.peek().map(|_| Block::Heading(heading.to_string())));
        self.0.extend(body);
    }

    pub fn then(mut self, next: Self) -> Self {
        self.0.extend(next.0);
        self
    }
}

impl Block {
    pub fn list(items: impl IntoIterator<Item = Phrase>) -> Self {
        Self::List(items.into_iter().map(|item| vec![item]).collect())
    }

    pub fn table(titles: &[&str], figures: &[usize], rows: impl IntoIterator<Item = Vec<Phrase>>) -> Self {
        let titles = titles.iter().map(|title| (*title).to_owned()).collect();
        Self::Table(Table { titles, figures: figures.to_vec(), rows: rows.into_iter().collect() })
    }

    fn is_empty(&self) -> bool {
        match self {
            Self::Title(text) | Self::Headline(text) | Self::Heading(text) => text.is_empty(),
            Self::Paragraph(phrase) => phrase.is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Steps(steps) => steps.is_empty(),
            Self::Table(table) => table.rows.is_empty(),
            Self::Facts(facts) => facts.is_empty(),
        }
    }
}

impl Phrase {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Those that are not empty, with `gap` between them.
    pub fn joined(phrases: impl IntoIterator<Item = impl Into<Self>>, gap: &str) -> Self {
        let phrases = phrases.into_iter().map(Into::into).filter(|phrase: &Self| !phrase.is_empty());
        phrases.reduce(|all, next| phrase![all, gap, next]).unwrap_or_default()
    }

    pub fn strong(self) -> Self {
        Self(vec![Piece::Strong(self)])
    }

    pub fn toned(self, tone: Tone) -> Self {
        Self(vec![Piece::Toned(tone, self)])
    }

    /// A link, if there is an address and it is that of a web page or of a place in this one.
    pub fn linked(self, address: Option<String>) -> Self {
        match address.filter(|it| ["https://", "http://", "#"].iter().any(|start| it.starts_with(start))) {
            Some(address) => Self(vec![Piece::Link(self, address)]),
            None => self,
        }
    }

    pub fn at_page(self, address: Option<String>) -> Self {
        let mut linked = self.linked(address);
        if let [Piece::Link(label, address)] = linked.0.as_mut_slice() {
            return Self(vec![Piece::Page(std::mem::take(label), std::mem::take(address))]);
        }
        linked
    }
}

impl From<&str> for Phrase {
    fn from(text: &str) -> Self {
        Self((!text.is_empty()).then(|| Piece::Text(text.to_owned())).into_iter().collect())
    }
}

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

impl<T: Into<Self>> From<Option<T>> for Phrase {
    fn from(part: Option<T>) -> Self {
        part.map(Into::into).unwrap_or_default()
    }
}

impl FromIterator<Self> for Phrase {
    fn from_iter<I: IntoIterator<Item = Self>>(phrases: I) -> Self {
        Self(phrases.into_iter().flat_map(|phrase| phrase.0).collect())
    }
}

pub fn text(words: impl Display) -> Phrase {
    words.to_string().into()
}

pub fn code(words: impl Display) -> Phrase {
    Phrase(vec![Piece::Code(shorten(&words.to_string(), LONGEST_CODE))])
}

pub fn quote(words: &str, limit: usize) -> Phrase {
    Phrase(vec![Piece::Quote(shorten(words, limit))])
}

pub fn command(line: &str) -> Phrase {
    Phrase(vec![Piece::Command(one_line(line))])
}

/// The first few as code, and a count of the rest.
pub fn codes<T: Display>(names: impl IntoIterator<Item = T>) -> Phrase {
    some_of(names.into_iter().map(code).collect())
}

pub fn some_of(mut items: Vec<Phrase>) -> Phrase {
    let rest = items.split_off(items.len().min(MOST_NAMES)).len();
    phrase![Phrase::joined(items, ", "), (rest > 0).then(|| format!(" and {}", counted(rest, "other")))]
}

/// `text` through `write`, with the spaces at its ends that join it to its neighbours.
fn between_spaces(text: &str, write: impl Fn(&str) -> String) -> String {
    let space = |is_there: bool| if is_there { " " } else { "" };
    let words = write(text);
    [space(text.starts_with(' ')), &words, space(text.ends_with(' ') && !words.is_empty())].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn other_peoples_words_stay_text_in_every_form() {
        let said = "<b>@ada</b> closes #1 | \u{1b}[31m[x](y)";
        let mut document = Document::default();
        document.say(phrase![
            "It said ",
            said,
            " and ",
            quote(said, 80),
            text("here").linked(Some("javascript:x".into()))
        ]);
        let (terminal, markdown, html) = (document.terminal(), document.markdown(), document.html().into_string());
        assert!(!terminal.contains('\u{1b}') && terminal.starts_with("It said <b>@ada</b> closes"), "{terminal}");
        assert!(markdown.starts_with("It said `<b>@ada</b>` closes `#1` `¦` `[31m[x](y)` and `<b>"), "{markdown}");
        assert!(!html.contains("<b>") && !html.contains("javascript"), "{html}");
    }
}
