//! A file that the user names: a transcript or a list.

use super::list::{self, ListRow, ListRows, Standing};
use super::speaker::{Operators, UNKNOWN};
use super::transcript::{self, Turn};
use crate::problem::Problem;
use crate::settings::testimonials::TestimonialSettings;

#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
    /// Only its folder was named.
    pub is_from_folder: bool,
}

pub enum Contents {
    Transcript(Vec<Turn>),
    List(ListRows),
}

impl Source {
    pub fn contents(&self, settings: &TestimonialSettings) -> Result<Contents, Problem> {
        match list::is_list(&self.name) {
            true => self.rows(settings).map(Contents::List),
            false => Ok(Contents::Transcript(transcript::parse(&self.text, Operators::of(settings)))),
        }
    }

    /// JSON or YAML in a folder is often something else, such as a recording's details. A list names its speakers.
    fn rows(&self, settings: &TestimonialSettings) -> Result<ListRows, Problem> {
        let rows = list::parse(&self.name, &self.text, &settings.columns)?;
        let is_wanted = |row: &ListRow| row.speaker != UNKNOWN || row.standing != Standing::Open;
        if !self.is_from_folder || !list::is_data(&self.name) || rows.good.iter().any(is_wanted) {
            return Ok(rows);
        }
        let cause = "this file holds no quote with a speaker, so it is passed over";
        let warning = Problem::warning(cause, "if it is a list of quotes, name the file itself").in_file(&self.name);
        Ok(ListRows { bad: vec![warning], ..ListRows::default() })
    }
}
