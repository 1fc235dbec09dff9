//! Front matter, read by line: agents write descriptions with bare colons, which YAML parsers refuse.

use crate::formats::text::split_lines;

#[derive(Debug, Clone, Copy)]
pub struct FrontMatter<'a> {
    fields: &'a str,
    /// The offset at which the body starts.
    pub end: usize,
}

impl<'a> FrontMatter<'a> {
    pub fn of(text: &'a str) -> Option<Self> {
        let mut lines = split_lines(text).skip_while(|(_, line)| line.trim().is_empty());
        let fence = lines.next().map(|(_, line)| line.trim_end()).filter(|line| ["---", "+++"].contains(line))?;
        let (start, first) = lines.find(|(_, line)| !line.trim().is_empty() && !line.starts_with('#'))?;
        // Without a key, the opening line was a thematic break.
        field(first)?;
        let (close, _) = lines.find(|(_, line)| [fence, "..."].contains(&line.trim_end()))?;
        Some(Self { fields: &text[start..close], end: lines.next().map_or(text.len(), |(at, _)| at) })
    }

    /// The value of `key`, at the top level or nested as under `metadata`.
    pub fn value(&self, key: &str) -> Option<&'a str> {
        self.find(key).map(|(value, _)| unquote(value)).filter(|value| !value.is_empty())
    }

    /// The top-level keys and their values, each without a comment after it.
    pub fn top_level(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        let fields = split_lines(self.fields).filter(|(_, line)| !line.starts_with([' ', '\t']));
        // In TOML, what follows `[table]` is nested.
        let fields = fields.take_while(|(_, line)| !line.starts_with('[')).filter_map(|(_, line)| field(line));
        fields.map(|(name, value)| (name, unquote(value.split(" #").next().unwrap_or(value))))
    }

    /// The items of `key`, whether written `[a, b]`, `a, b` or one to a line.
    pub fn list(&self, key: &str) -> Vec<&'a str> {
        let Some((inline, rest)) = self.find(key) else { return Vec::new() };
        let below = split_lines(rest).skip(1).map(|(_, line)| line.trim()).take_while(|line| field(line).is_none());
        let lines = std::iter::once(inline).chain(below).map(|line| line.split('#').next().unwrap_or(line));
        let items = lines.flat_map(|line| line.trim_start_matches('-').split([',', '[', ']']));
        items.map(unquote).filter(|item| !item.is_empty()).collect()
    }

    /// The least indented `key`: its value, and the text from its line on.
    fn find(&self, key: &str) -> Option<(&'a str, &'a str)> {
        let matches = split_lines(self.fields).filter_map(|(at, line)| {
            let (_, value) = field(line).filter(|(name, _)| name.eq_ignore_ascii_case(key))?;
            Some((line.len() - line.trim_start().len(), value, &self.fields[at..]))
        });
        matches.min_by_key(|(indent, ..)| *indent).map(|(_, value, rest)| (value, rest))
    }
}

fn field(line: &str) -> Option<(&str, &str)> {
    let (name, value) = line.split_once([':', '='])?;
    let name = unquote(name);
    let is_name =
        name.starts_with(char::is_alphabetic) && name.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    is_name.then_some((name, value))
}

fn unquote(value: &str) -> &str {
    value.trim().trim_matches(['"', '\''])
}
