//! The report as one page. It reads well without its script.

mod charts;
mod detail;
mod jobs;
mod options;
mod passages;
mod quotes;

use maud::html;

use super::{Report, notes, trackers};
use crate::document::{html, text};
use crate::formats::text::shorten;

const SCRIPT: &str = include_str!("page.js");

pub fn render(report: &Report, repository: &str) -> String {
    let repository = shorten(repository, 100);
    let mut tracked = report.unseen_unless_told();
    tracked.section(trackers::TITLE, trackers::blocks(report));
    let body = html! {
        header.masthead {
            b { (text(&repository).linked(report.web.as_ref().map(|web| web.repository.clone()))) }
            span { (text(format!("Fleet report, {}", report.date))) }
        }
        (report.answer().html())
        (options::planner(report))
        (jobs::section(report))
        (tracked.html())
        @if let Some(overview) = &report.testimonials { (quotes::section(report, overview)) }
        (notes::method(report).html())
    };
    html::page(&format!("{repository}: fleet report, {}", report.date), &body, SCRIPT)
}
