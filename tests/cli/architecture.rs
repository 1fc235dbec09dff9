//! The rules of `docs/architecture.md`, checked on the source.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

/// Each imports only those after it.
const LAYERS: [&str; 25] = [
    "cli",
    "fit",
    "overview",
    "weekly",
    "report",
    "verdict",
    "reschedule",
    "init",
    "assess",
    "proposals",
    "trackers",
    "evidence",
    "ledger",
    "checks",
    "usage",
    "fleet",
    "deliver",
    "services",
    "change",
    "document",
    "settings",
    "repo",
    "process",
    "formats",
    "problem",
];

type Module = Vec<String>;

/// Each module's code, without its comments and its tests.
static SOURCE: LazyLock<BTreeMap<Module, String>> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut modules, mut folders) = (BTreeMap::new(), vec![root.clone()]);
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|it| it == "rs")
                && !path.ends_with("tests.rs")
                && path != root.join("main.rs")
            {
                let name = path.strip_prefix(&root).unwrap().with_extension("");
                let parts = name.iter().map(|part| part.to_str().unwrap().to_owned()).filter(|part| part != "mod");
                let text = std::fs::read_to_string(&path).unwrap();
                let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
                let code: Vec<&str> = code.filter(|line| !line.trim_start().starts_with("//")).collect();
                modules.insert(parts.collect(), code.join("\n"));
            }
        }
    }
    modules
});

/// Each module, and one that defines something which it names.
static IMPORTS: LazyLock<BTreeSet<(Module, Module)>> = LazyLock::new(|| {
    let path = Regex::new(r"\b((?:crate|super)(?:::\w+)*)(?:::\{([^}]*)\})?").unwrap();
    let mut imports = BTreeSet::new();
    for (module, code) in &*SOURCE {
        for found in path
            .captures_iter(code)
            .filter(|found| !code[..found.get(0).unwrap().start()].ends_with(['(']) || found[0].contains("::"))
        {
            let items = found.get(2).map_or("", |items| items.as_str()).split(',').map(str::trim);
            let items = items.filter(|item| !item.is_empty() || found.get(2).is_none());
            let targets = items.map(|item| defined_in(module, &format!("{}::{item}", &found[1])));
            imports.extend(targets.map(|target| (module.clone(), target)));
        }
    }
    imports
});

/// Follows `path` from `module`, and then through a `pub use` of a child.
fn defined_in(module: &Module, path: &str) -> Module {
    let mut at = module.clone();
    for part in path.split("::").filter(|part| !["", "self"].contains(part)) {
        let child = [at.as_slice(), &[part.to_owned()]].concat();
        match part {
            "crate" => at.clear(),
            "super" => drop(at.pop()),
            _ if SOURCE.contains_key(&child) => at = child,
            _ => {
                let passes_on =
                    |line: &&str| line.split(|c: char| !c.is_alphanumeric() && c != '_').any(|word| word == part);
                let uses = SOURCE.get(&at).into_iter().flat_map(|code| code.split("use ").skip(1));
                let from = uses
                    .filter_map(|rest| rest.split(';').next())
                    .find(passes_on)
                    .map(|line| line.trim_start_matches("self::"));
                let child = from
                    .and_then(|line| line.split("::").next())
                    .map(|name| [at.as_slice(), &[name.to_owned()]].concat());
                return child.filter(|child| SOURCE.contains_key(child)).map_or(at, |child| defined_in(&child, part));
            }
        }
    }
    at
}

fn name(module: &[String]) -> String {
    module.join("::")
}

#[track_caller]
fn assert_none(rule: &str, offenders: impl IntoIterator<Item = String>) {
    let offenders: Vec<String> = offenders.into_iter().collect();
    assert!(offenders.is_empty(), "{rule}:\n{}", offenders.join("\n"));
}

fn imports_where(wanted: impl Fn(&str, &str) -> bool) -> Vec<String> {
    let named = IMPORTS.iter().map(|(from, to)| (name(from), name(to)));
    named.filter(|(from, to)| wanted(from, to)).map(|(from, to)| format!("{from} imports {to}")).collect()
}

