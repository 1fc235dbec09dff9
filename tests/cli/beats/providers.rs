//! Loopback servers that answer as each provider does.

use std::sync::{Arc, Barrier, Mutex};
use std::time::{Duration, Instant};

use serde_json::json;

use super::*;
use crate::support::Run;
use crate::support::server::{Reply, Server};

const KEY: &str = "brave-test-key";

fn served(server: &Server, service: &str, state: &str) -> Repo {
    let provider = match service {
        "feed" => format!("feed: \"{}/search/{{query}}.xml\"", server.url()),
        _ => format!("service: {service}, url: \"{}/search\"", server.url()),
    };
    let settings = format!("beats:\n  timeout-seconds: 20\n  providers:\n    - {{ {provider}, interval-ms: 1 }}\n");
    Repo::with(&[(SETTINGS, &settings), (FILE, state)])
}

fn search(repo: &Repo, today: &str) -> Run {
    let run = Run::of(repo.command(&["--today", today, "--format", "json", "beats"]).env("BRAVE_API_KEY", KEY)).ok();
    assert!(!format!("{}{}", run.stdout, run.stderr).contains(KEY));
    run
}

/// The new beat as `source — summary (link)`, and the request that found it.
fn found_by(service: &str, reply: Reply) -> (String, crate::support::server::Request) {
    let server = Server::replying(vec![reply]);
    let run = search(&served(&server, service, ONE_THREAD), "2026-05-13");
    let thread = &run.json()["threads"][0];
    assert_eq!((&thread["beat_count"], &thread["beats"][1]["date"]), (&2.into(), &"2026-05-09".into()), "{run:?}");
    let field = |name: &str| thread["beats"][1][name].as_str().unwrap().to_owned();
    // Of its two requests, that for the last week has the later dates.
    let request = server.requests().into_iter().max_by(|a, b| a.url.cmp(&b.url)).unwrap();
    (format!("{} — {} ({})", field("source"), field("summary"), field("link")), request)
}

fn threads(count: usize) -> String {
    (0..count)
        .fold("## Active Threads\n".to_owned(), |state, at| state + &format!("### Berth {at}\n- Query: berth {at}00\n"))
}

#[test]
fn gdelt() {
    let body = "{\"articles\": [{\"url\": \"https://www.tribune.example/a\", \"url_mobile\": \"\", \
        \"title\": \"U . S . buyer\\'s $1 , 200 offer :\tSkerry Ferries strike paused\", \"seendate\": \"20260509T233000Z\", \
        \"socialimage\": \"\", \"domain\": \"tribune.example\", \"language\": \"English\", \"sourcecountry\": \"\"}]}";
    let (beat, request) = found_by("gdelt", Reply::new(200, body));
    assert_eq!(
        beat,
        "tribune.example — U.S. buyer's $1,200 offer: Skerry Ferries strike paused (https://www.tribune.example/a)"
    );
    assert_eq!(
        request.url,
        "/search?query=Skerry%20Ferries%20strike%20sourcelang%3Aenglish&mode=artlist&format=json&maxrecords=250\
         &startdatetime=20260506000000&enddatetime=20260513235959"
    );
    assert!(
        request.header("user-agent").unwrap().starts_with("signal-verdict/")
            && request.header("x-subscription-token").is_none()
    );
}

#[test]
fn hacker_news() {
    let hits = json!({ "nbHits": 2, "nbPages": 1, "hits": [
        { "objectID": "8", "title": "Divers joined a Skerry Ferries strike (1998)", "url": "https://old.example", "created_at_i": 1778500000 },
        { "objectID": "7", "title": MEDIATOR.2, "url": null, "author": "someone", "points": 3, "created_at_i": 1778320000 },
    ]});
    let (beat, request) = found_by("hacker-news", Reply::json(200, &hits));
    assert_eq!(beat, format!("Hacker News — {} (https://news.ycombinator.com/item?id=7)", MEDIATOR.2));
    assert!(request.url.contains("tags=story&numericFilters=created_at_i%3E%3D1778025600%2Ccreated_at_i%3C1778716800"));
    assert!(request.url.contains("query=Skerry%20Ferries%20strike&") && request.url.ends_with("&optionalWords=strike"));
}

#[test]
fn google_news() {
    let (beat, request) = found_by("google-news", Reply::new(200, rss(&[MEDIATOR])));
    assert_eq!(beat, format!("The Tribune — {} (https://news.example/9/0)", MEDIATOR.2));
    assert_eq!(request.url, "/search?q=Skerry%20Ferries%20strike%20after%3A2026-05-05%20before%3A2026-05-14");
}

