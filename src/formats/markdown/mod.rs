//! Reading Markdown by source position, and editing it without touching any other byte.

pub mod escape;
mod front_matter;
pub mod html;
mod logged_section;
mod outline;
mod published;
mod splice;
mod table;

pub use front_matter::FrontMatter;
pub use logged_section::{LoggedBullet, LoggedSection};
pub use outline::{Block, BlockKind, Item, Outline, Section, plain_text};
pub use published::Published;
pub use splice::Splices;
pub use table::{labelled_table, table, table_head};

const EXTENSIONS: [&str; 10] = ["md", "markdown", "mdx", "mdown", "mkd", "mkdn", "mdoc", "qmd", "rmd", "svx"];

/// The name of a Markdown file without its extension, and `None` for any other file.
pub fn markdown_stem(name: &str) -> Option<&str> {
    let (stem, extension) = name.rsplit_once('.')?;
    EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)).then_some(stem)
}

/// Where the first `.md` of a line stands.
pub fn find_markdown_ending(line: &str) -> Option<usize> {
    let mut dots = super::ascii::places(line.as_bytes(), |block| block.any_of(b".") & block.any_of(b"m") >> 1);
    dots.find(|at| line[*at..].starts_with(".md"))
}
