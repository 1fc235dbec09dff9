//! The README, the docs and `--help`: their commands run, their settings load and their links lead somewhere.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use serde_json::{Value, json};

use crate::support::github::GitHub;
use crate::support::model::{json_block, says};
use crate::support::server::Server;
use crate::support::{Repo, Run, SETTINGS, binary};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const SCHEMA: &str = include_str!("../../docs/settings.schema.json");

/// Commands that build or install, which the scripts in `.ci/` run, and those too large for a test.
const NOT_OURS_TO_RUN: [&str; 3] = ["cargo ", "docker ", "scripts/"];

#[derive(Default)]
struct Page {
    path: PathBuf,
    text: String,
    /// Each fenced block's language and text.
    blocks: Vec<(String, String)>,
    links: Vec<String>,
    anchors: Vec<String>,
}

impl Page {
    fn read(path: PathBuf) -> Self {
        let text = fs::read_to_string(&path).unwrap();
        let (mut page, mut inside) = (Self { path, text: text.clone(), ..Self::default() }, String::new());
        for event in Parser::new(&text) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string());
                }
                Event::Start(Tag::CodeBlock(kind)) => {
                    let CodeBlockKind::Fenced(language) = kind else { panic!("{:?}: fence the code", page.path) };
                    page.blocks.push((language.to_string(), String::new()));
                    inside.clear();
                }
                Event::Start(Tag::Heading { .. }) => inside.clear(),
                Event::Text(text) | Event::Code(text) => inside.push_str(&text),
                Event::End(TagEnd::CodeBlock) => page.blocks.last_mut().unwrap().1 = inside.clone(),
                Event::End(TagEnd::Heading(_)) => {
                    let slug = inside.to_lowercase().replace(' ', "-");
                    page.anchors.push(slug.replace(|letter: char| !letter.is_alphanumeric() && letter != '-', ""));
                }
                _ => {}
            }
        }
        page
    }

    fn blocks_in<'a>(&'a self, language: &'a str) -> impl Iterator<Item = &'a str> {
        self.blocks.iter().filter(move |(its, _)| its == language).map(|(_, text)| text.as_str())
    }
}

fn pages() -> Vec<Page> {
    let folders =
        ["docs", "docs/maintaining"].into_iter().flat_map(|folder| fs::read_dir(Path::new(ROOT).join(folder)).unwrap());
    let docs = folders.map(|entry| entry.unwrap().path());
    let paths = docs.chain(["README.md", "CONTRIBUTING.md"].map(|name| Path::new(ROOT).join(name)));
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "md")).map(Page::read).collect()
}

/// The demo on a stand-in for GitHub, with a saved feed for news and a stand-in for a model.
struct Reader {
    github: GitHub,
    checkout: Repo,
    _model: Server,
}

impl Reader {
    fn new() -> Self {
        let model = Server::start(|_| says(&json_block(&json!({ "grade": "HIGH", "reason": "It is concrete." }))));
        let source = Repo::from_fixtures(&["demo", "examples"]);
        source.write("news.xml", include_str!("../../fixtures/beats-demo/news.xml"));
        let settings = json!({
            "beats": { "providers": [{ "feed": "news.xml" }] },
            "model": { "provider": "anthropic", "url": model.url() },
            "judge": { "use-model": false },
        });
        source.write(SETTINGS, serde_yaml::to_string(&settings).unwrap());
        let github = GitHub::hosting(&source);
        Self { checkout: github.checkout(), github, _model: model }
    }

