//! How likely a headline that repeats no beat is to report a development.

use super::rejected::Reason;

/// A logistic model, as `signal-verdict fit storylines` prints it.
pub const BIAS: f64 = -0.705;
pub const WEIGHTS: Signals = Signals {
    has_verb: 0.997,
    verb_follows_subject: 0.569,
    musing: -2.057,
    new_subject: 0.373,
    corroborated: 1.628,
    late: -1.045,
    like_latest_beat: -1.056,
    names_only: -0.067,
};

/// The chance that a beat needs. A false one among the first three would make a thread ready on too little.
const BAR_UNTIL_READY: f64 = 0.58;
const BAR_ONCE_READY: f64 = 0.42;
/// A chance this close to the bar is doubtful.
const DOUBT: f64 = 0.15;

/// Each lies between 0 and 1.
#[derive(Debug, Clone, Copy)]
pub struct Signals {
    /// It has a verb of the kind that reports news.
    pub has_verb: f64,
    pub verb_follows_subject: f64,
    /// It has words of guessing or musing.
    pub musing: f64,
    /// No earlier report has its first word.
    pub new_subject: f64,
    /// Another headline reports its event, or has one of its new words on the same day.
    pub corroborated: f64,
    /// Its event was first reported on an earlier day.
    pub late: f64,
    /// The share of its words that the latest beat's event has used in the last days.
    pub like_latest_beat: f64,
    /// It names who the story is about, and not what.
    pub names_only: f64,
}

impl Signals {
    pub fn named(self) -> [(&'static str, f64); 8] {
        [
            ("has_verb", self.has_verb),
            ("verb_follows_subject", self.verb_follows_subject),
            ("musing", self.musing),
            ("new_subject", self.new_subject),
            ("corroborated", self.corroborated),
            ("late", self.late),
            ("like_latest_beat", self.like_latest_beat),
            ("names_only", self.names_only),
        ]
    }

    pub fn log_odds(self) -> f64 {
        BIAS + self.named().iter().zip(WEIGHTS.named()).map(|((_, value), (_, weight))| value * weight).sum::<f64>()
    }
}

/// How a headline stands against the bar of its thread.
#[derive(Debug, Clone, Copy)]
pub struct Rating {
    pub chance: f64,
    bar: f64,
}

impl Rating {
    pub fn new(log_odds: f64, is_ready: bool) -> Self {
        Self { chance: 1.0 / (1.0 + (-log_odds).exp()), bar: if is_ready { BAR_ONCE_READY } else { BAR_UNTIL_READY } }
    }

    pub fn is_doubtful(self) -> bool {
        (self.chance - self.bar).abs() < DOUBT
    }

    /// The chance of a headline that clears the bar.
    pub fn by_rules(self) -> Result<f64, Reason> {
        if self.chance >= self.bar {
            Ok(self.chance)
        } else {
            Err(if self.is_doubtful() { Reason::Doubtful } else { Reason::NoDevelopment })
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_beat_needs_a_verb_or_a_second_outlet_and_more_until_the_thread_is_ready() {
        let signals = |names: &str| {
            let has = |name| f64::from(names.split(' ').any(|given| given == name));
            Signals {
                has_verb: has("verb"),
                verb_follows_subject: has("verb"),
                musing: has("musing"),
                new_subject: has("subject"),
                corroborated: has("corroborated"),
                late: has("late"),
                like_latest_beat: has("alike"),
                names_only: has("names"),
            }
        };
        for (names, until_ready, once_ready) in [
            ("", false, false),
            ("verb", true, true),
            ("corroborated", true, true),
            ("verb musing", false, false),
            ("verb late", false, true),
            ("verb late corroborated", true, true),
            ("verb late alike", false, false),
        ] {
            let passes =
                [false, true].map(|is_ready| Rating::new(signals(names).log_odds(), is_ready).by_rules().is_ok());
            assert_eq!(passes, [until_ready, once_ready], "{names}");
        }
    }
}
