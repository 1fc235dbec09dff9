//! From the signals of one passage to the odds that it is a citation.
//!
//! A few rules decide the clear cases, and a logistic model the rest. `signal-verdict fit citations` prints its weights.

use super::flaws::Flaw;

/// The size, in terms, at which logs and reports are half trusted to show what is usual.
const FLEET_SIZE: f32 = 1500.0;
/// From this size on, they are trusted almost wholly.
pub const YOUNG_FLEET: u32 = 5 * FLEET_SIZE as u32;
/// The same for one tracker's output.
const OUTPUT_SIZE: f32 = 150.0;
/// The log odds of a passage that says nothing, whatever else speaks for it.
const HOPELESS: f32 = -6.0;
/// The most that a passage has which a rule refuses, and the least that one has which a rule accepts.
const REFUSED: f32 = -0.5;
const ACCEPTED: f32 = 2.0;
/// Less than this in shared facts is what any two texts have in common.
pub const LEAST_TRACE: f32 = 0.15;
/// A mark counts by itself when this much of the credit is the tracker's.
const DECISIVE_CREDIT: f32 = 0.7;

pub type Weights = [(Input, f32); 13];

pub const WEIGHTS: Weights = [
    (Input::Keyword, -2.08),
    (Input::NoKeyword, -3.79),
    (Input::Resemblance, 0.92),
    (Input::FactsNearKeyword, 2.53),
    (Input::AllFacts, 1.82),
    (Input::UsualMeasure, 1.52),
    (Input::Figure, 0.38),
    (Input::FigureOfUsualSize, 1.39),
    (Input::AmongNames, -0.56),
    (Input::NamedDay, 0.89),
    (Input::Credited, 0.71),
    (Input::NothingConcrete, -0.16),
    (Input::Wordiness, -3.66),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Keyword,
    NoKeyword,
    Resemblance,
    FactsNearKeyword,
    AllFacts,
    UsualMeasure,
    Figure,
    FigureOfUsualSize,
    AmongNames,
    NamedDay,
    Credited,
    NothingConcrete,
    Wordiness,
}

