//! Whether a speaker asks not to be quoted.

use std::sync::LazyLock;

use regex::Regex;

use super::lexicon::Cue;
use super::outcome::Span;
use super::phrases::{Wording, any_of};
use super::signals::negator;
use super::words::Word;

/// These say that words are secret, unless a "not" stands before them. "NDAs took a week" does not.
static SECRET: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        "off (?:the )?record",
        "(?:under|covered by|bound by|subject to|signed|because of|given) (?:[a-z]+ ){0,2}(?:nda|embargo|wraps|non disclosure|confidentiality)",
        ", (?:nda|confidential|internal|private)(?: applies| only| here| stuff| info)?(?: ,|$)",
        "(?:confidential|embargoed|hush hush|top secret)(?: ,|$| for now| until| please| at the| by the)",
        "(?:this|that|it|these|those) (?:[a-z]+ ){0,3}(?:confidential|embargoed|a secret)",
        "(?:this|that|these|those) (?:is |are |stays )?(?:all |strictly )?(?:private|internal)(?: ,|$)",
        "confidentially|(?:, |speaking |you )privately|on background|chatham house|entre nous",
        "(?:, |strictly |this |that |is |you |said |speaking )in (?:strict |strictest |the strictest |complete )?confidence",
        "between (?:you ,? ?and (?:me|i)|ourselves|the two of us|us two)",
        "(?:, |just |strictly |stays? |remains? |is |this |that |it )between us",
        "keep (?:this|that|it|these|those|the (?:numbers?|figures?)|(?:my|our) name) (?:[a-z]+ ){0,2}(?:private|quiet|internal|secret|anonymous|to yourself|to yourselves|under your hat|out of|off (?:the|your))",
        "(?:stays?|remains?) (?:in|within|inside|on) (?:this|the|these) (?:room|call|four walls)",
        "(?:internal (?:use |eyes )?|your (?:ears|eyes) )only",
    ])
});

/// These hold their own "not".
static FORBIDDEN: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        "(?:, |please |just |but |and |so )(?:dont|do not|never) (?:[a-z]+ )?(?:quote|share|publish|print|repeat|post|cite|attribute|disclose|mention|tell (?:any|no|my|our|the)[a-z]*|name (?:me|us)|(?:use|put|include|pass|record|write|spread) (?:this|that|it|these|those|my|our|any))",
        "you (?:cant|cannot|can not|mustnt|must not|may not|shouldnt|didnt|not|dont|wont) (?:quote|share|publish|print|repeat|post|cite|disclose|(?:use|put|hear|mention) (?:this|that|it|these|those|my|our|any))",
        "(?:not|cant|cannot|mustnt|shouldnt|never|dont want) (?:[a-z]+ ){0,2}(?:be|being|get) (?:quoted|published|shared|named|cited|repeated|made public|disclosed)",
        "(?:dont want|rather not have) (?:this|that|it|these|my name|our name) (?:[a-z]+ )?(?:quoted|published|shared|used|public|getting out|on your|in)",
        "(?:shouldnt|should not|not (?:really )?(?:supposed|allowed|meant|permitted|cleared) to) (?:really |even )?(?:be )?(?:say|saying|tell|telling|share|sharing|disclose|mention)",
        "(?:cant|cannot|wont) (?:[a-z]+ ){0,4}(?:publicly|in public|on (?:the )?record|go public)",
        "(?:not|isnt|arent) (?:yet )?(?:public|on (?:the )?record|to be used|for (?:the |your |a |any )?(?:publication|attribution|quoting|sharing|public|print|record|marketing|website|site|case study|testimonial|external|distribution))",
        "(?:doesnt|not|cant|cannot|shouldnt|mustnt|never) leaves? (?:this|the) (?:room|call)",
        "(?:goes no|(?:doesnt|not|cant|mustnt) go any) further",
        "(?:havent|hasnt|not) (?:been )?(?:announced|disclosed) (?:this|that|it|yet)",
        "(?:legal|lawyers?|compliance|pr|comms) (?:[a-z]+ )?(?:would kill|wont let|hasnt (?:cleared|approved)|(?:wont|would never|doesnt) (?:allow|approve|let))",
    ])
});

static ALLOWED: LazyLock<Regex> = LazyLock::new(|| {
    any_of(&[
        "back on (?:the )?record",
        "(?:you can|you may|feel free to|happy to be|welcome to) (?:quote|quoted|publish)",
    ])
});

pub fn request(words: &[Word<'_>], wording: &Wording) -> Option<Span> {
    let is_denied = |span: &Span| {
        negator(words, span.start, 3).is_some() || words[span.clone()].iter().any(|word| word.is(Cue::Negator))
    };
    wording.find(&FORBIDDEN).next().or_else(|| wording.find(&SECRET).find(|span| !is_denied(span)))
}

pub fn is_lifted(wording: &Wording) -> bool {
    wording.has(&ALLOWED)
}
