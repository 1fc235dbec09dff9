//! What formatters, editors and people do to a Markdown file without changing what it says.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::Repo;

/// The words of every comment that an edit adds.
pub const COMMENT: &str = "looks right to me";

#[derive(Debug, Clone, Copy)]
pub enum Edit {
    BlankLineAfterHeadings,
    UnderlinedHeadings,
    BlankLineBeforeBullets,
    ListMarker(char),
    FourSpaceLists,
    WrapBullets(usize),
    AlignTables,
    SqueezeTables,
    EscapePunctuation,
    UnderscoreBold,
    TrailingSpaces,
    NoFinalNewline,
    Crlf,
    ByteOrderMark,
    /// At one of the file's bullets.
    Comment(Comment, Index),
}

#[derive(Debug, Clone, Copy)]
pub enum Comment {
    OnTheLine,
    HiddenOnTheLine,
    NestedBullet,
    BulletBefore,
    ParagraphAtTheEnd,
}

/// A few edits, in an order in which each leaves the next one a file that it can read.
pub fn edits() -> impl Strategy<Value = Vec<Edit>> {
    use self::Comment::*;
    use self::Edit::*;
    let kinds = select(vec![OnTheLine, HiddenOnTheLine, NestedBullet, BulletBefore, ParagraphAtTheEnd]);
    let comments = prop::collection::vec((kinds, any::<Index>()).prop_map(|(kind, at)| Edit::Comment(kind, at)), 0..4);
    let formatting = (select(vec!['*', '+']), 30..80_usize).prop_flat_map(|(marker, width)| {
        let all = vec![
            EscapePunctuation,
            UnderscoreBold,
            AlignTables,
            SqueezeTables,
            WrapBullets(width),
            BlankLineBeforeBullets,
            FourSpaceLists,
            ListMarker(marker),
            BlankLineAfterHeadings,
            UnderlinedHeadings,
            TrailingSpaces,
            NoFinalNewline,
            Crlf,
            ByteOrderMark,
        ];
        prop::sample::subsequence(all, 1..8)
    });
    (comments, formatting).prop_map(|(comments, formatting)| [comments, formatting].concat())
}

/// Edits the file, and returns how many comments it then holds.
pub fn apply(repo: &Repo, path: &str, edits: &[Edit]) -> usize {
    repo.write(path, edits.iter().fold(repo.read(path), |text, edit| edit.apply(&text)));
    comments_in(repo, path)
}

pub fn comments_in(repo: &Repo, path: &str) -> usize {
    repo.read(path).split_whitespace().collect::<Vec<_>>().join(" ").matches(COMMENT).count()
}

impl Edit {
    pub fn apply(self, text: &str) -> String {
        match self {
            Self::BlankLineAfterHeadings => each_line(text, |line| line.starts_with('#').then(|| format!("{line}\n"))),
            Self::UnderlinedHeadings => each_line(text, |line| Some(format!("\n{}\n-----", line.strip_prefix("## ")?))),
            Self::BlankLineBeforeBullets => each_line(text, |line| bullet(line).map(|_| format!("\n{line}"))),
            Self::ListMarker(marker) => {
                each_line(text, |line| bullet(line).map(|(indent, words)| format!("{indent}{marker} {words}")))
            }
            Self::FourSpaceLists => each_line(text, |line| {
                let (words, indent) = (line.trim_start(), &line[..line.len() - line.trim_start().len()]);
                Some(format!(
                    "{indent}{indent}{}",
                    words.strip_prefix("- ").map_or(words.into(), |w| format!("-   {w}"))
                ))
            }),
            Self::WrapBullets(width) => each_line(text, |line| wrapped(line, width)),
            Self::AlignTables => each_line(text, |line| row(line, |cell| format!(" {cell:<24} "))),
            Self::SqueezeTables => each_line(text, |line| row(line, str::to_owned)),
            Self::EscapePunctuation => each_line(text, |line| bullet(line).map(|_| escaped(line))),
            Self::UnderscoreBold => each_line(text, |line| bullet(line).map(|_| line.replace("**", "__"))),
            Self::TrailingSpaces => each_line(text, |line| Some(format!("{line} "))),
            Self::NoFinalNewline => text.trim_end().to_owned(),
            Self::Crlf => text.replace("\r\n", "\n").replace('\n', "\r\n"),
            Self::ByteOrderMark => format!("\u{feff}{}", text.trim_start_matches('\u{feff}')),
            Self::Comment(kind, place) => commented(text, kind, place),
        }
    }
}

/// Replaces each line outside code fences for which `edit` gives another.
fn each_line(text: &str, mut edit: impl FnMut(&str) -> Option<String>) -> String {
    let mut in_fence = false;
    let edited = text.lines().map(|line| {
        let is_fence = line.trim_start().starts_with("```");
        in_fence ^= is_fence;
        (!in_fence && !is_fence).then(|| edit(line)).flatten().unwrap_or_else(|| line.to_owned()) + "\n"
    });
    edited.collect()
}

/// The indentation, and what follows the marker.
fn bullet(line: &str) -> Option<(&str, &str)> {
    let words = line.trim_start().strip_prefix("- ")?;
    Some((&line[..line.len() - words.len() - 2], words))
}

fn wrapped(line: &str, width: usize) -> Option<String> {
    let (indent, words) = bullet(line)?;
    let (mut text, mut length) = (format!("{indent}-"), 0);
    for word in words.split(' ') {
        // Like a formatter, it breaks no code span, and starts no line with what could open a block.
        let may_break = text.matches('`').count() % 2 == 0 && word.starts_with(char::is_alphabetic);
        if length > width && may_break {
            (text, length) = (format!("{text}\n{indent} "), 0);
        }
        (text, length) = (format!("{text} {word}"), length + word.len() + 1);
    }
    Some(text)
}

fn row(line: &str, pad: impl Fn(&str) -> String) -> Option<String> {
    let inner = line.strip_prefix('|')?.strip_suffix('|')?.replace("\\|", "\0");
    let cells: Vec<String> = inner.split('|').map(|cell| pad(cell.trim())).collect();
    Some(format!("|{}|", cells.join("|")).replace('\0', "\\|"))
}

/// Backslashes before brackets and underscores, on lines where none of them can be markup.
fn escaped(line: &str) -> String {
    let has_markup = line.contains(['`', '\\', '<']) || line.contains("](") || line.contains(" _");
    if has_markup { line.to_owned() } else { line.replace('[', "\\[").replace('_', "\\_") }
}

fn commented(text: &str, kind: Comment, place: Index) -> String {
    let mut bullets = 0;
    each_line(text, |line| {
        bullets += usize::from(bullet(line).is_some());
        None
    });
    if bullets == 0 || matches!(kind, Comment::ParagraphAtTheEnd) {
        return format!("{text}\nIt {COMMENT}.\n");
    }
    let mut chosen = (0..bullets).map(|number| number == place.index(bullets));
    each_line(text, |line| {
        let (indent, _) = bullet(line).filter(|_| chosen.next() == Some(true))?;
        Some(match kind {
            Comment::HiddenOnTheLine => format!("{line} <!-- {COMMENT} -->"),
            Comment::NestedBullet => format!("{line}\n{indent}  - {COMMENT}"),
            Comment::BulletBefore => format!("{indent}- **Note:** {COMMENT}\n{line}"),
            Comment::OnTheLine | Comment::ParagraphAtTheEnd => format!("{line} — {COMMENT}"),
        })
    })
}
