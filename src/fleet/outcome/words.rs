//! The English words in which a run tells how it went, by what each one means.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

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

/// Gives each meaning a constant, and lists them with their words in `LISTS`.
macro_rules! meanings {
    ($($(#[$doc:meta])* $name:ident: $words:literal,)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "each is named after its constant")]
        enum Bit { $($name),* }
        $($(#[$doc])* pub const $name: Meaning = Meaning(1 << Bit::$name as u32);)*
        const LISTS: &[(Meaning, &str)] = &[$(($name, $words)),*];
    };
}

meanings! {
    NO: "no not none nothing never zero 0 without neither nor didn't doesn't don't wasn't weren't isn't aren't hasn't
        haven't cannot can't couldn't unable false",
    NOTHING: "nothing anything",
    ALL: "all every everything both",
    /// Ends a clause.
    JOINT: "and but so because although though while",
    /// Stands before a clause's verb without changing what it says.
    SUBJECT: "i we i've we've have then also successfully",
    /// Says nothing of what a clause is about.
    FILLER: "a an the is are was were be been has had it its this that there to of in on at for from by with or as since
        today now still yet any returned returns got github repo",
    /// The run, where it speaks of itself.
    OWN: "i we i've we've my skill script workflow environment sandbox runner",
    /// A label under which a run tells of others.
    STORY: "finding story headline",
    /// Puts the clause outside this run.
    OTHER_TIME: "already earlier last prior previous previously yesterday ago next would will if when until",
    ALREADY: "already",
    /// A day in figures, which no list holds.
    DATE: "",
    /// All that a run says when it only signs the log.
    RAN: "ran run completed complete finished done executed successfully skill at on utc",

    NOTICE: "notification notifications notify notified alert alerts alerted message notice ping email",
    CHANNEL: "channel channels webhook telegram discord slack sandbox sandbox-blocked",
    SENT: "sent send sending staged queued delivered posted notified alerted emailed fired triggered raised yes",
    /// As [`SENT`], even with no [`NOTICE`] beside it.
    TOLD: "sent send delivered emailed",
    HELD: "skipped skip skipping suppressed silent deduped deduplicated withheld",

    /// Work that someone else can now see.
    SHIPPED: "opened built published merged fixed shipped implemented posted pushed filed drafted submitted deployed
        released installed paid",
    /// Work, or else the bookkeeping that a quiet run also does.
    WROTE: "wrote written saved updated added created generated refreshed promoted archived pruned removed consolidated
        rewrote compiled picked selected found summarised summarized triaged labeled labelled replied answered commented
        approved closed assigned refactored translated rotated renewed",
    /// How a run counts its output: `drafts written: 0`.
    MADE: "written queued produced generated drafted",
    /// What is written whatever the run found.
    BOOKKEEPING: "state history log baseline timestamp timestamps cache cursor status",
    WORK: "build make write create do done produce produced complete finish proceed continue run start fetch read scan
        check search generate open send post publish push implement work",
    DELIVERY: "push pushed pushing publish publishing deploy",
    GAVE_UP: "aborted abort aborting stopped stopping stop exited exiting halted skipped skipping skip gave",

    LOOKED: "checked scanned searched polled queried swept looked read fetched monitored inspected",
    /// A number from 1 to 999, in figures too.
    COUNT: "one two three four five six seven eight nine ten",
    NEW: "new",
    /// What a run looks for.
    NEWS: "new fresh change changes changed action actions actionable update updates findings flagged issues activity
        attention results matches candidates kept eligible qualifying qualified anomalies alert alerts gap gaps hits items
        commits crossed met exceeded triggered noteworthy notable significant meaningful relevant news problems
        stalled urgent",
    NEEDED: "needed required necessary warranted",
    SILENT: "silent",
    /// After [`NOTHING`], it implies that there was something.
    ELSE: "else further other more",
    SAME: "unchanged quiet noop no-op duplicate duplicates idle up-to-date all-clear identical silent",
    /// What goes wrong in a run. To have none is not to have found nothing.
    MISHAP: "error errors failure failures warnings retries timeouts duplicate duplicates dupes",
    CLEAR: "clear clean healthy normal nominal green good fine",
    /// As [`CLEAR`], after [`ALL`].
    SOUND: "operational compliant",
    /// As [`SOUND`], after [`INSIDE`].
    BOUNDS: "range limits",
    INSIDE: "in within inside under",
    /// A figure that moved is news, whichever side of a limit it is on.
    MOVED: "fell dropped slipped dipped sank",
    /// With [`ALREADY`], work that an earlier run did.
    HANDLED: "reported seen covered ran run done exists recorded logged processed sent written posted notified flagged
        known handled proposed captured published",
    UNDER: "below under within",
    LIMIT: "threshold thresholds",
    EMPTY: "empty insufficient",
    OK: "ok success",

    /// What a run must be granted.
    ACCESS: "access permission permissions credential credentials creds secret secrets key auth authentication scope",
    /// As [`ACCESS`], but only where it is said to be absent: these words have other uses.
    TOKEN: "token pat env variable var password",
    /// What a run must be given to work on.
    INPUT: "config configuration watchlist registry input inputs lock lockfile",
    /// As [`INPUT`], in an end marker.
    MATERIAL: "target repos sources wallets username file",
    /// A Markdown or YAML file, which no list holds.
    FILE: "",
    SOURCE: "api endpoint endpoints source sources fetch fetches prefetch request requests feed feeds curl login http site server
        401 402 403 429 unreachable rate-limited",
    ABSENT: "missing unset absent invalid expired revoked lacks lacking unconfigured misconfigured exhausted bad required
        requires",
    FROM: "from",
    /// After [`NO`], as [`ABSENT`].
    PROVIDED: "set available found provided present valid exist defined",
    SET_UP: "configured registered setup",
    REFUSED: "blocked denied forbidden unauthorized unauthorised unreachable inaccessible unavailable refused
        rate-limited throttled timed 401 402 403 429",
    FAILED: "failed fail fails failure error errored",
    UNABLE: "cannot can't couldn't unable",
    COULD: "could can able",
    WORKAROUND: "fallback fell instead proceeded partial partially",
}

/// Longer than any word of the lists.
const LONGEST: usize = 16;

/// `word` is ASCII, as [`super::clause::split_word`] cuts it.
pub fn meaning_of(word: &str) -> Meaning {
    static WORDS: LazyLock<FxHashMap<u128, Meaning>> = LazyLock::new(|| {
        let mut words = FxHashMap::<_, Meaning>::default();
        for (meaning, list) in LISTS {
            for word in list.split_whitespace() {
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
        _ if is_constant(word) && names_a_setting(word) => TOKEN | ACCESS | OWN,
        _ if word.len() > LONGEST => Meaning::default(),
        _ => WORDS.get(&key(word)).copied().unwrap_or_default(),
    }
}

/// A word in lower case as one number, which is quicker to look up than text.
fn key(word: &str) -> u128 {
    word.bytes().fold(0, |key, byte| key << 8 | u128::from(byte | 0x20))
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
