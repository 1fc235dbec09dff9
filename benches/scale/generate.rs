//! Seeded agent repositories. At scale 1 they match the largest real one that we measured: 83 days,
//! about 420 articles in 3 MB, of which 1.9 MB is outward, 1 MB of logs and 130 skills.

use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use chrono::{Days, NaiveDate};
use fastrand::Rng;

pub const TODAY: NaiveDate = NaiveDate::from_ymd_opt(2026, 6, 8).expect("a date");
const DAYS: u64 = 83;
const SKILLS: usize = 130;
pub const TRACKER_FILE: &str = "memory/topics/tracked-skills.md";
pub const KEYWORDS: usize = 10;
const VOCABULARY: usize = 30_000;
const WRITERS: [&str; 3] = ["essay", "column", "digest"];
const REPORTS_A_DAY: usize = 2;
const SECTIONS_A_DAY: usize = 12;
const GLUE: &str = "the a of to and in that is it for on with as was but at by from not this are has its than when now";

#[derive(Debug, Clone, Copy)]
pub struct Shape {
    /// Multiplies the days. The last weeks are the same at every length.
    pub history: u64,
    /// Multiplies each day's articles.
    pub density: usize,
    pub trackers: usize,
}

pub struct Generated {
    pub root: PathBuf,
    pub keywords: Vec<Vec<String>>,
    /// Articles and logs, each with its day.
    pub files: Vec<(NaiveDate, String)>,
    pub bytes: usize,
}

struct Language {
    words: Vec<String>,
    glue: Vec<&'static str>,
    keywords: Vec<Vec<String>>,
}

pub fn repository(root: &Path, shape: Shape) -> std::io::Result<Generated> {
    let language = Language::new(shape.trackers);
    let mut generated =
        Generated { root: root.to_owned(), keywords: language.keywords.clone(), files: Vec::new(), bytes: 0 };
    let first = TODAY - Days::new(DAYS * shape.history - 1);
    for day in first.iter_days().take_while(|day| *day <= TODAY) {
        for (path, text) in language.files_of(day, shape) {
            write(root, &path, &text)?;
            generated.bytes += text.len();
            generated.files.push((day, path));
        }
    }
    let mut schedules = "skills:\n".to_owned();
    let idle = (shape.trackers + WRITERS.len()..SKILLS).map(|number| format!("spare-{number}"));
    for name in (0..shape.trackers).map(tracker).chain(WRITERS.map(str::to_owned)).chain(idle) {
        let _ = writeln!(schedules, "  {name}: {{ enabled: {}, schedule: \"0 9 * * *\" }}", !name.starts_with("spare"));
        write(root, &format!("skills/{name}/SKILL.md"), &format!("---\nname: {name}\ntags: [news]\n---\n"))?;
    }
    write(root, "aeon.yml", &schedules)?;
    // Before its verdict bar, so that `verdict` makes an ordinary week's run.
    write(root, TRACKER_FILE, &tracker_file((0..).map(tracker).zip(language.keywords), first, TODAY + Days::new(28)))?;
    Ok(generated)
}

pub fn write(root: &Path, path: &str, text: &str) -> std::io::Result<()> {
    let path = root.join(path);
    fs::create_dir_all(path.parent().unwrap_or(root))?;
    fs::write(path, text)
}

pub fn tracker(number: usize) -> String {
    format!("watch-{number:03}")
}

pub fn tracker_file(
    trackers: impl IntoIterator<Item = (String, Vec<String>)>,
    first: NaiveDate,
    deadline: NaiveDate,
) -> String {
    let (mut rows, mut map) = (String::new(), String::new());
    for (name, keywords) in trackers {
        let _ = writeln!(rows, "| {name} | {first} | pending | 0 | 0 |");
        let _ = writeln!(map, "{name}: {keywords:?}");
    }
    format!(
        "## Verdict Bar\n- **Deadline:** {deadline}\n\n## Trackers Under Review\n\n\
         | Tracker | First Run | Status | Citation Weeks | Total Weeks |\n|---|---|---|---|---|\n{rows}\n\
         ## Keyword Map\n```yaml\n{map}```\n\n## Weekly Log\n"
    )
}

