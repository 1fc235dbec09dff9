//! How long we wait between writes, and the one policy for trying again.

use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBackoff, ExponentialBuilder};

use crate::problem::Problem;

const VARIABLE: &str = "SIGNAL_VERDICT_PAUSE_MS";
/// A server that asks for a longer pause is left for the next run.
pub const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// The unit of every wait that is ours to choose: a second, unless the environment or a provider's pace says otherwise.
#[derive(Debug, Clone, Copy)]
pub struct Wait(pub Duration);

impl Wait {
    pub fn from_env() -> Result<Self, Problem> {
        let invalid = |_| Problem::error(format!("{VARIABLE} is not a number of milliseconds"), "set it to, say, 1000");
        let millis: u32 =
            crate::process::environment::variable(VARIABLE).map_or(Ok(1000), |text| text.parse().map_err(invalid))?;
        Ok(Self(Duration::from_millis(millis.into())))
    }

    pub fn times(self, units: u32) -> Duration {
        self.0 * units
    }

    /// The waits double from one unit up to 16. Each is up to half shorter by chance, so that two runs fall out of step.
    pub fn retries(self, attempts: u32) -> Retries {
        let waits = ExponentialBuilder::new()
            .with_min_delay(self.0 / 2)
            .with_max_delay(self.times(8))
            .with_jitter()
            .with_max_times(attempts.saturating_sub(1) as usize);
        Retries { waits: waits.build(), longest: LONGEST_WAIT }
    }
}

/// The attempts that are left for one request.
#[derive(Debug)]
pub struct Retries {
    waits: ExponentialBackoff,
    longest: Duration,
}

impl Retries {
    pub fn waiting_at_most(self, longest: Duration) -> Self {
        Self { longest, ..self }
    }

    /// The wait before the next attempt, if there is to be one. What the server `asked` for overrules our own.
    pub fn next_wait(&mut self, asked: Option<Duration>) -> Option<Duration> {
        let own = self.waits.next()?.min(self.longest);
        Some(asked.unwrap_or(own)).filter(|wait| *wait <= self.longest)
    }

    /// Waits for the next attempt, and says whether there is one.
    pub fn wait(&mut self, asked: Option<Duration>) -> bool {
        self.next_wait(asked).map(std::thread::sleep).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SECOND: Wait = Wait(Duration::from_secs(1));

    #[test]
    fn waits_double_up_to_16_units_and_end_with_the_attempts() {
        let mut retries = SECOND.retries(7);
        for most in [1, 2, 4, 8, 16, 16].map(|units| SECOND.times(units)) {
            assert!((most / 2..=most).contains(&retries.next_wait(None).unwrap()), "{most:?}");
        }
        assert_eq!(retries.next_wait(None), None);
    }

    #[test]
    fn the_servers_wait_is_kept_unless_it_is_too_long() {
        let after = |seconds| SECOND.retries(2).next_wait(Some(SECOND.times(seconds)));
        assert_eq!([after(0), after(60), after(61)], [Some(Duration::ZERO), Some(LONGEST_WAIT), None]);
    }
}