#[test]
fn brave() {
    let results = json!({ "type": "news", "query": { "original": "x" }, "results": [
        { "title": "Skerry Ferries strike ends", "url": "https://undated.example", "age": "1 day ago" },
        { "title": "Minister wades into strike", "url": "https://tribune.example/a", "page_age": "2026-05-09T13:20:42",
          "description": "A mediator goes to <strong>Skerry Ferries</strong>.", "meta_url": { "hostname": "tribune.example" } },
    ]});
    let (beat, request) = found_by("brave", Reply::json(200, &results));
    assert_eq!(beat, "tribune.example — Minister wades into strike (https://tribune.example/a)");
    assert!(request.url.ends_with("freshness=2026-05-06to2026-05-13"));
    assert_eq!(request.header("x-subscription-token"), Some(KEY));

    let server = Server::replying(vec![Reply::json(200, &results)]);
    served(&server, "brave", ONE_THREAD).run(&["--today", "2026-05-13", "beats"]).ok().says("BRAVE_API_KEY is not set");
    assert!(server.requests().is_empty());
}

#[test]
fn feeds_of_each_kind() {
    let title = "Café & bar owners join Skerry Ferries strike";
    let atom = format!(
        "\n<?xml version='1.0'?><feed xmlns='http://www.w3.org/2005/Atom'><entry><title type='html'>{}</title><link rel='self' href='/s'/>\
         <link href='https://tribune.example/a'/><published>2026-05-10T01:00:00+03:00</published></entry></feed>",
        title.replace('é', "&eacute;")
    );
    let json = json!({ "version": "https://jsonfeed.org/version/1.1", "title": "T", "items": [
        { "id": "1", "title": title, "url": "https://tribune.example/a", "date_published": "2026-05-09T10:00:00Z" },
    ]});
    let latin = format!(
        "<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?><rss><channel><item><title>{title}</title>\
         <guid>https://tribune.example/a</guid><pubDate>9 May 2026 10:00 +0000</pubDate></item></channel></rss>"
    );
    for body in [atom.into_bytes(), json.to_string().into_bytes(), latin.chars().map(|c| c as u8).collect()] {
        let (beat, request) = found_by("feed", Reply::new(200, body));
        assert_eq!(beat, format!("tribune.example — {title} (https://tribune.example/a)"));
        assert_eq!(request.url, "/search/Skerry%20Ferries%20strike.xml");
    }
}

