//! Reuse of a job's output, and jobs that read it.

use super::*;

const FIRST: &str = "finds/2026-06-01.md";
const FINDS: &str = "- https://example.org/ferry-study\n- CVE-2026-10441\n- https://example.org/known\n";

/// A scout that reported once, in a repository whose owner knew one of its links already.
fn scouted(others: &[(&str, &str)]) -> Repo {
    let repo = Repo::with(&[("notes/old.md", "See https://example.org/known.\n")]);
    repo.commit_on("2025-01-01");
    for (name, commands) in [("scout", "git commit -m 'Scout report'")].iter().chain(others) {
        repo.write(&path_of(name), workflow("0 6 * * *", commands));
    }
    commit(&repo, "05-31", PERSON, "Set up", &[]);
    commit(&repo, "06-01", BOT, "Scout report", &[(FIRST, FINDS), ("finds/all.md", "one")]);
    commit(&repo, "06-02", BOT, "Scout report", &[("finds/all.md", "two")]);
    repo
}

#[test]
fn a_person_reuses_a_link_an_identifier_or_a_path_or_edits_the_output() {
    let repo = scouted(&[]);
    commit(
        &repo,
        "06-10",
        PERSON,
        "Essay",
        &[("essays/a.md", "# A\n\n[Study](http://www.example.org/ferry-study/)\n")],
    );
    commit(&repo, "06-11", PERSON, "Essay", &[("essays/b.md", "我们修复了CVE-2026-10441。\n")]);
    commit(&repo, "06-12", PERSON, "Essay", &[("essays/c.md", "As [found](../finds/2026-06-01.md).\n")]);
    commit(&repo, "06-13", PERSON, "Annotate", &[(FIRST, &format!("{FINDS}Worth a call.\n"))]);
    let expected = ["reuse essays/a.md:3", "reuse essays/b.md:1", "reuse essays/c.md:1", "reuse finds/2026-06-01.md"];
    assert_eq!(uses(&repo, "scout"), expected);
    assert_eq!(column(&repo, "use"), ["scout used"]);
}

#[test]
fn a_use_names_its_person_and_the_version_that_was_quoted() {
    let repo = scouted(&[]);
    commit(&repo, "06-10", PERSON, "Essay", &[("essays/a.md", "# A\n\nWe patched CVE-2026-10441.\n")]);
    let quoted = repo.git(&["rev-parse", "HEAD"]);
    commit(&repo, "06-11", PERSON, "Start again", &[("essays/a.md", "# B\n")]);
    let found = &explain(&repo, "scout")["uses"][0];
    assert_eq!([&found["place"], &found["commit"], &found["person"]], ["essays/a.md:3", quoted.trim(), "owner"]);
}

#[test]
fn tending_a_job_is_not_using_it() {
    let repo = scouted(&[]);
    commit(&repo, "06-10", PERSON, "Known before", &[("essays/a.md", "https://example.org/known\n")]);
    commit(&repo, "06-11", PERSON, "Document it", &[("docs/scout.md", "It rewrites finds/all.md.\n")]);
    commit(&repo, "06-12", PERSON, "Lint", &[(FIRST, &FINDS.replace("- ", "* "))]);
    commit(&repo, "06-13", PERSON, "Mend it", &[(FIRST, &format!("# Finds\n{FINDS}")), ("scout.py", "pass\n")]);
    commit(&repo, "06-14", PERSON, "Run it by hand", &[("finds/2026-06-14.md", FINDS)]);
    commit(&repo, "06-15", "helper[bot]", "Translate", &[("essays/fr.md", FINDS)]);
    repo.remove(FIRST);
    commit(&repo, "06-16", PERSON, "Archive", &[("archive/june.md", &format!("# Finds\n{FINDS}"))]);
    assert_eq!(uses(&repo, "scout"), [""; 0]);
    assert_eq!(column(&repo, "use"), ["scout unknown"]);
}

#[test]
fn another_job_reuses_only_beyond_chance() {
    let repo = scouted(&[("weekly", "git commit -m 'Weekly picks'"), ("crawl", "git commit -m 'Crawl results'")]);
    let crawled: String = (0..40).map(|page| format!("https://example.org/page/{page}\n")).collect();
    commit(
        &repo,
        "06-05",
        BOT,
        "Crawl results",
        &[("crawl/a.md", &format!("{crawled}https://example.org/ferry-study\n"))],
    );
    commit(&repo, "06-07", BOT, "Weekly picks", &[("picks/2026-W23.md", "https://example.org/ferry-study\n")]);
    assert_eq!(uses(&repo, "scout"), ["reuse picks/2026-W23.md:1"]);
    assert_eq!(uses(&repo, "crawl"), [""; 0]);
}

