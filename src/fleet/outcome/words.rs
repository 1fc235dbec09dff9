//! What each word of a run's text means.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::formats::lists::Lists;

/// A set of meanings. One word may have several.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Meaning(u64);

impl Meaning {
    /// Whether it has any of these.
    pub fn is(self, any: Self) -> bool {
        self.0 & any.0 != 0
    }

    /// Whether it has none but these.
    pub fn is_only(self, these: Self) -> bool {
        self.0 & !these.0 == 0
    }
}

impl std::ops::BitOr for Meaning {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Gives each meaning a constant. Its words are the list of that name in `words.txt`.
macro_rules! meanings {
    ($($name:ident)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "each is named after its constant")]
        enum Bit { $($name),* }
        $(pub const $name: Meaning = Meaning(1 << Bit::$name as u32);)*
        const MEANINGS: &[(Meaning, &str)] = &[$(($name, stringify!($name))),*];
    };
}

meanings! {
    NO ZERO NOTHING ALL JOINT SUBJECT FILLER OWN STORY OTHER_TIME ALREADY DATE RAN NOTICE CHANNEL SENT TOLD HELD SHIPPED
    WROTE MADE BOOKKEEPING WORK DELIVERY GAVE_UP LOOKED COUNT NEW NEWS NEEDED SILENT ELSE SAME MISHAP CLEAR MOVED
    HANDLED UNDER LIMIT EMPTY OK ACCESS TOKEN INPUT MATERIAL FILE SOURCE ABSENT FROM PROVIDED SET_UP REFUSED FAILED
    UNABLE COULD WORKAROUND COUNTER AGAIN
}

const LISTS: Lists = Lists::new(include_str!("words.txt"));
/// Longer than any word of the lists.
const LONGEST: usize = 16;

/// `word` is ASCII, as [`super::clause::split_word`] cuts it.
pub fn meaning_of(word: &str) -> Meaning {
    static WORDS: LazyLock<FxHashMap<(u128, usize), Meaning>> = LazyLock::new(|| {
        let mut words = FxHashMap::<_, Meaning>::default();
        for (meaning, name) in MEANINGS {
            for word in LISTS.get(&name.to_lowercase()).words() {
                let known = words.entry(key(word)).or_default();
                *known = *known | *meaning;
            }
        }
        words
    });
    match word.as_bytes() {
        [b'2', b'0', _, _, b'-', _, _, b'-', ..] => DATE,
        [.., b'.', b'j', b's', b'o', b'n'] => BOOKKEEPING,
        [.., b'.', b'm', b'd'] | [.., b'.', b'y', b'm', b'l'] | [.., b'.', b'y', b'a', b'm', b'l'] => FILE,
        [b'1'..=b'9'] | [b'1'..=b'9', b'0'..=b'9'] => COUNT,
        [b'1'..=b'9', b'0'..=b'9', b'0'..=b'9'] => WORDS.get(&key(word)).copied().unwrap_or(COUNT),
        [b'0', b'.', b'0', b'0'] => NO | ZERO,
        [b'0'..=b'9', .., b'0'..=b'9', b's'] | [b'0'..=b'9', b's'] => FILLER,
        _ if is_constant(word) && names_a_setting(word) => TOKEN | ACCESS | OWN,
        // A `self-notify` is a `notify`.
        _ => {
            let listed = |word: &str| (word.len() <= LONGEST).then(|| WORDS.get(&key(word)).copied()).flatten();
            let by_last_part = || {
                listed(&word[word.bytes().rposition(|byte| byte == b'-')? + 1..]).filter(|meaning| meaning.is(NOTICE))
            };
            listed(word).or_else(by_last_part).unwrap_or_default()
        }
    }
}

/// A word in lower case as one number, which is quicker to look up than text. Its ends overlap, so no loop is needed.
fn key(word: &str) -> (u128, usize) {
    let bytes = word.as_bytes();
    let ends = match (bytes.first_chunk().zip(bytes.last_chunk()), bytes.first_chunk().zip(bytes.last_chunk())) {
        (Some((first, last)), _) => {
            u128::from(u64::from_le_bytes(*first)) << 64 | u128::from(u64::from_le_bytes(*last))
        }
        (_, Some((first, last))) => {
            u128::from(u32::from_le_bytes(*first)) << 32 | u128::from(u32::from_le_bytes(*last))
        }
        _ => [0, bytes.len() / 2, bytes.len().wrapping_sub(1)]
            .iter()
            .fold(0, |key, at| key << 8 | u128::from(bytes.get(*at).copied().unwrap_or(0))),
    };
    (ends | (u128::MAX / 255 * 0x20), bytes.len())
}

/// Such as `SWEEP_OK` or `API_KEY`.
pub fn is_constant(word: &str) -> bool {
    word.as_bytes().first().is_some_and(u8::is_ascii_uppercase)
        && word.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
        && word.bytes().any(|byte| byte == b'_')
}

/// Whether a constant is an environment variable, and no end marker.
pub fn names_a_setting(constant: &str) -> bool {
    const ENDINGS: [&str; 10] = ["KEY", "TOKEN", "SECRET", "PAT", "PASSWORD", "URL", "ID", "JWT", "HOST", "ADDRESS"];
    let mut parts = constant.rsplit('_');
    let is_setting = parts.next().is_some_and(|last| ENDINGS.contains(&last)) || constant.starts_with("GH_");
    is_setting && !parts.any(|part| matches!(part, "NO" | "MISSING" | "BAD" | "INVALID"))
}
