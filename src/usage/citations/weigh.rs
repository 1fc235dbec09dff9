//! Weighing every passage of one article for every tracker.

use std::cell::Cell;
use std::ops::Range;

use super::context::{Context, Names};
use super::facts::FactKind;
use super::flaws::Flaw;
use super::keywords::{Keywords, Mention};
use super::parsed::Parsed;
use super::provenance::Provenance;
use super::score::{KeywordSignals, LEAST_TRACE, Signals, WEIGHTS, YOUNG_FLEET};
use super::terms::terms;
use super::traces::{Trace, Traces, strongest, weight_of};
use super::vocabulary::Vocabulary;
use super::{Keep, Subject};
use crate::formats::date::Date;
use crate::formats::language::{Class, Id, Token};
use crate::usage::cues;
use crate::usage::marks::MarkKind;

/// How many tokens on each side of a match are near it, and how many of those tell whose words it stands among.
pub(super) const REACH: usize = 10;
const COMPARED: usize = 6;
/// How many tokens from a keyword a day, a name or a figure makes it part of an event.
const EVENT_REACH: usize = 8;

pub struct Weigher<'a> {
    pub subjects: &'a [Subject],
    pub date: Date,
    pub keywords: &'a Keywords,
    pub names: &'a Names<'a>,
    pub vocabulary: &'a Vocabulary,
    pub parsed: &'a Parsed,
    pub traces: &'a Traces,
    pub provenance: &'a Provenance<'a>,
}

/// A passage that may be a citation of one tracker.
pub struct Candidate<'a> {
    pub subject: usize,
    pub sentence: usize,
    /// The keyword, or else the strongest fact.
    pub span: Range<usize>,
    /// An index into the tracker's keywords.
    pub keyword: Option<usize>,
    pub traces: &'a [Trace],
    pub signals: Signals,
    pub log_odds: f32,
}

impl Candidate<'_> {
    pub fn counts(&self) -> bool {
        self.log_odds > 0.0
    }
}

