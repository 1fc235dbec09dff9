//! Words that make poor keywords in any repository.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use crate::formats::language::{Id, word_id};

/// What any skill's log says about the run itself.
const RUN_WORDS: &str = "\
    across against ago already api article based cache cached change char check checked context count cron curl \
    current daily data date day dedup default delta dropped empty endpoint error exit failed fallback fetched file \
    first found hour json key last latest log logged memory mode month monthly new next none note notification \
    notify output per prefetch prior query recent repo repository result run sandbox sent since skill skip skipped \
    snapshot source state status summary today total tracked url using utc var verdict via vol watched webfetch \
    websearch week weekly window yes yest yesterday \
    cli csv html http https ids pdf rpc rss sdk xml yaml";

/// Words with so many uses that one alone says little about a sentence's topic.
const EVERYDAY_WORDS: &str = "\
    able above access account act action active activity actual add address again age agent ahead allow almost alone \
    along always among amount analysis angle another answer anyone anything app appear apply approach area around \
    ask attention author available average avoid away back bad balance band bar base baseline basic basis batch \
    because become begin behind below best better between beyond big bit blank block board body book bottom box \
    branch break bridge brief bring broad budget bug build bundle business buy call came candidate cap capital card \
    care carry case catch category cause ceiling center chain chance channel chart choice choose claim class clean \
    clear close cluster code cold come comment commit common community company compare complete concrete condition \
    confirm consensus consider contain content continue contract control core cost country course cover create cross \
    cut cycle deal decide decision deep deliver demand depth describe description design detail develop development \
    difference different direct direction doc done double down drive drop due during early easy edge effect effort \
    either else end enough entire entry even event ever everything exact example exist expect extend extra face fact \
    fail fair fall far fast feature fee feed feel few field figure fill filter final fine fire fit fix flag flat \
    floor flow focus follow force fork form format forward frame free fresh front full future gain gap gate gave \
    general generate get github give global goal good great green ground group grow growth half hand handle happen \
    hard head held help here high history hit hold home hook host hot however human impact important improve include \
    increase index info information input inside insight instead integration interest issue item job join keep kept \
    kind know label lack land language large late later launch layer lead learn least leave left less let level life \
    light like likely limit line link list little live load local long style lose loss lot low made main major make \
    manage manual many mark marker market match matter max may mean measure medium meet member message method metric \
    mid middle might min minor minute miss mix model moment momentum money morning move mover much multi must name \
    narrative near need negative net network never news night noise normal notable nothing notice number off offer \
    often old once open operator option order original outside overall own pace page pair paper part pass past path \
    pattern pay peak people percent perform performance period person phase pick piece pipeline place plan platform \
    play plus point pool poor position positive possible post potential power present pressure previous price \
    primary probably problem process produce product profile program progress project protocol provide public pull \
    push put quality question quick quiet quite raise range rate rather ratio raw reach read ready real really \
    reason record red reference regular release remain remove request require research resolution response rest \
    return right rise risk role room root round route row rule safe said save say scale scope score second section \
    security see seem sell send sense series serve service session set setup several shape share shift ship short \
    should show side sign signal silence silent similar simple single site size slot slow small social some someone \
    something soon sort space special specific speed spend spike split spot stable stack stage stand standard star \
    start stay steady step stop store story strong structure study style subject success such suggest supply support \
    sure surface system table tag take talk target task team tell term test text theme thesis thing think third \
    though threshold through tier time title together token too took tool top topic toward trade trend trigger \
    triple true try turn type under unique unit unknown unless until update upon use user usual value velocity \
    version very view viral voice volume wait wallet want watch way weak web well went whether whole why wide win \
    within without word work world worth wrong year yet zero";

pub fn is_about_the_run(word: Id) -> bool {
    static IDS: LazyLock<FxHashSet<Id>> = LazyLock::new(|| RUN_WORDS.split(' ').map(word_id).collect());
    IDS.contains(&word)
}

/// A superlative of an everyday word, or a clipped word such as `sub`.
pub fn is_poor_alone(word: &str) -> bool {
    let is_superlative = |stem: &str| {
        let undoubled = stem.get(..stem.len().saturating_sub(1)).unwrap_or(stem);
        [stem, undoubled, &format!("{stem}e")].into_iter().any(|plain| plain.len() > 2 && is_everyday(word_id(plain)))
    };
    word.bytes().all(|byte| byte.is_ascii_lowercase())
        && (word.len() < 4 || word.strip_suffix("est").is_some_and(is_superlative))
}

pub fn is_everyday(word: Id) -> bool {
    static IDS: LazyLock<FxHashSet<Id>> = LazyLock::new(|| EVERYDAY_WORDS.split(' ').map(word_id).collect());
    IDS.contains(&word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn superlatives_and_clipped_words_are_poor_keywords() {
        assert!(["biggest", "largest", "highest", "sub"].into_iter().all(is_poor_alone));
        assert!(!["harvest", "protest", "berth", "LNG"].into_iter().any(is_poor_alone));
    }
}
