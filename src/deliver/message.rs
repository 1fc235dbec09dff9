//! Sending a check's message: when, and with which addresses of pull requests in it.

use super::receipt::{PullOutcome, PullRequest, Receipt};
use super::{Request, notify, voice};
use crate::change::{Message, PullRequestDraft, SendWhen};
use crate::formats::secret::redact;
use crate::problem::Problems;
use crate::repo::Snapshot;
use crate::settings::Settings;

/// Sends the message, and notes that in `receipt`.
pub fn announce(
    check: &str,
    request: Request<'_>,
    message: &Message,
    snapshot: &Snapshot,
    settings: &Settings,
    receipt: &mut Receipt,
    warnings: &mut Problems,
) {
    let text = redact(&voice::reword(message, snapshot, settings, warnings).text).into_owned();
    let prefix = (request.subject_prefix)(snapshot);
    receipt.is_unheard = notify::send(request.root, settings, check, request.today, prefix, &text, warnings);
    receipt.notification = Some(text);
}

/// Whether the message can be sent only once the pull requests are settled.
pub fn awaits_links(message: &Message, proposals: &[PullRequestDraft]) -> bool {
    message.links.iter().any(|link| proposals.iter().any(|proposal| proposal.key == link.proposal))
}

/// Whether a run that changed no file has a reason to send the message.
pub fn is_news(message: &Message, pulls: &[PullRequest]) -> bool {
    match message.when {
        SendWhen::FilesChanged => false,
        SendWhen::FilesChangedOrPullOpened => pulls.iter().any(|pull| pull.outcome == PullOutcome::Opened),
        SendWhen::Always => true,
    }
}

/// An address that would make the message too long gives way to the pull request's number.
pub fn with_links(message: &Message, pulls: &[PullRequest]) -> Message {
    let mut text = message.text.clone();
    // From the end, since the same words may stand for several proposals.
    let mut end = text.len();
    for link in message.links.iter().rev() {
        let Some(start) = text[..end].rfind(&link.in_place_of) else { continue };
        end = start;
        let is_open = |pull: &&PullRequest| pull.key == link.proposal && pull.outcome != PullOutcome::Withdrawn;
        let Some(PullRequest { number: Some(number), url: Some(url), .. }) = pulls.iter().find(is_open) else {
            continue;
        };
        let with = |words: &str| [&text[..start], words, &text[start + link.in_place_of.len()..]].concat();
        let fits = |text: &String| text.encode_utf16().count() + 1 < message.limit;
        text = [with(url), with(&format!("pull request #{number}"))].into_iter().find(fits).unwrap_or(text);
    }
    Message { text, ..message.clone() }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::change::{ProposalKey, PullLink, Voiced};

    #[test]
    fn each_link_is_an_address_or_else_a_number_or_else_its_own_words() {
        let key = |name: &str| ProposalKey(name.to_owned());
        let link = |name| PullLink { proposal: key(name), in_place_of: "see the dashboard".to_owned() };
        let pull = |name, outcome, number: Option<u64>| PullRequest {
            number,
            url: number.map(|number| format!("https://example.org/acme/agent/pull/{number}")),
            ..PullRequest::new("branch", key(name), "Title".to_owned(), outcome)
        };
        let pulls = [pull("a", PullOutcome::Opened, Some(7)), pull("b", PullOutcome::ByHand, None)];
        let filled = |limit| {
            let plain = Message::new("a: see the dashboard, b: see the dashboard".to_owned(), limit, Voiced::Plain);
            with_links(&Message { links: vec![link("a"), link("b")], ..plain }, &pulls).text
        };
        assert_eq!(filled(100), "a: https://example.org/acme/agent/pull/7, b: see the dashboard");
        assert_eq!(filled(50), "a: pull request #7, b: see the dashboard");
    }
}
