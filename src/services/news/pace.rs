//! Keeping all the requests to one provider, retries included, within its rate limit.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use ureq::http::StatusCode;

use crate::services::http::{Failure, Reply, is_transient};
use crate::services::wait::{LONGEST_WAIT, Wait};

const ATTEMPTS: u32 = 3;
/// After this many failed attempts in a row, the provider is taken to be down.
const MOST_FAILURES: u32 = 6;

pub struct Pace {
    interval: Duration,
    state: Mutex<State>,
}

struct State {
    opens: Instant,
    failures: u32,
}

impl Pace {
    pub fn new(interval: Duration) -> Self {
        Self { interval, state: Mutex::new(State { opens: Instant::now(), failures: 0 }) }
    }

    /// The last attempt's result, or `None` if the provider was down before the first.
    pub fn send(&self, request: impl Fn() -> Result<Reply, Failure>) -> Option<Result<Reply, Failure>> {
        let (mut last, mut retries) = (None, Wait(self.interval).retries(ATTEMPTS));
        while self.wait_for_turn() {
            let result = last.insert(request());
            if result.as_ref().is_ok_and(|reply| reply.status == StatusCode::PAYMENT_REQUIRED) {
                self.state().failures = MOST_FAILURES;
                break;
            }
            if !is_transient(result) {
                self.state().record_answer();
                break;
            }
            let asked = result.as_ref().ok().and_then(Reply::retry_after);
            // The pause holds for every request to this provider, so it is kept in the shared state.
            let wait = retries.next_wait(asked);
            self.state().record_failure(asked.or(wait).unwrap_or_default());
            if wait.is_none() {
                break;
            }
        }
        last
    }

    fn wait_for_turn(&self) -> bool {
        loop {
            let mut state = self.state();
            let wait = state.opens.saturating_duration_since(Instant::now());
            if state.failures >= MOST_FAILURES {
                return false;
            }
            if wait.is_zero() {
                state.opens = Instant::now() + self.interval;
                return true;
            }
            drop(state);
            std::thread::sleep(wait);
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    /// A request that was already under way does not bring a provider back once it is down.
    fn record_answer(&mut self) {
        if self.failures < MOST_FAILURES {
            self.failures = 0;
        }
    }

    fn record_failure(&mut self, pause: Duration) {
        if pause > LONGEST_WAIT {
            self.failures = MOST_FAILURES;
        } else {
            self.failures += 1;
            self.opens = self.opens.max(Instant::now() + pause);
        }
    }
}
