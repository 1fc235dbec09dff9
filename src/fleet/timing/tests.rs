use chrono::{Datelike, NaiveDateTime, Timelike};

use super::*;
use crate::fleet::Schedule;
use crate::formats::date::Date;

fn parts(text: &str) -> Vec<Part> {
    Timing::read(text).clock_tests.into_keys().collect()
}

#[test]
fn a_test_of_the_clock_is_found_in_any_language() {
    let days = [
        r#"[ "$(date -u +%u)" = 5 ] || exit 0"#,
        r#"if [ $(date +%d) = 01 ]; then"#,
        r#"[ "$(date -d '+7 days' +%m)" != "$(date +%m)" ]"#,
        "(( 10#$(date +%V) % 2 == 0 )) || exit 0",
        "WEEK=$(date +'%W')\nODD=$((10#$WEEK))\nif [ $ODD -gt 0 ]",
        "case \"$(date +%a)\" in",
        "echo \"dom=$(date +%-d)\" >> $GITHUB_OUTPUT\nif: steps.when.outputs.dom <= 7",
        "[[ $(date +%m-%d) == 12-24 ]]",
        "test $(( $(date +%s) / 86400 % 3 )) -eq 0",
        "LAST=$(cal | awk 'NF > 5 {day = $6} END {print day}')",
        "if datetime.now(UTC).weekday() != 4:",
        "stamp = date.today()\nif stamp.day > 7:",
        "week = date.today().isocalendar()[1]\nif week % 2:",
        "if now.strftime('%A') == 'Friday':",
        "const at = new Date();\nif (at.getUTCDate() !== 1) return;",
        "if ((Get-Date).DayOfWeek -ne 'Monday') { exit }",
        "exit unless Date.today.friday?",
        "uses: someone/skip-holidays@v1",
        "If today is Friday, also write the weekly summary.",
        "Publish only on Mondays.",
    ];
    let hours = [
        r#"[ "$(TZ=Africa/Accra date +%H)" = 12 ] || exit 0"#,
        r#"[ "08" = "$(date +%H)" ]"#,
        "HOUR=$(TZ='Asia/Seoul' date +%-H)\nif [ \"${HOUR}\" -lt 12 ]; then",
        "local = datetime.now(ZONE)\nif local.hour not in (8, 20):",
        "if (new Date().getUTCHours() < 12) {",
    ];
    let none = [
        "git commit -m \"Digest $(date +%F)\"",
        "DAY=$(date +'%d')\nmkdir -p \"data/$YEAR/$DAY\"",
        "echo \"$(date +%H:%M) done\" >> log",
        "[ \"$(date +%Y-%m-%d)\" != \"$(cat stamp)\" ]",
        "now = time.time()\nif posted.weekday() == 5 or posted.hour > 3:",
        "if now.date() == posted.date():",
        "It runs on Mondays.",
    ];
    for (texts, expected) in [(&days[..], &[Part::Day][..]), (&hours, &[Part::Hour]), (&none, &[])] {
        let wrong: Vec<_> = texts.iter().filter(|text| parts(text) != expected).collect();
        assert!(wrong.is_empty(), "not {expected:?}: {wrong:#?}");
    }
}

