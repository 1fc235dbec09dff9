use std::path::PathBuf;

use super::Output;
use crate::fit;

/// For maintainers: fit a scorer's weights to labelled data, and print them with cross-validated figures
#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    scorer: Scorer,
}

#[derive(Debug, clap::Subcommand)]
enum Scorer {
    /// Whether a headline is a new development of its storyline
    Storylines {
        /// The labelled headlines
        data: PathBuf,
    },
    /// Whether two headlines report the same event
    Headlines {
        /// The rated pairs
        data: PathBuf,
    },
    /// Whether an article cites a tracker
    Citations {
        /// The folder that holds a copy of each labelled repository, as NAME
        repositories: PathBuf,
        /// For each repository, NAME.tsv, with NAME.tracked-skills.md beside it
        #[arg(required = true)]
        labels: Vec<PathBuf>,
    },
    /// Whether a quote without a plain result is usable
    Quotes {
        /// The labelled quotes
        data: PathBuf,
        /// The project's own examples, of which the LOW ones are used
        #[arg(default_value = "tests/cli/testimonials/quotes.txt")]
        examples: PathBuf,
    },
    /// How much detail a quote holds
    Specificity {
        /// On each line a rating, a tab and a sentence
        ratings: PathBuf,
    },
}

pub fn run(args: Args) -> anyhow::Result<Output> {
    let fitted = match args.scorer {
        Scorer::Storylines { data } => fit::storylines::fit(&data)?,
        Scorer::Headlines { data } => fit::headlines::fit(&data)?,
        Scorer::Citations { repositories, labels } => fit::citations::fit(&repositories, &labels)?,
        Scorer::Quotes { data, examples } => fit::quotes::fit(&data, &examples)?,
        Scorer::Specificity { ratings } => fit::specificity::fit(&ratings)?,
    };
    Output::new(&fitted, fitted.to_terminal())
}
