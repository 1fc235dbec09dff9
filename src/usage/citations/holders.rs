//! Who had a fact before an article did, and how much of the credit for it is each tracker's.

use super::extract::Place;
use super::facts::FactKind;
use super::writings::Moment;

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

/// A tracker's claim to be where an article got a fact.
#[derive(Debug, Clone, Copy)]
pub struct Claim {
    pub subject: usize,
    /// From 0 to 1.
    pub credit: f32,
    /// How many other jobs had the fact first, and how many have it at all.
    pub earlier: u32,
    pub others: u32,
    /// The tracker's last output with it.
    pub latest: Place,
}

/// The authors of one fact, in the order in which they first had it.
#[derive(Default)]
pub struct Holders(Vec<Holder>);

struct Holder {
    first: Moment,
    last: Byline,
    latest: Place,
    days: u32,
}

impl Holders {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Oldest first.
    pub fn add(&mut self, byline: Byline, place: Place) {
        match self.0.iter_mut().find(|holder| holder.last.author == byline.author) {
            Some(holder) => {
                holder.days += u32::from(holder.last.moment.date < byline.moment.date);
                (holder.last, holder.latest) = (byline, place);
            }
            None => self.0.push(Holder { first: byline.moment, last: byline, latest: place, days: 1 }),
        }
    }

    /// `is_item` says that a mark is of one notice or post, and not of a project or a site.
    pub fn claims(&self, kind: FactKind, is_item: bool) -> impl Iterator<Item = Claim> {
        self.0.iter().filter_map(move |holder| {
            let subject = holder.last.subject? as usize;
            let earlier = || self.0.iter().filter(|other| other.first < holder.first);
            let is_published = earlier().any(|other| other.last.is_outward);
            let (earlier, others) = (earlier().count() as u32, self.sources_besides(holder).count() as u32);
            let for_order = if is_published { 0.0 } else { SECOND_HAND.powi(earlier as i32) };
            let fall = |step: f32, count: u32| 1.0 / (1.0 + step * count as f32);
            let credit = match kind {
                FactKind::Mark(_) if is_item => for_order.powi(2),
                FactKind::Mark(_) => for_order.powi(2) * fall(PER_DAY_OF_MARK, self.further_days(holder)),
                FactKind::Measure => self.for_regularity(holder) * (holder.days as f32 / MEASURED_DAYS).min(1.0),
                _ if kind.is_figure() => (for_order * fall(PER_OTHER_JOB, others)).max(self.for_regularity(holder)),
                _ => for_order * fall(PER_OTHER_JOB, others) * fall(PER_REPEAT, holder.days - 1),
            };
            (credit > 0.0).then_some(Claim { subject, credit, earlier, others, latest: holder.latest })
        })
    }

    /// Articles and recaps repeat what others found, which takes nothing from the finder.
    fn sources_besides<'a>(&'a self, holder: &'a Holder) -> impl Iterator<Item = &'a Holder> {
        let is_source = |other: &&Holder| !other.last.is_outward && !other.last.is_recap;
        self.0.iter().filter(is_source).filter(|other| other.last.author != holder.last.author)
    }

    /// The days of all authors but recaps, less the holder's first.
    fn further_days(&self, holder: &Holder) -> u32 {
        let counted = self.0.iter().filter(|other| !other.last.is_recap || other.last.author == holder.last.author);
        counted.map(|other| other.days).sum::<u32>() - 1
    }

    /// Whole for the job that gives a figure on most days, and before any other that does so regularly.
    fn for_regularity(&self, holder: &Holder) -> f32 {
        if holder.days < REGULAR_DAYS {
            return 0.0;
        }
        let most = self.sources_besides(holder).map(|other| other.days).fold(holder.days, u32::max);
        let earlier = self.sources_besides(holder).filter(|it| it.first < holder.first && it.days >= REGULAR_DAYS);
        (holder.days as f32 / most as f32).powi(4) * SECOND_HAND.powi(earlier.count() as i32)
    }
}
