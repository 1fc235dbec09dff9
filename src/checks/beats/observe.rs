//! Asking the news providers about each open thread.

use super::start::Start;
use crate::change::Given;
use crate::problem::Problems;
use crate::services::news::Replies;

pub fn ask(given: Given<'_>, replies: &mut Replies) -> anyhow::Result<()> {
    // Deciding reads the same files, and reports their warnings.
    let start = Start::read(given, &mut Problems::default())?;
    replies.fetch_missing(given.settings, &start.questions);
    Ok(())
}
