//! How long delivery waits between writes and before trying again.

use std::time::Duration;

use crate::problem::Problem;

const VARIABLE: &str = "SIGNAL_VERDICT_PAUSE_MS";

/// The unit of every wait that is ours to choose: a second, unless the environment says otherwise.
#[derive(Debug, Clone, Copy)]
pub struct Wait(Duration);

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

    /// Doubles with each failure up to 16 units. It is partly random, so that two runs fall out of step.
    pub fn backoff(self, failures: u32) -> Duration {
        self.times(1 << failures.saturating_sub(1).min(4)).mul_f64(0.5 + fastrand::f64() / 2.0)
    }
}
