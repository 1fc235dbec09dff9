//! The beat that a story is mainly about, for its hook to name.

use rustc_hash::FxHashMap;

use super::findings::ThreadReport;
use super::thread::{Beat, SHORTEST_HEADLINE};
use super::words::{Role, Terms, Verb, Verbs};

/// A formal act, such as a ruling, weighs as much as this many further reports.
const ACT: usize = 2;

/// The one that most headlines repeat, or a formal act. Where nothing stands out, the one that began the story.
pub fn of(ThreadReport { thread, rejected, .. }: &ThreadReport) -> Option<&Beat> {
    let mut repeats = FxHashMap::<&str, usize>::default();
    for result in rejected {
        let original = result.repeats.as_deref().filter(|original| *original != result.title);
        original.into_iter().for_each(|original| *repeats.entry(original).or_default() += 1);
    }
    let rank = |(at, beat): &(usize, &Beat)| {
        let verb = Verbs::of(&beat.sentence()).main(&Terms::default());
        let is_act = matches!(verb, Verb::Action { term, .. } if term.role == Role::Act);
        let weight = repeats.get(beat.summary.as_str()).unwrap_or(&0) + if is_act { ACT } else { 0 };
        // A note may give no more of a beat than its source.
        let says_what = beat.sentence().split(' ').count() >= SHORTEST_HEADLINE;
        // Of two weighty beats, the later has overtaken the earlier.
        (says_what, weight, if weight > 0 { *at } else { usize::MAX - at })
    };
    thread.beats.iter().enumerate().max_by_key(rank).map(|(_, beat)| beat)
}