#[test]
fn a_working_job_whose_script_names_the_output_reads_it() {
    let repo = scouted(&[
        ("summary", "python summary.py\ngit commit -m 'Summary of finds'"),
        ("sweeper", "git add finds/*.md\ngit commit -m 'Sweep up'"),
        ("dormant", "cat finds/*.md\ngit commit -m 'Never happens'"),
    ]);
    commit(&repo, "06-03", PERSON, "Script", &[("summary.py", "for name in glob('finds/*.md'): pass\n")]);
    for day in 22..=30 {
        commit(&repo, &format!("06-{day}T06:00"), BOT, "Summary of finds", &[("summary.md", &day.to_string())]);
        commit(&repo, &format!("06-{day}T07:00"), BOT, "Sweep up", &[("swept.md", &day.to_string())]);
    }
    assert_eq!(uses(&repo, "scout"), ["reader .github/workflows/summary.yml"]);
}

#[test]
fn skills_reuse_and_read_one_another() {
    let skills =
        ["scout", "essay", "fetch"].map(|name| format!("  {name}: {{ enabled: true, schedule: \"0 6 * * *\" }}\n"));
    let chain = "chains:\n  morning:\n    schedule: \"0 7 * * *\"\n    steps:\n      - skill: fetch\n      - skill: essay, consume: [fetch]\n";
    let repo = Repo::with(&[
        ("aeon.yml", &format!("skills:\n{}{chain}", skills.concat())),
        ("skills/essay/SKILL.md", "Write an essay.\nStart from articles/scout-${today}.md.\n"),
        ("articles/scout-2026-06-20.md", "New: https://example.org/ferry-study\n"),
        ("articles/fetch-2026-06-20.md", "Prices rose.\n"),
    ]);
    for day in 22..=30 {
        repo.write(&format!("articles/essay-2026-06-{day}.md"), "On ferries.\n");
    }
    repo.write("articles/essay-2026-06-25.md", "On ferries.\n\nSee https://example.org/ferry-study.\n");
    let others = |job| uses(&repo, job).into_iter().filter(|row| !row.starts_with("citation")).collect::<Vec<_>>();
    assert_eq!(others("scout"), ["reader skills/essay/SKILL.md:2", "reuse articles/essay-2026-06-25.md:3"]);
    assert_eq!(others("fetch"), ["reader aeon.yml:6"]);
}

#[test]
fn footers_generated_pages_and_shared_feeds_are_no_reuse() {
    let repo = scouted(&[("weekly", "git commit -m 'Weekly picks'")]);
    for day in 3..=8 {
        commit(
            &repo,
            &format!("06-0{day}"),
            BOT,
            "Scout report",
            &[(&format!("finds/{day}.md"), "https://example.org/about")],
        );
    }
    commit(&repo, "06-09", BOT, "Weekly picks", &[("picks.md", "https://example.org/about"), ("picks.json", FINDS)]);
    commit(&repo, "06-10", PERSON, "Draw the graph", &[("graph.html", &FINDS.replace('\n', " ").repeat(100))]);
    assert_eq!(uses(&repo, "scout"), [""; 0]);
}

#[test]
fn changelogs_complaints_and_copied_links_are_no_reuse() {
    let repo = scouted(&[]);
    commit(&repo, "06-03", PERSON, "Watch it", &[("feeds.yml", "- https://example.org/listed\n")]);
    let finds = "https://example.org/listed\nHTTP-200\nFETCH_ERROR at https://example.org/api/7\n";
    commit(&repo, "06-04", BOT, "Scout report", &[("finds/2026-06-04.md", finds)]);
    commit(&repo, "06-10", PERSON, "Release", &[("docs/changelog/2.md", "- Trimmed finds/2026-06-01.md\n")]);
    commit(&repo, "06-11", PERSON, "Notes", &[("notes/a.md", "Nine wasted runs repeat CVE-2026-10441.\n")]);
    commit(&repo, "06-12", PERSON, "Essay", &[("essays/a.md", &finds.replace("FETCH_ERROR", "Look"))]);
    assert_eq!(uses(&repo, "scout"), [""; 0]);
}

#[test]
fn of_the_skills_that_had_a_link_on_one_day_only_the_first_brought_it() {
    let skills = ["finder", "echo"].map(|name| format!("  {name}: {{ enabled: true, schedule: \"0 6 * * *\" }}\n"));
    let link = "https://example.org/ferry-study\n";
    let repo = Repo::with(&[
        ("aeon.yml", &format!("skills:\n{}", skills.concat())),
        ("memory/logs/2026-06-20.md", &format!("## finder\n- {link}\n## echo\n- {link}")),
        ("articles/2026-06-25.md", &format!("See {link}")),
    ]);
    let reuses = |job| uses(&repo, job).iter().filter(|row| row.starts_with("reuse")).count();
    assert_eq!((reuses("finder"), reuses("echo")), (1, 0));
}