impl Language {
    fn new(trackers: usize) -> Self {
        let mut random = Rng::with_seed(1);
        let mut word = |syllables: usize| -> String {
            let mut letter = |letters: &[u8]| char::from(letters[random.usize(..letters.len())]);
            (0..syllables).flat_map(|_| [letter(b"bcdfghklmnprstvw"), letter(b"aeiou")]).collect()
        };
        let words: Vec<String> = (0..VOCABULARY).map(|rank| word(2 + usize::from(rank > 300) + rank % 2)).collect();
        // Keywords are ordinary words of middling rarity, so they also turn up by chance.
        let keyword = |index: usize| match &words[2_000 + index * 5] {
            word if index.is_multiple_of(3) => format!("{word} {}", words[100 + index % 200]),
            word => word.clone(),
        };
        let keywords =
            (0..trackers).map(|tracker| (0..KEYWORDS).map(|index| keyword(tracker * KEYWORDS + index)).collect());
        Self { keywords: keywords.collect(), glue: GLUE.split(' ').collect(), words }
    }

    /// A day's log, the reports of two trackers, and essays that use some of the day's findings.
    fn files_of(&self, day: NaiveDate, shape: Shape) -> Vec<(String, String)> {
        let random = &mut Rng::with_seed((TODAY - day).num_days().unsigned_abs());
        let (mut log, mut findings, mut files) = (format!("# {day}\n"), Vec::new(), Vec::new());
        for section in 0..SECTIONS_A_DAY {
            let number = random.usize(..shape.trackers);
            let _ = write!(log, "\n## {}\n", tracker(number));
            for _ in 0..7 {
                let finding = self.finding(number, random);
                let _ = writeln!(log, "- {} {finding}", self.words(7, random));
                findings.push(finding);
            }
            for copy in (0..shape.density).filter(|_| section < REPORTS_A_DAY) {
                let text = self.article(6_200, &findings[findings.len() - 7..], 2, random);
                files.push((format!("articles/{}-{day}-{section}{copy}.md", tracker(number)), text));
            }
        }
        for (writer, copy) in WRITERS.iter().flat_map(|writer| (0..shape.density).map(move |copy| (writer, copy))) {
            files.push((format!("articles/{writer}-{day}-{copy}.md"), self.article(7_400, &findings, 16, random)));
        }
        files.push((format!("memory/logs/{day}.md"), log));
        files
    }

    fn finding(&self, tracker: usize, random: &mut Rng) -> String {
        let keyword = &self.keywords[tracker][random.usize(..KEYWORDS)];
        let figure = format!("${},{:03}", random.u32(1..900), random.u32(..1000));
        let source = match random.u8(..3) {
            0 => format!("[{}](https://news.example/{})", self.words(2, random), random.u32(..)),
            1 => format!("@{}", self.words[random.usize(..VOCABULARY)]),
            _ => format!("**{}.{}%**", random.u8(1..99), random.u8(..10)),
        };
        format!("the {keyword} is at {figure}, {} {source}", self.words(5, random))
    }

    /// One sentence in `one_in` carries a finding.
    fn article(&self, length: usize, findings: &[String], one_in: u8, random: &mut Rng) -> String {
        let mut text = format!("# {}\n\n", self.words(7, random));
        while text.len() < length {
            match random.u8(..24) {
                0 => drop(write!(text, "\n\n## {}\n\n", self.words(4, random))),
                1..=5 => text.push_str("\n\n"),
                6 => drop(write!(text, "It runs `{}` on {} of them. ", self.words(1, random), random.u16(2..2000))),
                _ => {}
            }
            let words = self.words(random.usize(8..26), random);
            let finding = if random.u8(..one_in) == 0 { &findings[random.usize(..findings.len())] } else { "" };
            let _ = write!(
                text,
                "{}{}{}{finding}. ",
                words[..1].to_uppercase(),
                &words[1..],
                if finding.is_empty() { "" } else { " " }
            );
        }
        text + "\n\n---\n*Sources: [one](https://news.example/one) · [two](https://news.example/two)*\n"
    }

    /// Two in five are function words, and the rest follow Zipf's law.
    fn words(&self, count: usize, random: &mut Rng) -> String {
        let mut word = || match random.u8(..5) {
            0 | 1 => self.glue[random.usize(..self.glue.len())],
            _ => &self.words[(VOCABULARY as f64).powf(random.f64()) as usize - 1],
        };
        (0..count).map(|_| word()).collect::<Vec<_>>().join(" ")
    }
}