#[test]
fn an_empty_reply_is_a_quiet_week() {
    let feed = rss(&[]);
    let replies = [
        ("gdelt", "{}"),
        ("hacker-news", r#"{"hits":[],"nbHits":0}"#),
        ("brave", r#"{"type":"news"}"#),
        ("google-news", &feed),
    ];
    for (service, body) in replies {
        let server = Server::replying(vec![Reply::new(200, body)]);
        assert_eq!(
            search(&served(&server, service, ONE_THREAD), "2026-05-20").json()["threads"][0]["status"],
            "stale",
            "{service}"
        );
    }
}

#[test]
fn a_failure_is_a_warning_and_no_quiet_week() {
    let torn = rss(&[MEDIATOR]).replace("</channel></rss>", "");
    let throttled = r#"{"type":"ErrorResponse","error":{"code":"RATE_LIMITED","status":429}}"#;
    for (service, status, body, warning) in [
        ("gdelt", 429, "Please limit requests to one every 5 seconds.", "rate limit"),
        ("gdelt", 200, "Please limit requests to one every 5 seconds.", "rate limit"),
        ("gdelt", 200, "The specified phrase is too short.", "phrase is too short"),
        ("gdelt", 200, r#"{"articles": [{"url": "#, "not the JSON"),
        ("gdelt", 200, "", "it answered"),
        ("hacker-news", 200, r#"{"message":"Invalid"}"#, "not the JSON"),
        ("hacker-news", 429, r#"{"message":"Too many requests"}"#, "rate limit"),
        ("brave", 429, throttled, "rate limit"),
        ("brave", 422, KEY, "check BRAVE_API_KEY"),
        ("brave", 200, r#"{"type":"brave-test-key"}"#, "not the JSON"),
        ("google-news", 503, "<html>Sorry</html>", "HTTP 503"),
        ("google-news", 200, "<!doctype html><html><body>Before you continue</body></html>", "not an RSS"),
        ("feed", 200, &torn, "The feed at 127.0.0.1"),
        ("feed", 404, "", "HTTP 404"),
    ] {
        let server = Server::replying(vec![Reply::new(status, body)]);
        let thread =
            search(&served(&server, service, ONE_THREAD), "2026-05-27").says(warning).json()["threads"][0].take();
        assert_eq!(
            (&thread["status"], &thread["last_checked"]),
            (&"active".into(), &"2026-05-06".into()),
            "{service}: {body}"
        );
    }
}

#[test]
fn a_spent_quota_is_not_tried_again() {
    let server = Server::replying(vec![Reply::new(429, r#"{"error":{"code":"QUOTA_LIMITED","status":429}}"#)]);
    let result = search(&served(&server, "brave", ONE_THREAD), "2026-05-08").says("quota is spent").json();
    assert_eq!((&result["threads"][0]["search_failed"], server.requests().len()), (&true.into(), 1));
}

#[test]
fn a_silent_provider_times_out_and_the_others_still_count() {
    let server = Server::start(|_| {
        std::thread::sleep(Duration::from_secs(10));
        Reply::new(200, "{}")
    });
    let repo = served(&server, "gdelt", ONE_THREAD);
    repo.replace(SETTINGS, "20\n  providers:", "1\n  providers:\n    - feed: news.xml")
        .write("news.xml", rss(&[MEDIATOR]));
    let thread = search(&repo, "2026-05-13").says("no reply came in time").json()["threads"][0].take();
    assert_eq!((&thread["beat_count"], &thread["last_checked"]), (&2.into(), &"2026-05-06".into()));
}

#[test]
fn an_older_story_is_also_searched_in_the_weeks_before_and_a_rerun_asks_the_same() {
    let (week, before) = ("2026-05-13to2026-05-20", "2026-04-05to2026-05-12");
    for (today, periods) in
        [("2026-05-08", &["2026-05-01to2026-05-08"; 2][..]), ("2026-05-20", &[before, before, week, week])]
    {
        let server = Server::replying(vec![Reply::new(200, r#"{"type":"news"}"#)]);
        let repo = served(&server, "brave", &ONE_THREAD.replace("- **Last", "- **Added:** 2026-05-07\n- **Last"));
        (0..2).for_each(|_| _ = search(&repo, today));
        let mut asked: Vec<_> =
            server.requests().iter().map(|it| it.url.rsplit('=').next().unwrap().to_owned()).collect();
        asked.sort();
        assert_eq!(asked, periods);
    }
}

#[test]
fn gdelts_rate_limit_with_status_200_is_waited_out() {
    let slow_down = Reply::new(200, "Please limit requests to one every 5 seconds or contact us for larger queries.");
    let server = Server::replying(vec![slow_down, Reply::new(200, "{}")]);
    let result = search(&served(&server, "gdelt", &threads(1)), "2026-05-13").json();
    assert_eq!((&result["problems"], server.requests().len()), (&json!([]), 2));
}

#[test]
fn a_feeds_odd_date_is_read_or_named_and_then_closes_nothing() {
    let dated = |date| rss(&[MEDIATOR]).replace("Sat, 09 May 2026 07:00:00 GMT", date);
    assert_eq!(
        found_by("feed", Reply::new(200, dated("Sat, May 09 2026 01:15:00 PM"))).0.matches(MEDIATOR.2).count(),
        1
    );
    let repo = repo(ONE_THREAD, &[]);
    let run = search(repo.write("news.xml", dated("05/09/2026")), "2026-05-27");
    let result = run.says("1 item cannot be dated: `05/09/2026` is not understood").json();
    assert_eq!(result["threads"][0]["status"], "active");
}

#[test]
fn threads_are_searched_at_once() {
    let all_asked = Barrier::new(3);
    let server = Server::start(move |_| {
        all_asked.wait();
        Reply::new(200, "{}")
    });
    let run = search(&served(&server, "gdelt", &threads(3)), "2026-05-13").says("GDELT for `berth 200`: 0 results");
    assert_eq!((&run.json()["problems"], server.requests().len()), (&json!([]), 3));
}

#[test]
fn retries_keep_to_the_providers_pace() {
    let (start, times) = (Instant::now(), Arc::new(Mutex::new(Vec::new())));
    let seen = Arc::clone(&times);
    let server = Server::start(move |_| {
        let mut seen = seen.lock().unwrap();
        seen.push(start.elapsed());
        if seen.len() == 1 { Reply::new(429, "Slow down.") } else { Reply::new(200, "{}") }
    });
    let repo = served(&server, "gdelt", &threads(3));
    assert_eq!(search(repo.replace(SETTINGS, "ms: 1", "ms: 400"), "2026-05-13").json()["problems"], json!([]));
    let times = times.lock().unwrap();
    assert!(times.len() == 4 && times[3] >= Duration::from_millis(1200), "{times:?}");
}

#[test]
fn a_provider_that_asks_for_a_long_pause_is_left_alone() {
    let server = Server::replying(vec![Reply::new(429, "").header("retry-after", "3600")]);
    search(&served(&server, "gdelt", &threads(20)), "2026-05-13").says("not asked");
    assert!(server.requests().len() <= 4);
}

#[test]
fn a_feed_without_a_query_is_fetched_once() {
    let server = Server::replying(vec![Reply::new(200, rss(&[]))]);
    search(served(&server, "feed", &threads(3)).replace(SETTINGS, "{query}", "all"), "2026-05-13");
    assert_eq!(server.requests().len(), 1);
}

#[test]
fn wrong_settings_are_named() {
    for (provider, error) in [
        ("gdlet", "did you mean `gdelt`"),
        ("fed: news.xml", "did you mean `feed`"),
        ("feed: ../news.xml", "leads outside"),
        ("feed: file:///news.xml", "`http://` or `https://`"),
        ("{ feed: news.xml, service: brave }", "either `feed`, or `service`"),
    ] {
        let repo = Repo::with(&[(SETTINGS, &format!("beats:\n  providers:\n    - {provider}\n"))]);
        repo.run(&["beats"]).exits(1).says("signal-verdict.yml:3").says(error);
    }
}
