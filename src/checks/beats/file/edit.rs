//! Writing threads back. A line changes only where its value does, and a thread moves whole.

use rustc_hash::{FxHashMap, FxHashSet};

use super::BeatFile;
use super::field::Field;
use super::layout::{Layout, Part, ThreadBlock};
use super::thread_lines::{Editor, part_for, render};
use crate::checks::beats::thread::Thread;
use crate::formats::date::Date;
use crate::formats::markdown::Splices;
use crate::formats::text::{Document, slug, split_lines};

/// Brings the lines of each thread that the file already has up to date, where they stand.
pub fn update_lines(file: &BeatFile, threads: &[Thread], today: Date) -> Document {
    let mut editor = Editor { text: file.document.text(), splices: Splices::new(&file.document) };
    for entry in &file.layout.last_updated {
        editor.set_value(entry, Field::LastUpdated, &today.to_string());
    }
    for (block, thread) in live_blocks(&file.layout, threads) {
        editor.update(block, thread);
    }
    editor.splices.apply()
}

/// Moves threads to the section of their status, and adds the new ones.
pub fn place_threads(document: &Document, layout: &Layout, threads: &[Thread]) -> Document {
    let (text, mut splices, mut arrivals) = (document.text(), Splices::new(document), Vec::new());
    for (block, thread) in live_blocks(layout, threads).filter(|(block, thread)| block.part != part_for(thread)) {
        let lines = split_lines(&text[block.span.clone()]).map(|(_, line)| format!("{line}\n"));
        arrivals.push((part_for(thread), lines.collect::<String>()));
        splices.remove(with_blank_lines_before(text, block.span.clone()));
    }
    let part_level = layout.parts.first().map_or(2, |part| part.level);
    let level = layout.blocks.first().map_or(part_level + 1, |block| block.level).min(6);
    let known: FxHashSet<String> = layout.blocks.iter().map(|block| slug(&block.name)).collect();
    let new = threads.iter().filter(|thread| !known.contains(&thread.key()));
    arrivals.extend(new.map(|thread| (part_for(thread), render(thread, level))));
    for (part, title) in [(Part::Active, "Active Threads"), (Part::Closed, "Closed Threads")] {
        let texts: Vec<&str> = arrivals.iter().filter(|(to, _)| *to == part).map(|(_, text)| text.as_str()).collect();
        let heading = format!("{} {title}\n\n", "#".repeat(part_level.into()));
        let last_active =
            layout.blocks.iter().rfind(|block| block.part == Part::Active).filter(|_| part == Part::Active);
        match (layout.part(part), last_active, layout.part(Part::Closed)) {
            _ if texts.is_empty() => {}
            (Some(section), ..) => {
                section
                    .placeholders
                    .iter()
                    .for_each(|span| splices.remove(with_blank_lines_before(text, span.clone())));
                insert_apart(&mut splices, text, section.end, texts.join("\n"));
            }
            (None, Some(last), _) => insert_apart(&mut splices, text, last.span.end, texts.join("\n")),
            (None, None, closed) => {
                insert_apart(
                    &mut splices,
                    text,
                    closed.map_or(text.len(), |closed| closed.start),
                    heading + &texts.join("\n"),
                );
            }
        }
    }
    splices.apply()
}

/// The blocks that follow their thread. A closed one is history, unless its thread is open again and has no other.
fn live_blocks<'a>(layout: &'a Layout, threads: &'a [Thread]) -> impl Iterator<Item = (&'a ThreadBlock, &'a Thread)> {
    let by_name: FxHashMap<String, &Thread> = threads.iter().map(|thread| (thread.key(), thread)).collect();
    let mut placed = layout.active_keys();
    let mut live = Vec::new();
    for block in layout.blocks.iter().rev() {
        let Some(&thread) = by_name.get(&slug(&block.name)) else { continue };
        if block.part == Part::Active || !thread.status.is_closed() && placed.insert(thread.key()) {
            live.push((block, thread));
        }
    }
    live.into_iter().rev()
}

fn with_blank_lines_before(text: &str, span: std::ops::Range<usize>) -> std::ops::Range<usize> {
    let filled = text[..span.start].trim_end().len();
    let next_line = split_lines(&text[filled..]).nth(1).map_or(span.start, |(at, _)| filled + at);
    next_line.min(span.start)..span.end
}

/// Inserts a block with a blank line on each side.
fn insert_apart(splices: &mut Splices<'_>, text: &str, at: usize, block: String) {
    let is_followed = split_lines(&text[at..]).next().is_some_and(|(_, line)| !line.trim().is_empty());
    splices.insert_block(at, &if is_followed { block + "\n" } else { block });
}
