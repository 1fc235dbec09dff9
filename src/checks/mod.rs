//! What follows from what was found: the rules of each check, and the files that it keeps.

pub mod beats;
pub mod judge;
pub mod testimonials;