    fn types(&self, line: &str) -> Run {
        let ours = self.github.command(&self.checkout, &[]);
        let folder = Path::new(ours.get_program()).parent().unwrap();
        let mut shell = Command::new("sh");
        shell.args(["-c", line]).current_dir(self.checkout.path()).stdin(std::process::Stdio::null()).env_clear();
        shell.envs(ours.get_envs().filter_map(|(name, value)| Some((name, value?))));
        Run::of(shell.env("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap())))
    }
}

#[test]
fn every_command_in_the_docs_succeeds() {
    let mut count = 0;
    for page in pages() {
        let lines = page.blocks_in("sh").flat_map(str::lines);
        let lines = lines.map(|line| line.replace("cargo run --", "signal-verdict"));
        let mut reader = None;
        for line in lines.filter(|line| !NOT_OURS_TO_RUN.iter().any(|start| line.starts_with(start))) {
            assert!(line.starts_with("signal-verdict "), "{:?}: nothing runs `{line}`", page.path);
            let run = reader.get_or_insert_with(Reader::new).types(&line);
            assert_eq!(run.code, Some(0), "{:?}: {line}\n{}", page.path, run.stderr);
            count += 1;
        }
        let known = ["sh", "text", "yaml", "json", "http", "markdown"];
        assert!(page.blocks.iter().all(|(language, _)| known.contains(&language.as_str())), "{:?}", page.path);
    }
    assert!(count > 30, "only {count} commands were found");
}

#[test]
fn every_command_has_examples_that_are_valid_usage() {
    let (reader, mut commands) = (Reader::new(), vec![Vec::<String>::new()]);
    while let Some(words) = commands.pop() {
        let help = Run::of(binary().args(&words).arg("--help")).ok().stdout;
        let section = |title: &str| -> Vec<&str> {
            let rest = help.lines().skip_while(|line| !line.starts_with(title)).skip(1);
            rest.take_while(|line| !line.is_empty()).filter_map(|line| line.strip_prefix("  ")).collect()
        };
        let names = section("Commands:").into_iter().filter_map(|line| line.split(' ').next());
        for name in names.filter(|name| !["", "help"].contains(name)) {
            commands.push([words.clone(), vec![name.to_owned()]].concat());
        }
        let examples: Vec<_> = section("Example").into_iter().filter(|line| line.contains("signal-verdict ")).collect();
        assert!(!examples.is_empty(), "{words:?} has no example");
        // Some name files or quotes that only their reader has, so they may be refused, but not as wrong usage.
        for example in examples {
            let run = reader.types(example.split("   ").next().unwrap());
            assert!(matches!(run.code, Some(0 | 1)), "{example}\n{}", run.stderr);
        }
    }
}

#[test]
fn the_answers_in_the_readme_and_the_worked_example_are_what_the_demo_prints() {
    let printed = Repo::new().run(&["demo"]).ok().stdout;
    for name in ["README.md", "docs/example.md"] {
        let page = Page::read(Path::new(ROOT).join(name));
        let answer = page.blocks_in("text").next().unwrap();
        assert!(printed.contains(answer), "{name} should quote from:\n{printed}");
    }
}

#[test]
fn every_example_of_settings_loads() {
    let schema: Value = serde_json::from_str(SCHEMA).unwrap();
    let mut count = 0;
    for page in pages() {
        for block in page.blocks_in("yaml").filter(|block| !block.contains("uses:") && !block.starts_with("env:")) {
            let run = Repo::from_fixtures(&["demo"]).write(SETTINGS, block).run(&["check"]);
            assert_eq!(run.code, Some(0), "{:?}:\n{block}\n{}", page.path, run.stderr);
            count += 1;
        }
    }
    assert!(count >= schema["properties"].as_object().unwrap().len() / 2);
}

#[test]
fn every_setting_is_described() {
    let manual: String = pages().into_iter().map(|page| page.text).collect();
    let schema: Value = serde_json::from_str(SCHEMA).unwrap();
    let groups = schema["$defs"].as_object().unwrap().values().chain([&schema]);
    let keys: Vec<_> =
        groups.filter_map(|group| group["properties"].as_object()).flat_map(|keys| keys.keys()).collect();
    let is_named = |key: &str| {
        [format!("{key}`"), format!("`{key}."), format!(" {key}:")].iter().any(|form| manual.contains(form))
    };
    assert!(keys.len() > 40);
    assert_eq!(keys.into_iter().filter(|key| !is_named(key)).collect::<Vec<_>>(), Vec::<&String>::new());
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut broken = Vec::new();
    for page in pages() {
        for link in page.links.iter().filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.path.clone() } else { page.path.parent().unwrap().join(file) };
            if !target.exists() || !(anchor.is_empty() || Page::read(target).anchors.iter().any(|its| its == anchor)) {
                broken.push(format!("{}: {link}", page.path.display()));
            }
        }
    }
    assert_eq!(broken, Vec::<String>::new());
}

#[test]
fn every_shell_completes_commands_and_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        let script = Run::of(binary().args(["completions", shell])).ok().stdout;
        assert!(script.contains("testimonials") && script.contains("deliver"), "{shell}");
    }
    let complete = "source <(signal-verdict completions bash); COMP_WORDS=(signal-verdict back); COMP_CWORD=1; \
        $(complete -p signal-verdict | grep -o ' _[a-z_]*') signal-verdict back signal-verdict; echo ${COMPREPLY[*]}";
    assert_eq!(Reader::new().types(&format!("bash -c {}", shlex::try_quote(complete).unwrap())).stdout, "backtest\n");
}
