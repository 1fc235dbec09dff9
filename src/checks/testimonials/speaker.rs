//! Who said a quote.

use unicode_normalization::UnicodeNormalization;

use crate::formats::text::slug;
use crate::problem::Problem;
use crate::settings;
use crate::settings::testimonials::TestimonialSettings;

pub const UNKNOWN: &str = "Unknown";

/// A placeholder, as people and transcription tools write it.
pub fn is_unknown(speaker: &str) -> bool {
    let name = slug(speaker);
    let numbered = name.strip_prefix("speaker").is_some_and(|rest| rest.len() <= 3);
    numbered
        || name.is_empty()
        || name == "n-a"
        || ["unknown", "anonymous", "unidentified"].iter().any(|word| name.split('-').next() == Some(word))
}

/// The people whose own lines are never scored.
#[derive(Clone, Copy)]
pub struct Operators<'a>(Option<&'a [String]>);

const DEFAULT_OPERATOR: &str = "Robert";
/// What a meeting tool or a note-taker adds to the host's name. Any other word makes it another Robert.
const BESIDE_THE_HOST: &str = "mr dr host cohost co organizer organiser moderator interviewer presenter owner operator me you \
                               he him his iphone ipad phone laptop";

impl<'a> Operators<'a> {
    pub fn of(settings: &'a TestimonialSettings) -> Self {
        Self(settings.operators.as_deref())
    }

    pub fn include(self, speaker: &str) -> bool {
        let is_beside = |word: &str| {
            word.len() <= 1
                || word.eq_ignore_ascii_case(DEFAULT_OPERATOR)
                || BESIDE_THE_HOST.split(' ').any(|known| known == word)
        };
        let name = speaker.split('@').next().unwrap_or(speaker);
        self.are_named_in(speaker) && (self.0.is_some() || name_words(name).split('-').all(is_beside))
    }

    /// Whole words in any case, so that "robert (host)" names Robert and "Roberta" does not.
    pub fn are_named_in(self, speaker: &str) -> bool {
        let speaker = name_words(speaker);
        let is_in_it = |name: &str| Some(name_words(name)).is_some_and(|name| name != "--" && speaker.contains(&name));
        self.0.map_or_else(|| is_in_it(DEFAULT_OPERATOR), |names| names.iter().any(|name| is_in_it(name)))
    }

    /// However an operator's name is typed before a colon, their words must not pass as the last speaker's.
    pub fn label(self, line: &str) -> Option<(&str, &str)> {
        line.split_once(": ")
            .filter(|(name, _)| name.split(' ').count() <= 2 && self.are_named_in(name))
            .map(|(name, said)| (name.trim_matches(['*', '_']), said))
    }

    /// `None` once the settings name the operators.
    pub fn default_notice(self) -> Option<Problem> {
        let cause = format!(
            "no operator is set, so the default is in use: only a {DEFAULT_OPERATOR} with no surname is left out"
        );
        let remedy = format!("name your own side as `testimonials.operators: [Your Name]` in {}", settings::PATH);
        self.0.is_none().then(|| Problem::warning(cause, remedy))
    }
}

fn name_words(name: &str) -> String {
    format!("-{}-", slug(&name.nfkc().collect::<String>()))
}

/// Whether two names share a word, or either is a placeholder.
pub fn may_be_one(a: &str, b: &str) -> bool {
    is_unknown(a) || is_unknown(b) || slug(a).split('-').any(|word| slug(b).split('-').any(|other| word == other))
}
