//! What the process is given and where it prints: the environment and the terminal.

pub mod console;
pub mod environment;
pub mod progress;

/// Does both at once. Neither runs in rayon's pool, so each may wait for the pool, or for what the other is reading.
pub fn beside<A, B: Send>(first: impl FnOnce() -> A, second: impl FnOnce() -> B + Send) -> (A, B) {
    std::thread::scope(|scope| {
        let second = scope.spawn(second);
        (first(), second.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
