//! Reading the JSON that each service replies with.

use std::sync::LazyLock;

use chrono::{DateTime, NaiveTime};
use regex::Regex;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::item::NewsItem;
use super::time;
use crate::formats::date::Date;
use crate::formats::text::{pattern, shorten};

/// The parser's own message is left out, since it may quote a reply that echoes a key.
fn json<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    serde_json::from_str(text)
        .map_err(|error| format!("the reply is not the JSON that it should be, at column {}", error.column()))
}

pub fn gdelt(body: &[u8]) -> Result<Vec<NewsItem>, String> {
    #[derive(Deserialize)]
    struct Found {
        articles: Option<Vec<Article>>,
        #[serde(flatten)]
        other: serde_json::Map<String, serde_json::Value>,
    }
    #[derive(Deserialize)]
    struct Article {
        title: Option<String>,
        url: Option<String>,
        seendate: Option<String>,
    }
    // Titles reach its JSON with raw control characters and `\'`.
    let text = String::from_utf8_lossy(body).replace(char::is_control, " ").replace("\\'", "'");
    let item = |article: Article| {
        let seen = article.seendate.as_deref().and_then(time::parse);
        Some(NewsItem::new(&close_up(&article.title?), None, article.url.as_deref(), seen))
    };
    match json::<Found>(&text) {
        Ok(Found { articles: Some(articles), .. }) => Ok(articles.into_iter().filter_map(item).collect()),
        Ok(Found { other, .. }) if other.is_empty() => Ok(Vec::new()),
        Err(cause) if text.trim_start().starts_with('{') => Err(cause),
        // A refused query is answered with status 200 and a sentence.
        _ => Err(format!("it answered \"{}\"", shorten(&text, 160))),
    }
}

/// GDELT sets spaces around punctuation: `U . S . fines Acme $1 , 200`.
fn close_up(title: &str) -> String {
    static SPACED: LazyLock<[(Regex, &str); 5]> = LazyLock::new(|| {
        let rules = [
            (r"([0-9]) (?:(\.) ([0-9])|(,) ([0-9]{3}))", "$1$2$3$4$5"),
            (r"(?-u:\b)([A-Z]) \. ([A-Z]) \.", "$1.$2."),
            (r"(?-u:\b)([A-Z]{1,2}) & ([A-Z]{1,2})(?-u:\b)", "$1&$2"),
            (r" ([,.:;?!%)])", "$1"),
            (r"(\() ", "$1"),
        ];
        rules.map(|(spaced, closed)| (pattern(spaced), closed))
    });
    SPACED.iter().fold(title.to_owned(), |title, (spaced, closed)| spaced.replace_all(&title, *closed).into_owned())
}

pub fn hacker_news(body: &[u8]) -> Result<Vec<NewsItem>, String> {
    #[derive(Deserialize)]
    struct Found {
        hits: Vec<Hit>,
    }
    #[derive(Deserialize)]
    struct Hit {
        #[serde(rename = "objectID")]
        id: String,
        title: Option<String>,
        url: Option<String>,
        created_at_i: Option<i64>,
    }
    let item = |hit: Hit| {
        let (title, posted) = (hit.title?, hit.created_at_i.and_then(|second| DateTime::from_timestamp(second, 0)));
        // By the site's custom, an old article that is submitted again ends in its year.
        let year = title.strip_suffix(')').and_then(|title| title.rsplit_once('(')?.1.parse().ok());
        let written = year.and_then(|year| Date::from_ymd_opt(year, 12, 31)).filter(|_| year >= Some(1900));
        let published =
            posted.map(|posted| written.map_or(posted, |day| posted.min(day.and_time(NaiveTime::MIN).and_utc())));
        Some(match hit.url.filter(|url| !url.is_empty()) {
            Some(url) => NewsItem::new(&title, None, Some(&url), published),
            None => {
                let page = format!("https://news.ycombinator.com/item?id={}", hit.id);
                NewsItem::new(&title, Some("Hacker News"), Some(&page), published)
            }
        })
    };
    Ok(json::<Found>(&String::from_utf8_lossy(body))?.hits.into_iter().filter_map(item).collect())
}

/// Brave gives its monthly quota the same status as its rate limit.
pub fn is_brave_quota_spent(body: &[u8]) -> bool {
    serde_json::from_slice::<serde_json::Value>(body).is_ok_and(|reply| reply["error"]["code"] == "QUOTA_LIMITED")
}

pub fn brave(body: &[u8]) -> Result<Vec<NewsItem>, String> {
    #[derive(Deserialize)]
    #[serde(tag = "type", rename_all = "lowercase")]
    enum Found {
        News {
            #[serde(default)]
            results: Vec<Hit>,
        },
    }
    #[derive(Deserialize)]
    struct Hit {
        title: String,
        url: String,
        description: Option<String>,
        page_age: Option<String>,
    }
    let item = |hit: Hit| {
        NewsItem::new(&hit.title, None, Some(&hit.url), hit.page_age.as_deref().and_then(time::parse))
            .with_snippet(&hit.description.unwrap_or_default())
    };
    let Found::News { results } = json(&String::from_utf8_lossy(body))?;
    Ok(results.into_iter().map(item).collect())
}