fn modules_with(words: &[&str], wanted: impl Fn(&str) -> bool) -> Vec<String> {
    let holding = SOURCE.iter().filter(|(_, code)| words.iter().any(|word| code.contains(word)));
    holding.map(|(module, _)| name(module)).filter(|module| wanted(module)).collect()
}

#[test]
fn each_layer_imports_only_those_below_it() {
    let tops: BTreeSet<&str> = SOURCE.keys().map(|module| module[0].as_str()).collect();
    assert_eq!(tops, BTreeSet::from(LAYERS));
    assert!(
        !imports_where(|from, to| from.starts_with("checks") && to.starts_with("fleet::")).is_empty(),
        "imports are found"
    );
    let depth = |module: &str| LAYERS.iter().position(|layer| module.split("::").next() == Some(layer));
    assert_none("imports run one way", imports_where(|from, to| depth(to).is_some() && depth(to) < depth(from)));
}

#[test]
fn no_check_imports_another() {
    let check =
        |module: &str| module.strip_prefix("checks::").and_then(|rest| rest.split("::").next()).map(str::to_owned);
    assert_none(
        "checks share only what is below them",
        imports_where(|from, to| check(from).zip(check(to)).is_some_and(|(a, b)| a != b)),
    );
}

#[test]
fn the_modules_of_a_folder_form_no_circle() {
    let mut edges = BTreeSet::new();
    for (from, to) in &*IMPORTS {
        if let Some(fork) = from.iter().zip(to).position(|(a, b)| a != b) {
            edges.insert((name(&from[..=fork]), name(&to[..=fork])));
        }
    }
    // What is left after taking away every module that imports none, or that none imports, is a circle.
    loop {
        let before = edges.clone();
        edges.retain(|(from, to)| {
            before.iter().any(|(other, _)| other == to) && before.iter().any(|(_, other)| other == from)
        });
        if edges == before {
            break;
        }
    }
    assert_none("these import each other", edges.iter().map(|(from, to)| format!("{from} imports {to}")));
}

#[test]
fn deciding_touches_no_socket_file_or_clock() {
    let decides = |module: &str| {
        ["checks", "usage", "fleet", "report"].iter().any(|top| module.starts_with(top))
            && !module.contains("::observe")
    };
    assert_none("only delivery writes", imports_where(|from, to| decides(from) && to.starts_with("deliver")));
    let outside = ["Client::new", "Model::new", "fs::write", "File::create", "OpenOptions", "::now()", "thread::sleep"];
    assert_none("only the observe step asks the outside", modules_with(&outside, decides));
}

#[test]
fn one_module_knows_each_thing() {
    assert_none("use `process::environment`", modules_with(&["env::var"], |module| module != "process::environment"));
    assert_none("use `fleet::LOG_FOLDER`", modules_with(&["\"memory/logs"], |module| module != "fleet::log::files"));
}

#[test]
fn only_its_adapter_knows_aeon() {
    let files = ["cron-state.json", "token-usage.csv", "\".outputs", "\"skills/"];
    assert_none("ask `fleet::Framework`", modules_with(&files, |module| !module.starts_with("fleet::aeon")));

    let outside = SOURCE.iter().filter(|(module, _)| !name(module).starts_with("fleet::aeon"));
    let lines = outside.flat_map(|(module, code)| code.lines().map(move |line| (name(module), line.trim())));
    let naming: Vec<_> = lines.filter(|(_, line)| line.to_lowercase().contains("aeon")).collect();
    let allowed = [
        ("cli::demo", "let about = "),
        ("fleet", "mod aeon;"),
        ("fleet", "const ADAPTERS"),
        ("fleet::job", "Aeon,"),
        ("ledger::demotion", "pub const SCHEDULE_FILE"),
    ];
    let is_allowed =
        |(module, line): &&(String, &str)| allowed.iter().any(|it| it.0 == module && line.starts_with(it.1));
    let strays = naming.iter().filter(|it| !is_allowed(it));
    assert_none("ask `fleet::Adapter`", strays.map(|(module, line)| format!("{module}: {line}")));
    assert_eq!(naming.len(), allowed.len(), "each exception is used once");
}
