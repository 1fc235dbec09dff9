//! Word lists, kept as data in a `.txt` file beside the code that reads them.
//!
//! ```text
//! # A comment is a line of its own. A name in brackets starts a list.
//! [praise]
//! good great lovely
//! five_stars
//! ```
//!
//! Spaces part the words, and `_` joins the words of a phrase. Where a line means something as a whole, such as a
//! pattern or a group of synonyms, read the list by [`List::lines`].
//!
//! ```ignore
//! const LISTS: Lists = Lists::new(include_str!("cues.txt"));
//! static PRAISE: WordSet = LISTS.set("praise");
//!
//! assert!(PRAISE.contains("great") && PRAISE.contains("five stars"));
//! assert_eq!(LISTS.get("praise").words().last(), Some("five_stars"));
//! let names: Vec<&str> = LISTS.iter().map(|(name, _)| name).collect();
//! ```
//!
//! Nothing is read until it is asked for.

use std::sync::OnceLock;

use rustc_hash::FxHashSet;

/// A file of named lists.
#[derive(Debug, Clone, Copy)]
pub struct Lists(&'static str);

impl Lists {
    pub const fn new(file: &'static str) -> Self {
        Self(file)
    }

    /// Each list with its name, in the order of the file.
    pub fn iter(self) -> impl Iterator<Item = (&'static str, List)> {
        let mut end = 0;
        self.0.split_inclusive('\n').filter_map(move |line| {
            end += line.len();
            Some((heading(line)?, List(&self.0[end..])))
        })
    }

    /// The files are built in, so a name that is missing is a mistake in the program.
    pub fn get(self, name: &str) -> List {
        let found = self.iter().find(|(own, _)| *own == name);
        found.unwrap_or_else(|| unreachable!("no built-in word list is called {name}")).1
    }

    /// One list, for a `static` to look words up in.
    pub const fn set(self, name: &'static str) -> WordSet {
        WordSet { lists: self, name, index: OnceLock::new() }
    }
}

fn heading(line: &str) -> Option<&str> {
    let name = line.strip_prefix('[')?.trim_end().strip_suffix(']')?;
    name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_ ".contains(&byte)).then_some(name)
}

/// One list. It holds the rest of the file, and stops reading at the next name.
#[derive(Debug, Clone, Copy)]
pub struct List(&'static str);

impl List {
    /// Without comments and blank lines.
    pub fn lines(self) -> impl Iterator<Item = &'static str> {
        let lines = self.0.lines().take_while(|line| heading(line).is_none());
        lines.map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'))
    }

    /// As they are written, so a phrase keeps its `_`.
    pub fn words(self) -> impl Iterator<Item = &'static str> {
        self.lines().flat_map(str::split_ascii_whitespace)
    }
}

/// The words of one list, indexed on first use.
#[derive(Debug)]
pub struct WordSet {
    lists: Lists,
    name: &'static str,
    index: OnceLock<Index>,
}

#[derive(Debug)]
struct Index {
    in_order: Vec<&'static str>,
    words: FxHashSet<&'static str>,
    /// By first byte, one bit for each length. Most words that are asked for fail here, unhashed.
    lengths: Box<[u32; 256]>,
}

impl WordSet {
    /// Case counts. A phrase may be given with spaces.
    pub fn contains(&self, word: &str) -> bool {
        let Index { words, lengths, .. } = self.index();
        word.bytes().next().is_some_and(|first| lengths[usize::from(first)] & length_bit(word) != 0)
            && (words.contains(word) || word.contains(' ') && words.contains(word.replace(' ', "_").as_str()))
    }

    /// As they are written, in the order of the list.
    pub fn words(&self) -> impl Iterator<Item = &'static str> {
        self.index().in_order.iter().copied()
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let (in_order, mut lengths) = (Vec::from_iter(self.lists.get(self.name).words()), Box::new([0; 256]));
            in_order.iter().for_each(|word| lengths[usize::from(word.as_bytes()[0])] |= length_bit(word));
            Index { words: in_order.iter().copied().collect(), in_order, lengths }
        })
    }
}

fn length_bit(word: &str) -> u32 {
    1 << word.len().min(31)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LISTS: Lists =
        Lists::new("# About.\n[praise]\ngood  great\n\n# More.\nfive_stars\r\n[patterns]\r\n[a-z]+ [0-9]\n[none]");

    #[test]
    fn a_list_runs_from_its_name_to_the_next() {
        assert_eq!(LISTS.iter().map(|(name, _)| name).collect::<Vec<_>>(), ["praise", "patterns", "none"]);
        assert_eq!(LISTS.get("praise").words().collect::<Vec<_>>(), ["good", "great", "five_stars"]);
        assert_eq!(LISTS.get("patterns").lines().collect::<Vec<_>>(), ["[a-z]+ [0-9]"]);
        assert_eq!(LISTS.get("none").words().count(), 0);
    }

    #[test]
    fn a_set_finds_whole_words_and_phrases() {
        static PRAISE: WordSet = LISTS.set("praise");
        assert!(PRAISE.contains("great") && PRAISE.contains("five stars"));
        assert!(!PRAISE.contains("five") && !PRAISE.contains("More."));
    }
}