impl Input {
    /// These add up to one in every passage, so they carry the model's bias.
    pub fn is_kind(self) -> bool {
        matches!(self, Self::Keyword | Self::NoKeyword)
    }
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Signals {
    pub keyword: Option<KeywordSignals>,
    pub flaw: Option<Flaw>,
    /// Above zero where the words around are more the tracker's than anyone's.
    pub resemblance: f32,
    /// The weight of all the facts in the sentence that came from the tracker, and of the best.
    pub traced: f32,
    pub best_fact: f32,
    /// The weight of those that another job had first.
    pub copied: f32,
    /// How many words stand near the best fact both here and in the tracker's line.
    pub words_of_origin: f32,
    /// The tracker's credit for a mark that only it can have given, and for a measure.
    pub exact_reuse: f32,
    pub usual_measure: f32,
    /// A rare name that the tracker had first is in the sentence.
    pub has_rare_name: bool,
    /// A figure or a handle stands nearby.
    pub is_concrete: bool,
    /// The number of terms in the tracker's recent output, and in all recent logs and reports.
    pub output_size: u32,
    pub fleet_size: u32,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct KeywordSignals {
    /// Of a figure right beside it: above zero where that size is more the tracker's than anyone's.
    pub measure: Option<f32>,
    /// The tracker gave a figure of that size.
    pub has_usual_figure: bool,
    /// A percentage is all that stands beside it, and the tracker gives many.
    pub has_stray_percent: bool,
    /// It is a name that a comma or `and` joins to another.
    pub is_among_names: bool,
    /// A day of the year is named nearby.
    pub dated: bool,
    /// Any day, name or figure is nearby.
    pub has_event: bool,
    /// The sentence says that the tracker found something.
    pub credited: bool,
    /// It names the tracker as its source.
    pub is_attribution: bool,
    /// As [`Signals::traced`], with the neighbouring sentences.
    pub traced_nearby: f32,
    /// How many of the words around it the tracker used lately.
    pub familiar_words: usize,
    /// It was typed as one word in lower case.
    pub is_plain: bool,
    /// From 0 for an everyday word to 1 for a name or phrase that no other job uses.
    pub rarity: f32,
    /// From 0 to 1 for a single word that everyone uses.
    pub commonness: f32,
}

impl Signals {
    /// The passage counts when this is above zero.
    pub fn log_odds(&self, weights: &Weights) -> f32 {
        if self.is_hopeless() {
            return HOPELESS;
        }
        let doubt = self.lack_of_comparison();
        let by_model: f32 = weights.iter().map(|(input, weight)| self.value_of(*input) * weight).sum();
        let weighed = doubt * self.without_comparison() + (1.0 - doubt) * by_model;
        match self.ruling() {
            Some(true) => weighed.max(ACCEPTED),
            Some(false) => weighed.min(REFUSED),
            None => weighed,
        }
    }

    pub fn is_hopeless(&self) -> bool {
        self.flaw.is_some_and(Flaw::is_fatal)
    }

    /// Whether the passage counts, where no weight has a say.
    pub fn ruling(&self) -> Option<bool> {
        let is_sound = self.flaw.is_none();
        match self.keyword {
            _ if self.is_hopeless() => Some(false),
            _ if is_sound && (self.exact_reuse > DECISIVE_CREDIT || self.has_rare_name) => Some(true),
            Some(keyword) if is_sound && keyword.is_attribution && self.output_size > 0 => Some(true),
            Some(keyword) if !is_sound && keyword.traced_nearby < LEAST_TRACE || self.is_lone_word() => Some(false),
            Some(keyword) if is_sound && self.output_size == 0 && keyword.commonness < 0.5 => {
                (keyword.measure.is_some() || keyword.dated).then_some(true)
            }
            _ => None,
        }
    }

    /// An everyday keyword with nothing of the tracker's near it, or no event where the tracker has no output.
    pub fn is_lone_word(&self) -> bool {
        self.keyword.is_some_and(|keyword| {
            let is_backed = keyword.credited
                || keyword.traced_nearby > 0.0
                || keyword.has_usual_figure
                || keyword.familiar_words + usize::from(keyword.has_event) >= 2
                || keyword.has_event && self.output_size == 0;
            keyword.is_plain && (!is_backed || keyword.has_stray_percent && !keyword.credited)
        })
    }

    /// From 0 to 1: how little there is to compare the passage with.
    pub fn lack_of_comparison(&self) -> f32 {
        let lack = |size: u32, half: f32| 1.0 / (1.0 + (size as f32 / half).powi(2));
        let rarity = self.keyword.map_or(0.0, |keyword| keyword.rarity);
        lack(self.fleet_size, FLEET_SIZE).max(rarity * lack(self.output_size, OUTPUT_SIZE))
    }

    /// A keyword in a statement counts. So does one distinctive fact that the tracker did not copy, or a lesser one among
    /// the words that it came with.
    fn without_comparison(&self) -> f32 {
        let by_facts = |traced: f32| match self.flaw {
            None => (4.0 * (traced + self.best_fact.min(0.3) * self.words_of_origin - 0.9)).min(4.0),
            Some(_) => (4.0 * (traced - 1.4)).min(2.0),
        };
        match (self.keyword, self.flaw) {
            (Some(_), None) => 2.0 + f32::from(self.is_concrete) + self.traced.min(2.0),
            _ => by_facts(self.traced - self.copied).max(by_facts(self.traced).min(REFUSED)),
        }
    }

    pub fn value_of(&self, input: Input) -> f32 {
        let (keyword, is_sound) = (self.keyword.unwrap_or_default(), self.flaw.is_none());
        // A keyword that everyone uses points at nothing, so its passage is weighed as if it were not there.
        let present = self.keyword.map_or(0.0, |keyword| 1.0 - keyword.commonness);
        // Each further fact adds less, since the facts of one passage come together.
        let damped = |weight: f32| (2.0 * weight).ln_1p();
        // A description of the tracker resembles its output too, so a flawed passage gains nothing from that.
        let measure = keyword.measure.filter(|_| is_sound);
        match input {
            Input::Keyword => present,
            Input::NoKeyword => 1.0 - present,
            Input::Resemblance => f32::from(is_sound) * self.resemblance,
            Input::FactsNearKeyword => present * damped(keyword.traced_nearby),
            Input::AllFacts => (1.0 - present) * damped(self.traced),
            Input::UsualMeasure => self.usual_measure,
            Input::Figure => present * f32::from(measure.is_some()),
            Input::FigureOfUsualSize => present * measure.unwrap_or(0.0),
            Input::AmongNames => present * f32::from(keyword.is_among_names),
            Input::NamedDay => present * f32::from(keyword.dated),
            Input::Credited => f32::from(keyword.credited),
            Input::NothingConcrete => f32::from(!self.is_concrete),
            Input::Wordiness => (1.0 - present) * self.wordiness(),
        }
    }

    /// A tracker that writes much shares more by chance. Zero where it writes a twentieth of the fleet's text.
    fn wordiness(&self) -> f32 {
        let share = self.output_size as f32 / self.fleet_size.max(1) as f32;
        ((20.0 * share).ln() / 2.0).clamp(-0.2, 0.9)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn passages_count_by_their_signals() {
        let busy = Signals { fleet_size: 50_000, output_size: 2500, is_concrete: true, ..Signals::default() };
        let young = Signals { fleet_size: 100, output_size: 50, ..busy };
        let name = KeywordSignals::default();
        let with = |keyword| Signals { keyword: Some(keyword), ..busy };
        let cases = [
            ("nothing shared", busy, false),
            ("a link of its own", Signals { exact_reuse: 1.0, ..busy }, true),
            ("that link in a heading", Signals { exact_reuse: 1.0, flaw: Some(Flaw::Heading), ..busy }, false),
            ("a rare name", Signals { has_rare_name: true, ..busy }, true),
            ("one figure among other words", Signals { traced: 1.5, ..busy }, false),
            ("one figure among its words", Signals { traced: 1.5, resemblance: 1.5, ..busy }, true),
            ("one figure in a young fleet", Signals { traced: 1.5, ..young }, true),
            ("copied figures in a young fleet", Signals { traced: 1.5, copied: 1.5, ..young }, false),
            ("a bare keyword", with(name), false),
            ("a keyword beside its fact", with(KeywordSignals { traced_nearby: 1.5, ..name }), true),
            ("a keyword with a figure of its size", with(KeywordSignals { measure: Some(1.5), ..name }), true),
            ("a keyword in a young fleet", Signals { keyword: Some(name), ..young }, true),
            (
                "an everyday word there",
                Signals { keyword: Some(KeywordSignals { is_plain: true, ..name }), ..young },
                false,
            ),
        ];
        for (passage, signals, counts) in cases {
            assert_eq!(signals.log_odds(&WEIGHTS) > 0.0, counts, "{passage}");
        }
    }
}
