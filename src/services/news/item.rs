//! A search result. Its text is a stranger's, so it is reduced to plain words as it is made.

use std::sync::LazyLock;

use chrono::{DateTime, Utc};
use regex::Regex;
use url::Url;

use crate::formats::date::Date;
use crate::formats::markdown::html::decode_entities;
use crate::formats::text::{pattern, shorten};

const LONGEST_TITLE: usize = 200;
const LONGEST_SOURCE: usize = 60;
const LONGEST_SNIPPET: usize = 300;
const LONGEST_LINK: usize = 2000;

#[derive(Debug, Clone)]
pub struct NewsItem {
    pub title: String,
    pub source: String,
    pub link: Option<String>,
    pub published: Option<DateTime<Utc>>,
    pub snippet: String,
}

/// One reply, or one file.
#[derive(Debug, Default)]
pub struct Found {
    pub items: Vec<NewsItem>,
    /// What is wrong with the dates of a feed.
    pub unread_dates: Option<String>,
}

impl From<Vec<NewsItem>> for Found {
    fn from(items: Vec<NewsItem>) -> Self {
        Self { items, unread_dates: None }
    }
}

impl NewsItem {
    /// Without an outlet's name, the source is the link's host.
    pub fn new(title: &str, outlet: Option<&str>, link: Option<&str>, published: Option<DateTime<Utc>>) -> Self {
        let address = link.and_then(|link| Url::parse(link.trim()).ok());
        let address =
            address.filter(|url| ["http", "https"].contains(&url.scheme()) && url.as_str().len() <= LONGEST_LINK);
        let outlet = outlet.map(|name| words_only(name.trim_start_matches("www."), LONGEST_SOURCE));
        let source = outlet.filter(|name| !name.is_empty()).or_else(|| address.as_ref().and_then(host_of));
        let source = source.unwrap_or_else(|| "unknown source".to_owned());
        let title = words_only(title, usize::MAX);
        Self {
            title: shorten(without_outlet(&title, &source), LONGEST_TITLE),
            // In a beat's line, the first long dash ends the source.
            source: source.replace(['—', '–'], "-"),
            link: address.map(String::from),
            published,
            snippet: String::new(),
        }
    }

    pub fn with_snippet(self, html: &str) -> Self {
        Self { snippet: words_only(html, LONGEST_SNIPPET), ..self }
    }

    pub fn date(&self) -> Option<Date> {
        self.published.map(|time| time.date_naive())
    }
}

pub fn host_of(address: &Url) -> Option<String> {
    address.host_str().map(|host| host.trim_start_matches("www.").to_owned())
}

/// Equal for `The Coast Daily` and `coastdaily.com`, since providers name one outlet in both ways.
pub fn outlet_key(source: &str) -> String {
    let source = source.to_lowercase();
    let mut name = source.trim_start_matches("www.");
    if !name.contains(' ') {
        name = name.rsplit_once('.').map_or(name, |(name, _)| name).trim_end_matches(".co").trim_end_matches(".com");
    }
    name.trim_start_matches("the").replace(|c: char| !c.is_alphanumeric(), "")
}

fn without_outlet<'a>(title: &'a str, source: &str) -> &'a str {
    let signed = [" - ", " | ", " — ", " – "].into_iter().flat_map(|mark| title.rmatch_indices(mark).take(3));
    let mut ends = signed.filter(|(at, mark)| outlet_key(&title[at + mark.len()..]) == outlet_key(source));
    ends.next().map_or(title, |(at, _)| &title[..at])
}

/// One line without tags, heading marks, entities, link targets or addresses.
fn words_only(text: &str, limit: usize) -> String {
    static MARKUP: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?xi-u) </?[a-z!](?u:[^<>]*)> | \#{2,} | !?\[((?u:[^\[\]]*))\]\((?u:[^()]*)\)
            | \b(?: [a-z]+:// | www\. | mailto: | [a-z0-9._+-]+@[a-z0-9-]+\.[a-z] )(?u:[^\ \t\r\n]*)",
        )
    });
    shorten(&MARKUP.replace_all(&decode_entities(text), " $1 "), limit)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keeps_only_a_headlines_words() {
        let title = "<b>Dam</b>&nbsp;[fails](http://x.example) &amp; floods, see www.x.example\n - The Coast Daily";
        let item = NewsItem::new(title, None, Some("https://www.coastdaily.co.uk/1"), None);
        assert_eq!((item.title.as_str(), item.source.as_str()), ("Dam fails & floods, see", "coastdaily.co.uk"));
        assert_eq!(NewsItem::new("Dam", None, Some("javascript:alert(1)"), None).link, None);
    }
}
