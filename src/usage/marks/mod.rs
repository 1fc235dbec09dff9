//! What is the same in any language and wording, and so shows exact reuse: links, identifiers, titles and paths.
//!
//! Text is searched as it is typed, with no parser, so this is cheap enough for months of files.

mod identifiers;
mod links;
mod titles;

use std::ops::Range;

pub use self::links::leads_to_an_item;
use crate::formats::ascii::places;
use crate::formats::language::{Id, id_of};
use crate::formats::path::RepoPath;

/// The endings of the files that jobs write.
const FILE_ENDINGS: [&str; 7] = ["md", "mdx", "txt", "json", "csv", "html", "pdf"];

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mark {
    /// The same for every spelling.
    pub id: Id,
    pub kind: MarkKind,
    pub span: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MarkKind {
    /// To a page. A site's front page is no mark.
    Link,
    /// A CVE, advisory, arXiv number, DOI or ticket, also inside a link.
    Identifier,
    /// Set off as a heading, or by quotes, bold type or a link. Two writers may hit on the same one.
    Title,
    /// Of a file. Its id is that of the file's name alone, so check it with [`names_file`].
    Path,
    /// A figure with the day by which it is to be reached. It is English, so [`given`] does not look for it.
    Target,
}

/// The marks that Markdown or plain text can be the source of, in no order, and as often as they stand there.
/// The source of a path is its file.
pub fn given(text: &str) -> impl Iterator<Item = Mark> {
    links::find(text).chain(identifiers::find(text)).chain(titles::find(text))
}

/// The links, identifiers and paths of a text.
pub fn exact(text: &str) -> Vec<Mark> {
    links::find(text).chain(identifiers::find(text)).chain(paths(text)).collect()
}

/// The id of the marks that may name `file`.
pub fn path_id(file: &RepoPath) -> Id {
    name_id(file.file_name())
}

/// Whether the text of a path mark means `file`. A bare name does only if a date or number sets it apart.
pub fn names_file(typed: &str, file: &RepoPath) -> bool {
    let (typed, file) = (typed.trim_start_matches(['.', '/']), file.as_str());
    let ends_with = |whole: &str, end| whole.strip_suffix(end).is_some_and(|it| it.is_empty() || it.ends_with('/'));
    (typed.contains('/') || typed.contains(|c: char| c.is_ascii_digit()))
        && (ends_with(file, typed) || ends_with(typed, file))
}

fn name_id(name: &str) -> Id {
    id_of(("file", name))
}

fn paths(text: &str) -> impl Iterator<Item = Mark> {
    places(text.as_bytes(), |block| block.any_of(b".") & block.within(b'a'..=b'z') >> 1).filter_map(|dot| {
        let end = dot + 1 + run_from(text, dot + 1, |byte| byte.is_ascii_alphanumeric());
        FILE_ENDINGS.contains(&&text[dot + 1..end]).then_some(())?;
        let lead = text[..dot].char_indices().rev().take(300);
        let (start, _) = lead.take_while(|(_, c)| c.is_alphanumeric() || "-_./".contains(*c)).last()?;
        let name = text[start..end].rsplit('/').next()?;
        Some(Mark { id: name_id(name), kind: MarkKind::Path, span: start..end })
    })
}

/// How many bytes from `start` on are `wanted`.
fn run_from(text: &str, start: usize, wanted: impl Fn(u8) -> bool) -> usize {
    text.as_bytes()[start..].iter().take_while(|byte| wanted(**byte)).count()
}

/// How many bytes before `end` are `wanted`.
fn run_before(text: &str, end: usize, wanted: impl Fn(u8) -> bool) -> usize {
    text.as_bytes()[..end].iter().rev().take_while(|byte| wanted(**byte)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn marks(text: &str) -> Vec<Mark> {
        given(text).chain(paths(text)).collect()
    }

    fn share_a_mark(one: &str, other: &str) -> bool {
        marks(one).iter().any(|mark| marks(other).iter().any(|it| it.id == mark.id))
    }

    #[test]
    fn spellings_of_one_mark_are_equal() {
        let pairs = [
            ("[notice](https://www.example.org/n/7/?utm_source=feed#top)", "见http://Example.org/n/7。"),
            ("https://twitter.com/quay/status/1234567890?s=20", "<https://x.com/i/status/1234567890>"),
            ("https://example.org/wiki/Tide_(sea).", "[tide](https://example.org/wiki/Tide_(sea))"),
            ("https://arxiv.org/pdf/2603.01234v2", "(arXiv:2603.01234)"),
            ("https://doi.org/10.1000/Tide.77", "doi:10.1000/tide.77."),
            ("https://example.org/vuln/CVE-2026-10441", "修复了CVE-2026-10441漏洞"),
            ("GHSA-2c4x-9f7m-pq3r", "see GHSA-2c4x-9f7m-pq3r."),
            ("- PORT-4821 is open", "Closed PORT-4821."),
            ("### 2. Berth Queue Replay", "They built “berth queue replay” next."),
            ("- **Tides of the northern quays**", "[Tides of the Northern Quays](notes)"),
            ("《北方港口潮汐年度报告》", "**北方港口潮汐年度报告**"),
            ("Saved to 日报/港口-2026-04-07.md", "[brief](港口-2026-04-07.md)"),
        ];
        for (one, other) in pairs {
            assert!(share_a_mark(one, other), "{one} and {other}");
        }
        assert!(!share_a_mark("https://example.org/s?mid=1", "https://example.org/s?mid=2"));
        assert!(!share_a_mark("https://example.org/港口", "https://example.org/码头"));
    }

    #[test]
    fn what_anyone_writes_is_no_mark() {
        let texts = [
            "https://example.org/ and https://example.org",
            "SHA-256, ISO-8601, GPT-4, FY-2026 and ERC-721",
            "HTTP-200, HTTP-404, FTSE-100 and BLAKE-512",
            "It cost $2603.01234, or 10.25/month, or 4417.12345.",
            "**Why it matters:** a \"big deal\"\n## What comes next",
            "He said \"no\" to all of the northern ports and \"yes\" to one.",
        ];
        for text in texts {
            assert_eq!(marks(text), [], "{text}");
        }
    }

    #[test]
    fn a_path_names_a_file_from_any_folder() {
        let file = RepoPath::fixed("reports/ports/2026-04-07.md");
        let names = |text: &str| {
            marks(text).iter().any(|mark| mark.id == path_id(&file) && names_file(&text[mark.span.clone()], &file))
        };
        assert!(names("[it](../ports/2026-04-07.md)") && names("`2026-04-07.md`"));
        assert!(names("https://example.org/a/b/blob/main/reports/ports/2026-04-07.md#L3"));
        assert!(!names("reports/fuel/2026-04-07.md"));
        assert!(!names_file("latest.md", &RepoPath::fixed("reports/latest.md")));
    }
}
