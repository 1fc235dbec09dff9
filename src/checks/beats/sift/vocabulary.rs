//! What a title says whatever the thread, worked out once for all threads.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::filler;
use super::rejected::Reason;
use crate::checks::beats::words::{Terms, Verbs};

#[derive(Default)]
pub struct Vocabulary {
    terms: Memo<Terms>,
    /// Only of the titles that are on some thread's topic.
    wordings: Memo<Rc<Wording>>,
}

pub struct Wording {
    pub verbs: Verbs,
    pub filler: Option<Reason>,
    pub musings: usize,
}

impl Vocabulary {
    pub fn terms(&self, text: &str) -> Terms {
        self.terms.get(text, Terms::of)
    }

    pub fn wording(&self, title: &str) -> Rc<Wording> {
        self.wordings.get(title, |title| {
            Rc::new(Wording {
                verbs: Verbs::of(title),
                filler: filler::kind_of(title),
                musings: filler::musings(title),
            })
        })
    }
}

struct Memo<T>(RefCell<FxHashMap<String, T>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(RefCell::default())
    }
}

impl<T: Clone> Memo<T> {
    fn get(&self, text: &str, make: impl Fn(&str) -> T) -> T {
        let mut known = self.0.borrow_mut();
        known.get(text).cloned().unwrap_or_else(|| known.entry(text.to_owned()).or_insert(make(text)).clone())
    }
}
