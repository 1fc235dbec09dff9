//! From the signals of one passage to the odds that it is a citation.
//!
//! The weights are those of a logistic model, rounded. `docs/citations.md` says how they were chosen.

use super::context::Flaw;

/// The size, in terms, at which logs and reports are half trusted to show what is usual.
const FLEET_SIZE: f32 = 1500.0;
/// The same for one tracker's output.
const OUTPUT_SIZE: f32 = 150.0;
/// The log odds of a passage that says nothing, whatever else speaks for it.
const HOPELESS: f32 = -6.0;
/// Less than this in shared facts is what any two texts have in common.
pub const LEAST_TRACE: f32 = 0.15;
/// Distinctive facts of this weight, which takes two, count whatever the words around them.
const DECISIVE_TRACE: f32 = 2.0;

pub type Weights = [(Input, f32); 13];

pub const WEIGHTS: Weights = [
    (Input::Keyword, -1.0),
    (Input::NoKeyword, -3.9),
    (Input::Resemblance, 1.1),
    (Input::BestFact, 1.6),
    (Input::FactsNearKeyword, 2.7),
    (Input::Figure, 0.2),
    (Input::FigureOfUsualSize, 1.8),
    (Input::NamedDay, 1.7),
    (Input::Credited, 1.0),
    (Input::NothingConcrete, -0.8),
    (Input::Flawed, -0.2),
    (Input::NoOutput, -1.1),
    (Input::Wordiness, -1.6),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Keyword,
    NoKeyword,
    Resemblance,
    BestFact,
    FactsNearKeyword,
    Figure,
    FigureOfUsualSize,
    NamedDay,
    Credited,
    NothingConcrete,
    Flawed,
    NoOutput,
    Wordiness,
}

impl Input {
    /// Every passage is of just one kind, so these carry the model's bias.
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
    /// The weight of all the facts in the sentence that came from the tracker, of the distinctive ones, and of the best.
    pub traced: f32,
    pub distinctive: f32,
    pub best_fact: f32,
    /// A figure or a handle stands nearby.
    pub is_concrete: bool,
    /// The number of terms in the tracker's recent output, and in all recent logs and reports.
    pub output_size: u32,
    pub fleet_size: u32,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct KeywordSignals {
    /// Of a figure right beside it: above zero where the tracker reports figures of that size.
    pub measure: Option<f32>,
    /// A day is named nearby.
    pub dated: bool,
    /// The sentence says that the tracker found something.
    pub credited: bool,
    /// As [`Signals::traced`], with the neighbouring sentences.
    pub traced_nearby: f32,
    /// From 0 for an everyday word to 1 for a name or phrase that no other skill uses.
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
        let weighed = doubt * self.by_rule() + (1.0 - doubt) * self.by_model(weights);
        match (self.flaw, self.keyword) {
            (None, _) if self.distinctive > DECISIVE_TRACE => weighed.max(1.0),
            (Some(_), Some(keyword)) if keyword.traced_nearby < LEAST_TRACE => weighed.min(-0.5),
            _ => weighed,
        }
    }

    pub fn is_hopeless(&self) -> bool {
        self.flaw.is_some_and(Flaw::is_fatal)
    }

    /// From 0 to 1: how little there is to compare the passage with.
    fn lack_of_comparison(&self) -> f32 {
        let lack = |size: u32, half: f32| 1.0 / (1.0 + (size as f32 / half).powi(2));
        let rarity = self.keyword.map_or(0.0, |keyword| keyword.rarity);
        lack(self.fleet_size, FLEET_SIZE).max(rarity * lack(self.output_size, OUTPUT_SIZE))
    }

    /// With nothing to compare, a keyword in a statement counts, and so does one distinctive fact.
    fn by_rule(&self) -> f32 {
        let traced = (4.0 * (self.traced - 0.9)).min(4.0);
        match (self.keyword, self.flaw) {
            (Some(_), None) => 2.0 + f32::from(self.is_concrete) + self.traced.min(2.0),
            (_, None) => traced,
            (_, Some(_)) => traced - 2.0,
        }
    }

    /// A keyword that everyone uses points at nothing, so its passage is weighed as if it were not there.
    fn by_model(&self, weights: &Weights) -> f32 {
        let (with, commonness) = (self.weighted_sum(weights), self.keyword.map_or(0.0, |keyword| keyword.commonness));
        let without = Self { keyword: None, ..*self }.weighted_sum(weights).min(with);
        commonness * without + (1.0 - commonness) * with
    }

    fn weighted_sum(&self, weights: &Weights) -> f32 {
        weights.iter().map(|(input, weight)| self.value_of(*input) * weight).sum()
    }

    pub fn value_of(&self, input: Input) -> f32 {
        let (keyword, is_sound) = (self.keyword.unwrap_or_default(), self.flaw.is_none());
        // Each further fact adds less, since the facts of one passage come together.
        let damped = |weight: f32| (2.0 * weight).ln_1p();
        // A description of the tracker resembles its output too, so a flawed passage gains nothing from that.
        let measure = keyword.measure.filter(|_| is_sound);
        match input {
            Input::Keyword => f32::from(self.keyword.is_some()),
            Input::NoKeyword => f32::from(self.keyword.is_none()),
            Input::Resemblance if is_sound => self.resemblance,
            Input::BestFact => damped(self.best_fact),
            Input::FactsNearKeyword => damped(keyword.traced_nearby),
            Input::Figure => f32::from(measure.is_some()),
            Input::FigureOfUsualSize => measure.unwrap_or(0.0),
            Input::NamedDay => f32::from(keyword.dated),
            Input::Credited => f32::from(keyword.credited),
            Input::NothingConcrete => f32::from(!self.is_concrete),
            Input::Flawed => f32::from(!is_sound),
            Input::NoOutput => f32::from(self.output_size == 0),
            Input::Wordiness if self.keyword.is_none() => self.wordiness(),
            Input::Resemblance | Input::Wordiness => 0.0,
        }
    }

    /// A tracker that writes much shares more by chance. Zero where it writes a twentieth of the fleet's text.
    fn wordiness(&self) -> f32 {
        let share = self.output_size as f32 / self.fleet_size.max(1) as f32;
        ((20.0 * share).ln() / 2.0).clamp(-0.5, 0.9)
    }
}
