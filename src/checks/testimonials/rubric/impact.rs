//! Whether a quote tells of a result, and how well it shows it.

use super::Kind;
use super::lexicon::Cue;
use super::mark::Mark;
use super::outcome::{Outcome, Span};
use super::words::{Word, excerpt};

pub fn mark(text: &str, words: &[Word<'_>], outcome: &Outcome) -> (Kind, Mark) {
    let marked = |points, label: &str, groups: &[&[Span]]| {
        let mut mark = Mark::new(points);
        mark.note(label, groups.iter().copied().flatten().map(|span| excerpt(text, &words[span.clone()])));
        mark
    };
    let Outcome {
        improved,
        changed,
        measured,
        relieved,
        gained,
        past_trouble,
        present_trouble,
        grievances,
        contrasts,
        looks_back,
        tells_of_now,
    } = outcome;
    if outcome.is_complaint() {
        let kind = if grievances.is_empty() { Kind::Troubled } else { Kind::Complaint };
        return (kind, marked(1, "things are bad or got worse", &[grievances, present_trouble]));
    }
    let count = |cues: &[Cue]| words.iter().filter(|word| word.is_any(cues)).count();
    let (buzz, praise) = (count(&[Cue::Buzz]), count(&[Cue::Praise]));
    let has_particulars =
        words.iter().any(|word| word.is_figure() || word.is(Cue::Calendar) || super::number::unit(&word.key).is_some());
    let has_figures = [improved, changed, measured].iter().any(|found| !found.is_empty());
    let is_better = outcome.benefits().next().is_some();
    let has_story = *contrasts && (is_better || !past_trouble.is_empty())
        || (*looks_back || *tells_of_now) && !past_trouble.is_empty() && is_better;
    let is_generic = !has_figures
        && (buzz >= 2
            || buzz + praise + count(&[Cue::Pitch, Cue::Hype]) >= 1
                && !has_particulars
                && (buzz > 0 || past_trouble.is_empty() && relieved.is_empty())
            || praise >= 4);
    let generic = || (Kind::Generic, marked(1, "praise without a concrete result", &[]));
    let mut mark = match () {
        _ if is_generic => return generic(),
        _ if !improved.is_empty() => marked(5, "a before and after", &[improved]),
        _ if !changed.is_empty() && (is_better || praise > 0 || !past_trouble.is_empty()) => {
            marked(4, "a before and after", &[changed])
        }
        _ if !measured.is_empty() => marked(if has_story { 5 } else { 4 }, "a measured result", &[measured]),
        _ if has_story && (is_better || has_particulars && *looks_back) => {
            marked(4, "a before and after", &[past_trouble, relieved, gained])
        }
        _ if !relieved.is_empty() && has_particulars => marked(4, "a trouble that ended", &[relieved]),
        _ if !changed.is_empty() => marked(3, "a change, though not plainly for the better", &[changed]),
        _ if has_story || !relieved.is_empty() => marked(3, "a change without a measure", &[past_trouble, relieved]),
        _ if is_better && buzz == 0 => marked(2, "a benefit without a measure", &[gained]),
        _ if buzz > 0 => return generic(),
        _ if *contrasts && has_particulars && count(&[Cue::Negator]) == 0 => {
            marked(2, "a change, though not plainly for the better", &[])
        }
        _ if praise > 0 => return generic(),
        _ => return (Kind::NoResult, marked(1, "nothing is said to have got better", &[])),
    };
    if !present_trouble.is_empty() {
        mark.cap(3, "but with a reservation", present_trouble.iter().map(|span| excerpt(text, &words[span.clone()])));
    }
    (Kind::Testimonial, mark)
}
