//! The lines of the weekly message that are about jobs.

use super::advice::effect;
use super::notification::LIMIT;
use crate::assess::{Advice, JobVerdict, News};
use crate::change::{Message, Proposal, PullLink, SendWhen, Voiced};
use crate::formats::date::Date;
use crate::formats::text::{list_with_more, shorten};

const NAMES_SHOWN: usize = 3;
const NAMES_LENGTH: usize = 70;
const REASON_LENGTH: usize = 130;

/// Empty if there is nothing new.
pub fn paragraph(news: &News<'_>, silent_since: Option<Date>) -> String {
    let others = news.advice.iter().skip(1).map(|(job, advice)| format!("{} {}", advice.action, job.name));
    let stopped = match silent_since {
        Some(day) => format!("no job has run since {day}. check the scheduler."),
        None => format!("no longer running: {}", names(news.stopped.iter().map(|job| job.name.to_string()).collect())),
    };
    let unreviewed = names(news.unreviewed.iter().map(ToString::to_string).collect());
    let lines = [
        news.advice.first().map(|(job, advice)| dearest(job, advice)),
        news.advice.first().and_then(|(_, advice)| request(advice)),
        (news.advice.len() > 1).then(|| format!("also: {}", names(others.collect()))),
        (!news.stopped.is_empty()).then_some(stopped),
        (!news.unreviewed.is_empty())
            .then(|| format!("new tracker, not under review: {unreviewed}. run init to add it.")),
    ];
    lines.into_iter().flatten().collect::<Vec<_>>().join("\n")
}

/// As many as fit, and a count of the rest.
fn names(names: Vec<String>) -> String {
    let mut lists = (1..=NAMES_SHOWN).rev().map(|shown| list_with_more(&names, shown));
    let fitting = lists.find(|list| list.chars().count() <= NAMES_LENGTH);
    fitting.unwrap_or_else(|| shorten(&list_with_more(&names, 1), NAMES_LENGTH))
}

/// The whole message, in a week that counts no tracker.
pub fn message(today: Date, paragraph: &str) -> Option<Message> {
    let message = Message::new(format!("signal verdict — {today}\n\n{paragraph}"), LIMIT, Voiced::Whole);
    (!paragraph.is_empty()).then_some(Message { when: SendWhen::FilesChangedOrPullOpened, ..message })
}

/// The request for the dearest edit gives way to its pull request, once there is one.
pub fn with_links(mut message: Message, news: &News<'_>, proposals: &[Proposal]) -> Message {
    let link = news
        .advice
        .first()
        .and_then(|(job, advice)| Some(PullLink { proposal: advice.key(&job.name), in_place_of: request(advice)? }));
    message.links.extend(link.filter(|link| proposals.iter().any(|proposal| proposal.key == link.proposal)));
    message
}

fn dearest(job: &JobVerdict, advice: &Advice) -> String {
    let effect = effect(advice).map(|effect| format!(" ({effect})")).unwrap_or_default();
    format!("{} {}{effect}: {}", advice.action, job.name, advice.why.within(REASON_LENGTH))
}

fn request(advice: &Advice) -> Option<String> {
    advice.command.as_ref().map(|command| format!("to do it, run: {command}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_gives_way_before_the_count_of_the_rest_is_cut() {
        let all = (1..=6).map(|n| format!("pause harbour-watch-{n}")).collect();
        assert_eq!(names(all), "pause harbour-watch-1, pause harbour-watch-2, +4 more");
    }
}
