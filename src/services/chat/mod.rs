//! Posting a message to Telegram, Discord, Slack or e-mail.

mod channel;
mod format;
mod post;

pub use channel::prepare;
