//! Keywords typed one to a line without YAML's `- `. YAML would join such lines into one phrase that nothing matches.

use crate::formats::text::split_lines;

/// A formatter folds a list with commas no sooner than this.
const FOLDED_AT: usize = 60;

/// The text of a block, with its loose lines left blank so that the others keep their numbers.
pub struct Sorted {
    pub yaml: String,
    /// Each loose line's key, and its words.
    pub loose: Vec<(String, String)>,
}

pub fn sort_out(yaml: &str) -> Sorted {
    let mut lines: Vec<String> = split_lines(yaml).map(|(_, line)| line.to_owned()).collect();
    let mut loose = Vec::new();
    let is_content = |line: &&String| !line.trim().is_empty() && !line.trim_start().starts_with('#');
    let top = lines.iter().find(is_content).map_or(0, |line| indent(line));
    let is_key = |line: &str| indent(line) <= top && line.contains(':') && without_marker(line.trim()).is_none();
    let keys: Vec<usize> =
        (0..lines.len()).filter(|index| is_key(&lines[*index]) && is_content(&&lines[*index])).collect();
    for (number, start) in keys.iter().enumerate() {
        let end = keys.get(number + 1).copied().unwrap_or(lines.len());
        let Some((key_line, below)) = lines[*start..end].split_first_mut() else { continue };
        take_loose_lines(key_line, below, &mut loose);
    }
    Sorted { yaml: lines.join("\n") + "\n", loose }
}

fn take_loose_lines(key_line: &mut String, below: &mut [String], loose: &mut Vec<(String, String)>) {
    let Some((key, inline)) = key_line.split_once(':') else { return };
    let (key, inline) = (key.to_owned(), uncommented(inline).to_owned());
    let is_block = inline.starts_with(['|', '>']) && inline.len() <= 2;
    let is_other_yaml = |text: &str| {
        text.starts_with(['[', '{', '&', '!']) || text.ends_with(':') || text.matches('"').count() % 2 == 1
    };
    let mut below: Vec<&mut String> = below.iter_mut().filter(|line| !uncommented(line).is_empty()).collect();
    if below.is_empty() || is_other_yaml(&inline) || below.iter().any(|line| is_other_yaml(uncommented(line))) {
        return;
    }
    let is_item = |line: &str| line.trim() == "-" || line.trim_start().starts_with("- ");
    let list = below.iter().find(|line| is_item(line)).map(|line| indent(line)).filter(|_| inline.is_empty());
    below.retain(|line| !(is_item(line) && Some(indent(line)) == list));
    let mut texts: Vec<String> = Vec::new();
    if !inline.is_empty() {
        texts.extend((!is_block).then_some(inline));
        *key_line = format!("{key}:");
    }
    let mut is_folded = texts.first().is_some_and(|text| text.contains(',') && key.len() + text.len() >= FOLDED_AT);
    for line in below {
        let text = uncommented(line);
        match (without_marker(text), texts.last_mut()) {
            (None, Some(last)) if is_folded => *last += &format!(" {text}"),
            (words, _) => texts.push(words.unwrap_or(text).to_owned()),
        }
        is_folded = text.contains(',') && line.len() >= FOLDED_AT;
        line.clear();
    }
    loose.extend(texts.into_iter().map(|text| (key.trim().trim_matches(['"', '\'']).to_owned(), text)));
}

fn indent(line: &str) -> usize {
    line.len() - line.trim_start().len()
}

fn uncommented(text: &str) -> &str {
    let text = text.trim();
    let quoted = text.rfind('"').unwrap_or(0);
    if text.starts_with('#') { "" } else { text[quoted..].find(" #").map_or(text, |at| text[..quoted + at].trim_end()) }
}

/// What follows a dash, a bullet or a number.
fn without_marker(text: &str) -> Option<&str> {
    let numbered = Some(text.trim_start_matches(|c: char| c.is_ascii_digit())).filter(|rest| rest.len() < text.len());
    let after_number = numbered.and_then(|rest| rest.strip_prefix(". ").or_else(|| rest.strip_prefix(") ")));
    let after_bullet = text.strip_prefix(['-', '–', '—', '−', '‐', '‑', '•', '·', '◦', '▪', '‣', '・', '●', '－']);
    after_bullet.or(after_number).or_else(|| text.strip_prefix("* ")).or_else(|| text.strip_prefix("+ ")).map(str::trim)
}