impl<'a> Weigher<'a> {
    /// Of the trackers that are still `open`. Sorted by tracker, then strongest first.
    pub fn candidates(&self, keep: Keep, open: &[bool]) -> Vec<Candidate<'a>> {
        // To count for its week, an article needs one citation of a tracker and not its strongest.
        let is_settled = Vec::from_iter(open.iter().map(|is_open| Cell::new(!is_open)));
        let settle = |found: &Candidate| is_settled[found.subject].set(keep == Keep::Weeks && found.counts());
        let mentions = self.keywords.find(&self.parsed.folded).into_iter().filter(|it| !is_settled[it.subject].get());
        let mut found: Vec<Candidate> =
            mentions.filter_map(|mention| self.mentioned(mention, keep)).inspect(settle).collect();
        // A sentence in which a sound keyword was weighed has had its facts weighed with it.
        let weighed = found.iter().filter(|found| found.signals.flaw.is_none());
        let mut weighed: Vec<_> = weighed.map(|found| (found.subject, found.sentence)).collect();
        weighed.sort_unstable();
        let is_new = |group: &&[Trace]| weighed.binary_search(&(group[0].claim.subject, group[0].sentence)).is_err();
        let groups = self.traces.groups().filter(|group| !is_settled[group[0].claim.subject].get()).filter(is_new);
        found.extend(groups.filter_map(|group| self.traced(group, keep)).inspect(settle));
        found.sort_by(|a, b| a.subject.cmp(&b.subject).then(b.log_odds.total_cmp(&a.log_odds)));
        found
    }

    fn mentioned(&self, Mention { subject, keyword, span }: Mention, keep: Keep) -> Option<Candidate<'a>> {
        let sentence = self.parsed.sentence_at(span.start)?;
        let context = Context::new(self.parsed, sentence, span.clone(), self.names, subject);
        if !(self.keywords.is_listed(subject, keyword) || context.credits_tracker()) {
            return None;
        }
        let is_too_early = Some(self.date) < self.subjects[subject].first_run && self.vocabulary.size_of(subject) == 0;
        let flaw = is_too_early.then_some(Flaw::TooEarly).or_else(|| context.flaw_of_place());
        let (mut signals, mut traces) = (Signals { flaw, ..Signals::default() }, &[][..]);
        if flaw.is_none() {
            let is_plain = self.keywords.is_plain_word(subject, keyword);
            traces = self.traces.around(subject, sentence, self.parsed);
            let keyword = Some(self.keyword_signals(&context, keyword, traces));
            let own = self.traces.within(subject, sentence..sentence + 1);
            signals = Signals { keyword, ..self.signals(&context, own, context.own()) };
            signals.has_rare_name = !is_plain && self.is_own_name(&context) || self.rare_name(own).is_some();
            // Looking for a flaw is slow, and with no trace nearby none can make a keyword count.
            let may_count = !traces.is_empty() || signals.log_odds(&WEIGHTS) > 0.0;
            if may_count || keep.has_near_misses() {
                signals.flaw = context.flaw_of_wording(is_plain);
            }
            if signals.is_hopeless() {
                (signals, traces) = (Signals { flaw: signals.flaw, ..Signals::default() }, &[]);
            }
        }
        let (keyword, log_odds) = (Some(keyword), signals.log_odds(&WEIGHTS));
        Some(Candidate { subject, sentence, span, keyword, traces, signals, log_odds })
    }

    fn traced(&self, traces: &'a [Trace], keep: Keep) -> Option<Candidate<'a>> {
        let rare_name = self.rare_name(traces);
        let best = strongest(traces).filter(|_| weight_of(traces) >= LEAST_TRACE);
        let best = best.filter(|best| best.weight() > FactKind::Name.weight()).or(rare_name).or(best)?;
        let (subject, sentence, span) = (best.claim.subject, best.sentence, best.fact.span.clone());
        let context = Context::new(self.parsed, sentence, span.clone(), self.names, subject);
        let signals = Signals { has_rare_name: rare_name.is_some(), ..self.signals(&context, traces, &[]) };
        // Most traces are too weak even without a flaw, and looking for one is slow.
        let at_best = Signals { resemblance: signals.resemblance.max(0.0), ..signals };
        let may_count = at_best.log_odds(&WEIGHTS) > 0.0;
        if !(may_count || keep.has_near_misses()) {
            return None;
        }
        let is_mark = matches!(best.fact.kind, FactKind::Mark(_));
        let is_fleets_ticket = best.fact.kind == FactKind::Mark(MarkKind::Identifier) && !self.is_exact(best);
        let is_chance = rare_name.is_none() && self.is_chance(&context, traces, best);
        let flaw = is_chance.then_some(Flaw::Chance).or_else(|| context.flaw_of_fact(is_mark));
        let flaw = flaw.or(is_fleets_ticket.then_some(Flaw::Software));
        let is_in_blocked_run = |place| self.provenance.extract_at(place).is_of_blocked_run();
        let is_blocked =
            may_count && !is_mark && [best.claim.first, best.claim.latest].into_iter().all(is_in_blocked_run);
        let signals = Signals { flaw: is_blocked.then_some(Flaw::Blocked).or(flaw), ..signals };
        let log_odds = signals.log_odds(&WEIGHTS);
        Some(Candidate { subject, sentence, span, keyword: None, traces, signals, log_odds })
    }

    fn keyword_signals(&self, context: &Context, keyword: usize, nearby: &[Trace]) -> KeywordSignals {
        let (subject, vocabulary) = (context.subject, self.vocabulary);
        let is_day = |token: &Token| token.class == Class::Day;
        let opening = self.parsed.tokens[context.sentence.tokens.start].start();
        let names_something = |token: &Token| {
            is_day(token)
                || cues::WEEKDAY.contains(context.word(token))
                || matches!(token.class, Class::Name | Class::Handle) && token.start() > opening
                || token.figure().is_some_and(|figure| !figure.is_small())
        };
        KeywordSignals {
            measure: context.measures().map(|figure| vocabulary.size_lean(subject, figure)).reduce(f32::max),
            has_usual_figure: context.measures().any(|figure| vocabulary.has_size(subject, figure)),
            has_stray_percent: self.keywords.is_plain_word(subject, keyword) && self.has_stray_percent(context, nearby),
            is_among_names: context.is_among_names(),
            dated: context.near(REACH).any(is_day),
            has_event: context.near(EVENT_REACH).any(names_something) || context.near(1).any(Token::is_figure),
            credited: context.credits_tracker(),
            is_attribution: context.is_attribution(),
            traced_nearby: weight_of(nearby),
            familiar_words: self.familiar_words(context),
            is_plain: self.keywords.is_plain_word(subject, keyword),
            commonness: match context.own() {
                [word] if word.is_word() => vocabulary.commonness(subject, word.id),
                _ => 0.0,
            },
            rarity: self.rarity(subject, keyword, context.own()),
        }
    }

    /// The signals that keywords and traces have in common.
    fn signals(&self, context: &Context, traces: &[Trace], keyword: &[Token]) -> Signals {
        let (subject, window) = (context.subject, context.window(COMPARED));
        let resemblance = || {
            let mut around: Vec<Id> = Vec::with_capacity(2 * window.len());
            around.extend(window.iter().flat_map(terms));
            if context.names_tracker() {
                around.retain(|term| !self.names.words_of(subject).contains(term));
            }
            around.sort_unstable();
            around.dedup();
            self.vocabulary.resemblance(subject, &around, keyword)
        };
        let best_credit = |is_wanted: &dyn Fn(&Trace) -> bool| {
            traces.iter().filter(|it| is_wanted(it)).map(|it| it.claim.credit).fold(0.0, f32::max)
        };
        let is_young = self.vocabulary.fleet_size() < YOUNG_FLEET;
        Signals {
            resemblance: if self.vocabulary.size_of(subject) == 0 { 0.0 } else { resemblance() },
            traced: weight_of(traces),
            is_concrete: window.iter().any(|token| token.is_figure() || token.class == Class::Handle),
            best_fact: strongest(traces).map_or(0.0, Trace::weight),
            words_of_origin: strongest(traces).filter(|_| is_young).map_or(0.0, |trace| self.words_of_origin(trace)),
            exact_reuse: best_credit(&|it| self.is_exact(it)),
            usual_measure: best_credit(&|it| it.fact.kind == FactKind::Measure),
            copied: traces.iter().filter(|trace| trace.claim.is_copied()).map(Trace::weight).sum(),
            output_size: self.vocabulary.size_of(subject),
            fleet_size: self.vocabulary.fleet_size(),
            ..Signals::default()
        }
    }

    fn rarity(&self, subject: usize, keyword: usize, tokens: &[Token]) -> f32 {
        if self.keywords.is_plain_word(subject, keyword) {
            return 0.0;
        }
        let uses = tokens.iter().filter(|token| token.is_word());
        let rarest = uses.map(|token| self.vocabulary.uses_by_others(subject, token.id)).min();
        1.0 / (1.0 + (rarest.unwrap_or(0) as f32 / 3.0).powi(2))
    }
}