#[test]
fn a_window_is_found_with_its_length() {
    let cases = [
        ("gather --since \"$(date -u -d '24 hours ago' +%FT%TZ)\"", 24),
        ("git log --since=\"3 days ago\" --until=\"now\"", 72),
        ("FROM=$(date -d yesterday +%F)", 24),
        ("FROM=$(date --date='-2 days' +%F)", 48),
        ("date -u -v-6H", 6),
        ("DAYS=\"2\"\nFROM=$(date -d \"${DAYS} days ago\")", 48),
        ("cutoff = now - timedelta(hours=36)", 36),
        ("SPAN = int(os.environ.get('SPAN', 12))\nsince = now - dt.timedelta(hours=SPAN)", 12),
        ("const since = new Date(Date.now() - 24 * 60 * 60 * 1000);", 24),
        ("oldest = time.time() - 86400", 24),
        ("from.setDate(from.getDate() - 7);", 168),
        ("dayjs().subtract(1, 'day')", 24),
        ("(Get-Date).AddDays(-1)", 24),
        ("where('created_at > ?', 2.hours.ago)", 2),
        ("WHERE at > now() - interval '1 day'", 24),
        ("find inbox -mtime -1", 24),
        ("LOOKBACK_HOURS: ${{ inputs.hours || '26' }}", 26),
        ("python digest.py --days 1", 24),
        ("gh-digest --since 24h", 24),
        ("Sum up the issues of the last 24 hours, skipping those already reported.", 24),
        ("List what was merged in the past week.", 168),
        ("Read the past two days of posts.", 48),
        ("汇总过去24小时的新闻", 24),
        ("Read the last 3 days of memory/logs/ for context.", 0),
        ("Drop any that was already reported in the last 3 days.", 0),
        ("gh issue list --search \"updated:<$(date -d '3 days ago' +%F)\"", 0),
        ("git log --before=\"2 days ago\"", 0),
        ("STALE=$(date -d '2 days ago' +%s)", 48),
        ("python digest.py --hours 24 --timeout 30", 24),
        ("pip install --no-cache-dir x && python d.py --days 1 --dedup", 24),
        ("timeout 600 ./fetch --since '24 hours ago' > cache/a.txt", 24),
        ("gh issue list --search \"created:>$(date -d '1 day ago' +%F)\" > articles/a.md", 24),
        ("git log --until=$(date +%F) --since='1 day ago'", 24),
        ("get(since(now - timedelta(days=1)),timeout=30)", 24),
        ("WINDOW = timedelta(hours=24)\ncutoff = datetime.now(timezone.utc) - WINDOW", 24),
        ("SHIFT = timedelta(hours=9)\nlocal = now + SHIFT", 0),
        ("CACHE_TTL = timedelta(hours=24)\nfresh = age < CACHE_TTL", 0),
        ("cutoff = now - timedelta(\n    hours=24\n)", 24),
        ("cutoff = now - timedelta(seconds=86400)", 24),
        ("new Date(Date.now() - 864e5)", 24),
        ("new Date(Date.now() - 8.64e7)", 24),
        ("new Date(Date.now() - 86_400_000)", 24),
        ("new Date(Date.now() - 2 * ONE_DAY)", 48),
        ("const H = 3_600_000;\nconst SPAN = 24 * H;\nconst from = now - SPAN;", 24),
        ("zone = timezone(timedelta(hours=8))", 0),
        ("while (Date.now() - started < 4 * 60 * 1000) {", 0),
        ("Compare with last week's table, on the last day of the month.", 0),
        ("parser.add_argument('--hours', type=int, default=12)", 12),
        ("digest.sh ${{ inputs.num_days || 2 }}", 48),
        ("git log --since=midnight", 24),
        ("retention-days: 1", 0),
        ("Take the best idea from yesterday's list, and the ranks from last week's.", 0),
        ("Never pick a repository that you featured in the last 2 days.", 0),
        ("test -z $(git rev-list --after=\"24 hours\" HEAD)", 24),
        ("curl https://forum.example/top.json?t=day", 24),
    ];
    let hours = |text| Timing::read(text).windows.known.into_keys().next().map_or(0, |minutes| minutes / HOUR);
    let wrong: Vec<_> =
        cases.iter().map(|(text, meant)| (text, *meant, hours(text))).filter(|it| it.1 != it.2).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_step_is_refused_only_where_it_could_lose_work() {
    let cases = [
        ("0 * * * *", "the last 6 hours", "0 */6 * * *"),
        ("0 6 * * *", "the last 7 days", "0 6 * * 1"),
        ("0 6 * * 1", "the last 30 days", "0 6 1 * *"),
        ("0 6 * * *", "stuck for the last 45 minutes", "0 6 1 * *"),
        ("0 13 * * 1-5", "the last 3 days, or the last 1 day", ""),
        ("0 * * * *", "since = datetime.now() - timedelta(hours=config.span)", ""),
        ("0 * * * *", "since = datetime.now() - timedelta(days=span)", "0 0 * * *"),
        ("0 6 * * *", "FROM=$(date -d \"$SPAN days ago\")", ""),
        ("0 * * * *", "SPAN = 3\ndef query(hours=SPAN):\nsince = now - timedelta(hours=hours)", ""),
        ("0 * * * *", "def query(hours=720):\nsince = now - timedelta(hours=hours)\nquery(1)", ""),
        ("0 * * * *", "span = 720\nspan = 1\nsince = now - timedelta(hours=span)", ""),
        ("0 * * * *", "span = 6\nsince = now - timedelta(hours=self.span)", "0 */6 * * *"),
        ("0 * * * *", "start = end - timedelta(hours=config.span)\nchart = end - timedelta(days=30)", ""),
        ("0 * * * *", "span = timedelta(hours=config.span)\nstart = end - span", ""),
        ("0 * * * *", "Date.now() - config.span * 60 * 60 * 1000", ""),
        ("0 * * * *", "clock.GetUtcNow().AddHours(-options.Span)", ""),
        ("0 6 * * *", "took = Date.now() - started", "0 6 1 * *"),
        ("0 6 * * *", "Now read the last few days of posts (all of them).", "0 6 1 * *"),
        ("0 * * * *", "[ $(date +%u) = 5 ]", "0 0 * * *"),
        ("*/5 * * * *", "[ $(date +%H) = 05 ]", "0 * * * *"),
    ];
    for (cron, text, slowest) in cases {
        let (schedule, timing) = (Schedule::example(cron), Timing::read(text));
        let steps = schedule.slower_steps().into_iter();
        let kept = steps.take_while(|step| timing.lost_on(&schedule.crons, std::slice::from_ref(step)).is_none());
        assert_eq!(kept.last().map(|step| step.to_string()).unwrap_or_default(), slowest, "{cron}: {text}");
    }
}

type Guard = Box<dyn Fn(NaiveDateTime) -> bool>;

/// A guard's text, and the moments that get through it.
fn any_guard(dice: &mut fastrand::Rng) -> (String, Guard) {
    let (hour, weekday, day, shift) = (dice.u32(0..24), dice.u32(1..=7), dice.u32(1..=28), dice.i64(-11..=12));
    let local = move |at: NaiveDateTime| at + chrono::TimeDelta::hours(shift);
    match dice.u8(0..7) {
        0 => (format!("[ \"$(TZ=$ZONE date +%-H)\" = {hour} ]"), Box::new(move |at| local(at).hour() == hour)),
        1 => (
            format!("if now.isoweekday() == {weekday}:"),
            Box::new(move |at| local(at).weekday().number_from_monday() == weekday),
        ),
        2 => (format!("D=$(date +%-d)\n[ $D -eq {day} ]"), Box::new(move |at| at.day() == day)),
        3 => ("(( $(date +%V) % 2 ))".to_owned(), Box::new(|at| at.iso_week().week() % 2 == 1)),
        4 => ("if (new Date().getMinutes() >= 30) {".to_owned(), Box::new(|at| at.minute() >= 30)),
        _ => (String::new(), Box::new(|_| false)),
    }
}

fn any_cron(dice: &mut fastrand::Rng) -> Schedule {
    let mut pick = |choices: &[&'static str]| choices[dice.usize(..choices.len())];
    let (minute, hour) = (pick(&["0", "41", "*/15", "7,37"]), pick(&["*", "*/4", "9-17", "6,18", "1,22", "23"]));
    let days = pick(&["* * *", "* * *", "* * 1-5", "* * 5", "* * 0,3", "28-31 * *", "*/2 * *", "1,15 * *"]);
    Schedule::example(&format!("{minute} {hour} {days}"))
}

/// Plays both schedules through half a year.
#[test]
fn for_any_cron_guard_and_window_a_change_keeps_the_work_or_is_refused() {
    let mut dice = fastrand::Rng::with_seed(22);
    let start = Date::from_ymd_opt(2026, 1, 1).unwrap();
    let moments = |cron: &Cron| cron.local_moments(Period::new(start, days_after(start, 180))).collect::<Vec<_>>();
    let (mut made, mut refused) = (0, 0);
    for _ in 0..150 {
        let (schedule, (guard, passes)) = (any_cron(&mut dice), any_guard(&mut dice));
        let hours = [1, 6, 24, 72, 168, 10_000][dice.usize(..6)];
        let timing = Timing::read(&format!("{guard}\nfetch --since \"$(date -d '{hours} hours ago')\""));
        let working_weeks = |runs: &[NaiveDateTime]| -> BTreeSet<_> {
            runs.iter().filter(|at| passes(**at)).map(|at| at.iso_week()).collect()
        };
        let misses_nothing =
            |runs: &[NaiveDateTime]| runs.windows(2).all(|pair| (pair[1] - pair[0]).num_minutes() <= hours * 60);
        let before = moments(&schedule.crons[0]);
        let (worked, was_whole) = (working_weeks(&before), misses_nothing(&before));
        for step in schedule.slower_steps().into_iter().chain(any_cron(&mut dice).crons) {
            if timing.lost_on(&schedule.crons, std::slice::from_ref(&step)).is_some() {
                refused += 1;
                continue;
            }
            made += 1;
            let after = moments(&step);
            let case = format!("{} to {step}, with {guard} and {hours} hours", schedule.text);
            assert!(misses_nothing(&after) || !was_whole, "{case}");
            // Work that waits for a day must be done as often. Work that waits for an hour must still be done.
            let waits_for_a_day = timing.clock_tests.contains_key(&Part::Day);
            let works = working_weeks(&after);
            assert!(
                if waits_for_a_day {
                    works.len() >= worked.len().saturating_sub(1)
                } else {
                    worked.is_empty() || !works.is_empty()
                },
                "{case}"
            );
        }
    }
    assert!(made > 150 && refused > 150, "{made} made and {refused} refused");
}
