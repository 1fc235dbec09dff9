//! How long a run waits for its remote. Ordinary replies and large, steady downloads cost nothing. Every other wait
//! comes out of one allowance for the whole run, so that no number of slow requests or retries can hold it up.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::Failure;

pub static OF_THE_RUN: Deadline = Deadline::new(Duration::from_secs(130), Duration::from_secs(10));

/// Git's server sends something every five seconds while it works, and GitHub's API gives up after ten.
const LONGEST_SILENCE: Duration = Duration::from_secs(40);
/// A slower transfer is a trickle.
const STEADY_BYTES_A_SECOND: f64 = 30_000.0;

pub struct Deadline {
    allowance: Mutex<Duration>,
    ordinary_reply: Duration,
}

impl Deadline {
    pub const fn new(allowance: Duration, ordinary_reply: Duration) -> Self {
        Self { allowance: Mutex::new(allowance), ordinary_reply }
    }

    fn left(&self) -> Duration {
        *self.allowance.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn spend(&self, time: Duration) {
        let mut left = self.allowance.lock().unwrap_or_else(PoisonError::into_inner);
        *left = left.saturating_sub(time);
    }

    pub fn has_passed(&self) -> bool {
        self.left().is_zero()
    }

    /// For a request with a body of this many bytes.
    pub fn start(&'static self, bytes: usize) -> Result<Timer, Failure> {
        if self.has_passed() {
            return Err(Failure::Timeout);
        }
        Ok(Timer { deadline: self, free: self.ordinary_reply + time_for(bytes) })
    }
}

/// Times the waits of one request.
pub struct Timer {
    deadline: &'static Deadline,
    /// How much longer it may wait at no cost.
    free: Duration,
}

impl Timer {
    /// `None` once the sender is done.
    pub fn receive<T>(&mut self, from: &Receiver<T>) -> Result<Option<T>, Failure> {
        let longest = (self.free + self.deadline.left()).min(self.free.max(LONGEST_SILENCE));
        let start = Instant::now();
        let received = from.recv_timeout(longest);
        let waited = start.elapsed();
        if longest.is_zero() || matches!(received, Err(RecvTimeoutError::Timeout)) {
            self.deadline.spend(waited);
            return Err(Failure::Timeout);
        }
        self.deadline.spend(waited.saturating_sub(self.free));
        self.free = self.free.saturating_sub(waited);
        Ok(received.ok())
    }

    /// A fast start does not pay for a later trickle.
    pub fn count(&mut self, bytes: usize) {
        self.free = (self.free + time_for(bytes)).min(self.deadline.ordinary_reply);
    }
}

fn time_for(bytes: usize) -> Duration {
    Duration::from_secs_f64(bytes as f64 / STEADY_BYTES_A_SECOND)
}
