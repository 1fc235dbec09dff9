//! RSS, Atom and JSON Feed, as sites really serve them.

use std::sync::{Arc, LazyLock, OnceLock};

use encoding_rs::Encoding;
use feed_rs::model::{Entry, Link};
use regex::{Captures, Regex};

use super::item::{Found, NewsItem};
use super::time;
use crate::formats::text::{counted, decode_lossy, pattern, shorten};

/// The parser drops an item's `<source>`, so it is passed through as a category of this domain.
const SOURCE: &str = "item-source";

/// `address` resolves relative links.
pub fn parse(bytes: &[u8], address: Option<&str>) -> Result<Found, String> {
    let text = decode(bytes).ok_or("this is not an RSS, Atom or JSON feed: it is not text")?;
    let body = text.trim_start();
    let repaired = if body.starts_with('{') { body.to_owned() } else { repair(body) };
    let unread = Arc::new(OnceLock::new());
    let first_unread = Arc::clone(&unread);
    let read_time = move |typed: &str| {
        let time = time::parse(typed);
        if time.is_none() && !typed.trim().is_empty() {
            first_unread.get_or_init(|| shorten(typed, 60));
        }
        time
    };
    let parser = feed_rs::parser::Builder::new().base_uri(address).timestamp_parser(read_time).build();
    let feed = parser.parse(repaired.as_bytes());
    let feed = feed.map_err(|error| match body.starts_with(['<', '{']) {
        true => format!("this is not an RSS, Atom or JSON feed: {}", shorten(&error.to_string(), 120)),
        false => format!("this is not an RSS, Atom or JSON feed: it reads \"{}\"", shorten(body, 80)),
    })?;
    // The parser takes a download that broke off for a shorter feed.
    let root_closes = ["</rss", "</feed", ":feed>", ":RDF>", "</RDF"].iter().any(|end| body.contains(end));
    let is_empty_root = feed.entries.is_empty() && body.trim_end().ends_with("/>");
    if !(body.starts_with('{') || root_closes || is_empty_root) {
        return Err("the feed breaks off before its end".to_owned());
    }
    let title = feed.title.map(|title| title.content);
    let items: Vec<NewsItem> = feed.entries.iter().filter_map(|entry| item(entry, title.as_deref())).collect();
    let undated = items.iter().filter(|item| item.published.is_none()).count();
    let why =
        unread.get().map_or_else(|| "no date is given".to_owned(), |typed| format!("`{typed}` is not understood"));
    let unread_dates = (undated > 0).then(|| format!("{} cannot be dated: {why}", counted(undated, "item")));
    Ok(Found { items, unread_dates })
}

fn item(entry: &Entry, feed_title: Option<&str>) -> Option<NewsItem> {
    let is_page = |link: &&Link| link.target.is_none() && link.rel.as_deref().is_none_or(|rel| rel == "alternate");
    let permalink = Some(entry.id.as_str()).filter(|id| id.starts_with("http"));
    let link = entry.links.iter().find(is_page).map(|link| link.href.as_str()).or(permalink);
    let named = entry.categories.iter().find(|category| category.scheme.as_deref() == Some(SOURCE));
    let outlet = named.map(|category| category.term.as_str());
    let summary = entry.summary.as_ref().map(|summary| summary.content.as_str());
    let body = summary.or_else(|| entry.content.as_ref()?.body.as_deref());
    // Posts of a microblog have no title.
    let title = entry.title.as_ref().map(|title| title.content.as_str()).or(body)?;
    let item =
        NewsItem::new(title, outlet.or(feed_title.filter(|_| link.is_none())), link, entry.published.or(entry.updated));
    // An aggregator's description is the title again, or other outlets' titles.
    Some(if outlet.is_some() { item } else { item.with_snippet(body.unwrap_or_default()) })
}

fn decode(bytes: &[u8]) -> Option<String> {
    let head = String::from_utf8_lossy(&bytes[..bytes.len().min(120)]);
    let label = head.split("?>").next().and_then(|head| head.split("encoding=").nth(1)?.split(['"', '\'']).nth(1));
    match label.and_then(|label| Encoding::for_label(label.as_bytes())) {
        Some(declared) if declared.is_ascii_compatible() && str::from_utf8(bytes).is_err() => {
            Some(declared.decode(bytes).0.into_owned())
        }
        _ => decode_lossy(bytes),
    }
}

/// A bare `&`, an HTML entity or a missing version would fail the whole feed.
fn repair(xml: &str) -> String {
    static PART: LazyLock<Regex> = LazyLock::new(|| {
        pattern(
            r"(?xs) (?<kept> <!\[CDATA\[.*?\]\]> | &(?:amp|lt|gt|quot|apos|\#[0-9]+|\#x[0-9a-fA-F]+); )
            | <\?xml\ .*?\?> | & | <rss>",
        )
    });
    static NAMED: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"<source(?:[ \t\r\n][^<>]*)?>([^<]*|<!\[CDATA\[[^<]*\]\]>)</source>"));
    let repaired = PART.replace_all(xml, |part: &Captures<'_>| match &part[0] {
        kept if part.name("kept").is_some() => kept.to_owned(),
        "&" => "&amp;".to_owned(),
        "<rss>" => r#"<rss version="2.0">"#.to_owned(),
        _declaration => String::new(),
    });
    NAMED.replace_all(&repaired, format!(r#"<category domain="{SOURCE}">$1</category>"#)).into_owned()
}
