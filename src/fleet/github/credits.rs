//! What an agentic run's models cost, from the `usage` artifact that it uploads.

use std::io::{Cursor, Read};

use serde::Deserialize;
use zip::ZipArchive;

use crate::fleet::agentic::footer::DOLLARS_A_CREDIT;
use crate::fleet::{Dollars, Prices, Tokens};
use crate::services::github::RunJob;

const MOST_BYTES_OF_A_FILE: u64 = 16 << 20;
/// The agent, the check of its output, and its evaluation. A part's files tell the same, as a sum or request by
/// request, so the first that tells anything counts.
const PARTS: [&[&str]; 3] = [
    &["agent_usage.json", "agent/token_usage.jsonl", "agent_usage.jsonl"],
    &["detection_usage.jsonl", "detection/token_usage.jsonl"],
    &["evals/token_usage.jsonl"],
];
/// The jobs that run whether or not the agent does.
const FRAMING_JOBS: [&str; 3] = ["pre_activation", "activation", "conclusion"];

/// One line of a usage file.
#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct ModelUsage {
    primary_model: Option<String>,
    model: Option<String>,
    ai_credits: Option<f64>,
    ai_credits_this_response: Option<f64>,
    input_tokens: Option<u64>,
    output_tokens: Option<u64>,
    cache_read_tokens: Option<u64>,
    cache_write_tokens: Option<u64>,
}

/// The agent's come first.
#[derive(Debug, Clone, Default)]
pub struct AgentUsage(pub Vec<ModelUsage>);

/// A called workflow's has a prefix.
pub fn is_usage(artifact: &str) -> bool {
    artifact == "usage" || artifact.ends_with("-usage")
}

/// As when `skip-if-match` holds, or the stop time has passed.
pub fn was_agent_skipped(jobs: &[RunJob]) -> bool {
    let own_name = |job: &'_ RunJob| job.name.rsplit(" / ").next().unwrap_or_default().to_owned();
    let ran: Vec<String> = jobs.iter().filter(|job| job.time_on_runner().is_some()).map(own_name).collect();
    let has_agent = jobs.iter().any(|job| own_name(job) == "agent");
    ran.iter().all(|name| if has_agent { name != "agent" } else { FRAMING_JOBS.contains(&name.as_str()) })
}

impl ModelUsage {
    fn credits(&self) -> Option<f64> {
        self.ai_credits_this_response.or(self.ai_credits).filter(|credits| *credits >= 0.0)
    }

    fn model(&self) -> Option<&str> {
        self.primary_model.as_deref().or(self.model.as_deref())
    }

    fn tokens(&self) -> Tokens {
        let [input, output, cache_read, cache_write] =
            [self.input_tokens, self.output_tokens, self.cache_read_tokens, self.cache_write_tokens]
                .map(Option::unwrap_or_default);
        Tokens { input, output, cache_read, cache_write }
    }
}

impl AgentUsage {
    /// `None` unless it tells what the agent used.
    pub fn read(zip: &[u8]) -> Option<Self> {
        let mut archive = ZipArchive::new(Cursor::new(zip)).ok()?;
        let mut lines = |name: &&str| {
            let mut bytes = Vec::new();
            archive.by_name(name).ok()?.take(MOST_BYTES_OF_A_FILE).read_to_end(&mut bytes).ok()?;
            let all = serde_json::Deserializer::from_slice(&bytes).into_iter::<ModelUsage>();
            let mut all: Vec<ModelUsage> = all.collect::<Result<_, _>>().ok()?;
            all.retain(|line| line.credits().is_some() || line.tokens().total() > 0);
            (!all.is_empty()).then_some(all)
        };
        let [agent, others @ ..] = PARTS.map(|names| names.iter().find_map(&mut lines));
        Some(Self(agent?.into_iter().chain(others.into_iter().flatten().flatten()).collect()))
    }

    pub fn model(&self) -> Option<&str> {
        self.0.iter().find_map(ModelUsage::model)
    }

    pub fn tokens(&self) -> Tokens {
        self.0.iter().map(ModelUsage::tokens).fold(Tokens::default(), Tokens::plus)
    }

    /// Where credits are not given, the tokens are priced. `None` if their model has no price.
    pub fn usd(&self, prices: &Prices) -> Option<Dollars> {
        let of_line = |line: &ModelUsage| match line.credits() {
            Some(credits) => Some(credits * DOLLARS_A_CREDIT),
            None => Some(prices.get(line.model().or(self.model())?)?.of(line.tokens()).0),
        };
        self.0.iter().try_fold(0.0, |sum, line| Some(sum + of_line(line)?)).map(Dollars)
    }
}
