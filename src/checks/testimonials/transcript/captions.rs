//! WebVTT and SRT.

use std::sync::LazyLock;

use regex::Regex;

use super::names::{is_timing, label, lone_name, without_clock};
use super::{Turn, Turns};
use crate::checks::testimonials::speaker::{Operators, UNKNOWN};
use crate::formats::markdown::html::decode_entities;
use crate::formats::text::{one_line, pattern};

static VOICE: LazyLock<Regex> = LazyLock::new(|| pattern(r"<v(?:\.[^ >]*)? ([^>]*)>"));
static TAG: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"</?(?:[vcibu]|font|lang|ruby|rt)(?:[. ][^>]*)?>|<[0-9:.]+>|\{\\[^}]*\}"));

/// Only a cue's text is speech: not the header, a cue's name, or a note or style block.
pub fn read(lines: &[String], operators: Operators<'_>) -> Vec<Turn> {
    let mut turns = Turns::default();
    let (mut in_cue, mut previous) = (false, "");
    for (index, line) in lines.iter().enumerate() {
        let follows_blank = index > 0 && lines[index - 1].is_empty();
        let is_number = line.bytes().all(|byte| byte.is_ascii_digit());
        let next = lines[index + 1..].iter().take(2).find(|next| !next.is_empty());
        let names_cue = next.is_some_and(|next| is_timing(next))
            && (is_number || follows_blank && !is_timing(&lines[index - 2.min(index)]));
        if is_timing(line) {
            in_cue = true;
        } else if follows_blank && ["NOTE", "STYLE", "REGION"].contains(&line.split(' ').next().unwrap_or_default()) {
            in_cue = false;
        } else if in_cue && !line.is_empty() && !names_cue && line != previous {
            // Rolling captions show each line twice.
            previous = line;
            read_line(line, index + 1, operators, &mut turns);
        }
    }
    turns.done
}

fn read_line(line: &str, number: usize, operators: Operators<'_>, turns: &mut Turns) {
    let mut start = 0;
    for voice in VOICE.captures_iter(line) {
        let tag = voice.get_match();
        turns.say(&without_markup(&line[start..tag.start()]), number);
        turns.change_to(&without_markup(&voice[1]));
        start = tag.end();
    }
    let rest = without_markup(&line[start..]);
    if start > 0 {
        return turns.say(&rest, number);
    }
    // Captions mark a change of speaker with `>>` or a dash, and need not say to whom.
    for (at, part) in rest.split(">>").enumerate() {
        let after_dash = part.strip_prefix("- ");
        let part = after_dash.unwrap_or(part).trim_start_matches(['>', ' ']).trim_end();
        let said = without_clock(part);
        let named = lone_name(part).map(|name| (name, "")).or_else(|| label(said)).or_else(|| operators.label(said));
        let unnamed = (at > 0 || after_dash.is_some()).then_some((UNKNOWN, said));
        if let Some((name, _)) = named.or(unnamed) {
            turns.change_to(name);
        }
        turns.say(named.map_or(said, |(_, said)| said), number);
    }
}

fn without_markup(caption: &str) -> String {
    one_line(&decode_entities(&TAG.replace_all(caption, "")).replace(['\u{200e}', '\u{200f}'], ""))
}
