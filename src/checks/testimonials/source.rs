//! A file that the user names: a transcript or a list.

use super::list::{self, Rows};
use super::speaker::Operators;
use super::transcript::{self, Turn};
use crate::problem::Problem;
use crate::settings::testimonials::TestimonialSettings;

#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

pub enum Contents {
    Transcript(Vec<Turn>),
    List(Rows),
}

impl Source {
    pub fn contents(&self, settings: &TestimonialSettings) -> Result<Contents, Problem> {
        match list::is_list(&self.name) {
            true => list::parse(&self.name, &self.text, &settings.columns).map(Contents::List),
            false => Ok(Contents::Transcript(transcript::parse(&self.text, Operators::of(settings)))),
        }
    }
}
