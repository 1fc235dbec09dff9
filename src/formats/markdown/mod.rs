//! Reading Markdown by source position, and editing it without touching any other byte.

pub mod escape;
mod front_matter;
mod outline;
mod splice;

pub use front_matter::FrontMatter;
pub use outline::{Block, BlockKind, Item, Outline, Section, plain_text};
pub use splice::Splices;
