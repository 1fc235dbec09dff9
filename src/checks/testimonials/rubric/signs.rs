//! General signs that a quote tells of a benefit. Where the grammar finds neither a result nor a reason to refuse,
//! a logistic model of these decides between MEDIUM and LOW.

use super::lexicon::{self, Cue};
use super::mark::Mark;
use super::number::{self, Unit};
use super::outcome::Outcome;
use super::signals::negator;
use super::timeline::{self, When};
use super::words::Word;

/// The chance from which a quote is MEDIUM. To lose a usable quote is twice as bad as to show a useless one.
pub const LIFTS_FROM: f64 = 1.0 / 3.0;
/// The impact of a quote that is MEDIUM by its signs alone.
pub const IMPACT: u8 = 2;

/// So many stock words to each word of benefit make a quote mere polish.
const POLISH: usize = 3;

pub const BIAS: f64 = -3.286;
/// In the order of [`of`]. `fit quotes` prints these and the bias.
pub const WEIGHTS: [(&str, f64); 15] = [
    ("first person", 1.147),
    ("made possible", 0.283),
    ("done for the speaker", 0.380),
    ("we can, we now", 0.833),
    ("better", 0.779),
    ("easy", 0.474),
    ("rises and falls", 0.612),
    ("time, money or a share", 0.381),
    ("done without", 0.445),
    ("before and since", 0.244),
    ("rare words", 0.617),
    ("marketing language", -0.325),
    ("praise", 0.443),
    ("addressed to someone", -0.675),
    ("troubles", -0.805),
];

/// What the weights are multiplied by.
pub type Signs = [f64; WEIGHTS.len()];

/// `None` where the quote is mostly polish, which is evidence against it. Each further word of a sort adds less than the
/// one before.
pub fn of(all: &[Word<'_>], outcome: &Outcome) -> Option<Signs> {
    let words = &asserted(all);
    let count = |test: &dyn Fn(&Word<'_>) -> bool| words.iter().filter(|word| test(word)).count();
    let cued = |cues: &[Cue]| count(&|word| word.is_any(cues));
    let pairs =
        |test: &dyn Fn(&Word<'_>, &Word<'_>) -> bool| words.windows(2).filter(|pair| test(&pair[0], &pair[1])).count();
    let telling = count(&|word| tells_of_benefit(word));
    let stock = all.iter().filter(|word| word.is_any(&[Cue::Praise, Cue::Pitch, Cue::Buzz, Cue::Hype])).count();
    if stock >= POLISH * telling.max(1) {
        return None;
    }
    let counts = [
        usize::from(all.iter().any(|word| word.is(Cue::Own))),
        cued(&[Cue::Enables]),
        pairs(&|verb, who| {
            verb.is_any(&[Cue::Enables, Cue::Gives, Cue::Gain, Cue::Help]) && who.among(&["us", "me", "our", "my"])
        }),
        pairs(&|who, next| who.among(&["we", "i"]) && next.among(&["can", "now"])),
        cued(&[Cue::Better]),
        cued(&[Cue::Ease]),
        count(&|word| is_movement(word)),
        number::amounts(words).iter().filter(|amount| !amount.dates && amount.unit != Unit::Bare).count(),
        cued(&[Cue::Spares]),
        cued(&[Cue::Before, Cue::After]),
        count(&|word| word.cues.is_empty() && word.number.is_none() && !lexicon::is_common(&word.stem)),
        all.iter().filter(|word| word.is_any(&[Cue::Buzz, Cue::Hype])).count(),
        cued(&[Cue::Praise]),
        count(&|word| word.among(&["you", "your"])),
        outcome.present_trouble.len(),
    ];
    Some(counts.map(|count| (count as f64).sqrt()))
}

/// That the quote is usable.
pub fn chance(signs: &Signs) -> f64 {
    let odds = WEIGHTS.iter().zip(signs).fold(BIAS, |sum, ((_, weight), sign)| sum + weight * sign);
    1.0 / (1.0 + (-odds).exp())
}

pub fn mark(words: &[Word<'_>]) -> Mark {
    let mut mark = Mark::new(IMPACT);
    let telling = asserted(words).into_iter().filter(|word| tells_of_benefit(word) || word.is(Cue::Help));
    mark.note("no plain result, but signs of a benefit", telling.map(|word| word.typed));
    mark
}

/// Without hopes, plans, and benefits that are denied.
fn asserted<'a>(words: &[Word<'a>]) -> Vec<Word<'a>> {
    let times = timeline::of(words);
    let is_denied = |at: usize| tells_of_benefit(&words[at]) && negator(words, at, 8).is_some();
    (0..words.len()).filter(|at| times[*at] != When::Unreal && !is_denied(*at)).map(|at| words[at].clone()).collect()
}

fn tells_of_benefit(word: &Word<'_>) -> bool {
    word.is_any(&[Cue::Enables, Cue::Better, Cue::Ease, Cue::Spares]) || is_movement(word)
}

/// A bare "up" or "down" is more often part of a verb.
fn is_movement(word: &Word<'_>) -> bool {
    word.is_any(&[Cue::Up, Cue::Down]) && !word.among(&["up", "down"])
}
