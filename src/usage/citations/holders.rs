//! Who had a fact before an article did, and how much of the credit for it is each tracker's.

use super::extract::Place;
use super::facts::FactKind;
use super::writings::Moment;
use crate::formats::date::Date;

/// What is left of the credit for each job that had a fact before the tracker.
const SECOND_HAND: f32 = 0.5;
/// How fast the credit falls with each other job that has a fact, and each further day on which a name is repeated.
const PER_OTHER_JOB: f32 = 0.2;
const PER_REPEAT: f32 = 0.1;
/// The same for each further day on which anyone has a title or a link to a project, which may be an everyday one.
const PER_DAY_OF_MARK: f32 = 0.3;
/// A job that gives a figure on this many days measures it, though an article or a recap had it before.
const REGULAR_DAYS: u32 = 3;
/// A word with figures of one size is wholly a job's own after this many.
const MEASURED_DAYS: f32 = 6.0;

/// What a claim needs of a writing, small enough that all of them stay in the processor's cache.
#[derive(Debug, Clone, Copy)]
pub struct Byline {
    /// The same number for all that one job wrote, and one for all outward articles.
    pub author: u32,
    pub subject: Option<u32>,
    pub moment: Moment,
    pub is_outward: bool,
    pub is_recap: bool,
}

impl Byline {
    /// `open` tells of each tracker whether it is still looked for.
    pub fn is_of_any(&self, open: &[bool]) -> bool {
        self.subject.is_some_and(|subject| open[subject as usize])
    }
}

/// A tracker's claim to be where an article got a fact.
#[derive(Debug, Clone, Copy)]
pub struct Claim {
    pub subject: usize,
    /// From 0 to 1.
    pub credit: f32,
    /// Another job gave this figure or item first, or measures this more often.
    pub is_anothers: bool,
    /// It stands in the tracker's instructions.
    pub is_given: bool,
    /// How many other jobs had the fact first, and how many have it at all.
    pub earlier: u32,
    pub others: u32,
    /// The tracker's first and last output with it.
    pub first: Place,
    pub latest: Place,
}

impl Claim {
    /// Whether it was told the fact, or another job had it first and the tracker does not measure it.
    pub fn is_copied(&self) -> bool {
        self.is_given || self.earlier > 0 && self.credit <= SECOND_HAND
    }
}

/// The authors of one fact, in the order in which they first had it.
#[derive(Default)]
pub struct Holders {
    all: Vec<Holder>,
    /// The last day on which a source had the fact.
    sourced_on: Option<Date>,
}

struct Holder {
    first: Moment,
    last: Byline,
    earliest: Place,
    latest: Place,
    days: u32,
    /// Those of its days on which no other source had the fact before it.
    days_first: u32,
}

impl Holder {
    fn is_source(&self) -> bool {
        !self.last.is_outward && !self.last.is_recap
    }

    /// How much a figure is its own to measure.
    fn standing(&self) -> u32 {
        self.days + self.days_first
    }
}

impl Holders {
    pub fn clear(&mut self) {
        self.all.clear();
        self.sourced_on = None;
    }

    /// Oldest first.
    pub fn add(&mut self, byline: Byline, place: Place) {
        let is_first = self.sourced_on != Some(byline.moment.date);
        if !byline.is_outward && !byline.is_recap {
            self.sourced_on = Some(byline.moment.date);
        }
        match self.all.iter_mut().find(|holder| holder.last.author == byline.author) {
            Some(holder) => {
                holder.days += u32::from(holder.last.moment.date < byline.moment.date);
                holder.days_first += u32::from(is_first);
                (holder.last, holder.latest) = (byline, place);
            }
            None => self.all.push(Holder {
                first: byline.moment,
                last: byline,
                earliest: place,
                latest: place,
                days: 1,
                days_first: is_first.into(),
            }),
        }
    }

    /// `is_item` says that a mark is of one notice or post, and not of a project or a site.
    pub fn claims(&self, kind: FactKind, is_item: bool, open: &[bool]) -> impl Iterator<Item = Claim> {
        self.all.iter().filter(|holder| holder.last.is_of_any(open)).filter_map(move |holder| {
            let subject = holder.last.subject? as usize;
            let earlier = || self.all.iter().filter(|other| other.first < holder.first);
            let is_published = earlier().any(|other| other.last.is_outward);
            let (earlier, others) = (earlier().count() as u32, self.sources_besides(holder).count() as u32);
            let for_order = if is_published { 0.0 } else { SECOND_HAND.powi(earlier as i32) };
            let fall = |step: f32, count: u32| 1.0 / (1.0 + step * count as f32);
            let credit = match kind {
                FactKind::Mark(_) if is_item => for_order.powi(2),
                FactKind::Mark(_) => for_order.powi(2) * fall(PER_DAY_OF_MARK, self.further_days(holder)),
                FactKind::Measure => self.for_regularity(holder) * (holder.days as f32 / MEASURED_DAYS).min(1.0),
                // A table of past readings gives one on many days.
                FactKind::ExactFigure if self.sources_besides(holder).any(|it| it.first.date < holder.first.date) => {
                    for_order * fall(PER_OTHER_JOB, others)
                }
                _ if kind.is_figure() => (for_order * fall(PER_OTHER_JOB, others)).max(self.for_regularity(holder)),
                _ => for_order * fall(PER_OTHER_JOB, others) * fall(PER_REPEAT, holder.days - 1),
            };
            let outranks = |other: &Holder| other.days >= REGULAR_DAYS && other.standing() > holder.standing();
            let is_second = || self.sources_besides(holder).any(|it| it.first < holder.first);
            let is_anothers = credit < 0.5
                && match kind {
                    FactKind::Measure => self.sources_besides(holder).any(outranks),
                    FactKind::ExactFigure => is_second(),
                    FactKind::Mark(_) => is_item && is_second(),
                    _ => false,
                };
            (credit > 0.0 || is_anothers).then_some(Claim {
                is_anothers,
                is_given: false,
                subject,
                credit,
                earlier,
                others,
                first: holder.earliest,
                latest: holder.latest,
            })
        })
    }

    /// Articles and recaps repeat what others found, which takes nothing from the finder.
    fn sources_besides<'a>(&'a self, holder: &'a Holder) -> impl Iterator<Item = &'a Holder> {
        self.all.iter().filter(|other| other.is_source() && other.last.author != holder.last.author)
    }

    /// The days of all authors but recaps, less the holder's first.
    fn further_days(&self, holder: &Holder) -> u32 {
        let counted = self.all.iter().filter(|other| !other.last.is_recap || other.last.author == holder.last.author);
        counted.map(|other| other.days).sum::<u32>() - 1
    }

    /// Whole for the job that gives a figure on most days, and is most often the first to.
    fn for_regularity(&self, holder: &Holder) -> f32 {
        if holder.days < REGULAR_DAYS {
            return 0.0;
        }
        let most = self.sources_besides(holder).map(Holder::standing).fold(holder.standing(), u32::max);
        (holder.standing() as f32 / most as f32).powi(4)
    }
}
