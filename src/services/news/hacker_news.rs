//! Hacker News's rules for a query. It wants every word in a story, unless the word is named as optional.

use super::gdelt::{Part, parts};

const MOST_NEEDED: usize = 2;

/// The query, and its optional words. A title seldom has all of `Halden Norvane fraud trial`, so only the first
/// names are needed, and the phrases. The service knows no `OR` and no operators.
pub fn query(typed: &str) -> (String, String) {
    let parts = parts(typed);
    let is_choice = |at: usize| [at.wrapping_sub(1), at + 1].iter().any(|at| parts.get(*at) == Some(&Part::Or));
    let is_capital = |words: &str| words.contains(char::is_uppercase);
    let has_names = parts.iter().any(|part| matches!(part, Part::Words(words) if is_capital(words)));
    let (mut query, mut optional, mut needed) = (Vec::new(), Vec::new(), 0);
    let quoted = |words: &str| if words.contains(' ') { format!("\"{words}\"") } else { words.to_owned() };
    for (at, part) in parts.iter().enumerate() {
        match part {
            Part::Words(words) => {
                let is_name = if has_names { is_capital(words) && needed < MOST_NEEDED } else { needed == 0 };
                if !is_choice(at) && (is_name || words.contains(' ')) {
                    needed += 1;
                    query.push(quoted(words));
                } else {
                    query.push(words.clone());
                    optional.extend(words.split([' ', ',']).filter(|word| !word.is_empty()));
                }
            }
            Part::Excluded(words) => query.push(format!("-{}", quoted(words))),
            Part::Operator(_) | Part::Or => {}
        }
    }
    // An empty query would ask for every story.
    (if query.is_empty() { typed.to_owned() } else { query.join(" ") }, optional.join(","))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_first_names_and_the_phrases_are_needed() {
        for (typed, sent, optional) in [
            ("Halden trial", "Halden trial", "trial"),
            ("fraud Halden Norvane Oban", "fraud Halden Norvane Oban", "fraud,Oban"),
            ("agent payments", "agent payments", "payments"),
            (r#"Skerry "night shifts" -recipe when:7d"#, r#"Skerry "night shifts" -recipe"#, ""),
            (r#"Skerry ("Port Ellen" OR Oban)"#, "Skerry Port Ellen Oban", "Port,Ellen,Oban"),
        ] {
            assert_eq!(query(typed), (sent.to_owned(), optional.to_owned()), "{typed}");
        }
    }
}
