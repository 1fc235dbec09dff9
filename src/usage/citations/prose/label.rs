//! The labels that set sources and metadata apart from an article's body.

use super::Role;
use crate::formats::text::slug;

const SOURCES_IN_OTHER_LANGUAGES: &str = "fuente fuentes referencias fonte fontes referências fonti quelle quellen \
    références bronnen kaynaklar источник источники 来源 來源 资料来源 数据来源 信息来源 参考 参考资料 参考链接 参考文献 \
    出典 출처";

/// What a passage is that consists of a label such as `Sources`, or starts with one and a colon.
pub fn role_of_label(passage: &str) -> Option<Role> {
    let head = &passage[..passage.floor_char_boundary(40)];
    let label = slug(head.split_once([':', '—']).map(|(label, _)| label).or((head == passage).then_some(head))?);
    let words: Vec<&str> = label.split('-').collect();
    match words[..] {
        [word] if SOURCES_IN_OTHER_LANGUAGES.split(' ').any(|known| known == word) => Some(Role::Sources),
        ["credits" | "contributors" | "acknowledgements" | "acknowledgments" | "thanks"] => Some(Role::Sources),
        ["source" | "sources" | "references" | "citations" | "footnotes" | "bibliography" | "links"]
        | ["source", "events" | "links" | "material" | "data"]
        | ["sources", "and" | "used" | "consulted" | "cited" | "further" | "references" | "links", ..]
        | ["data" | "key" | "primary", "source" | "sources"]
        | ["further" | "related", "reading" | "links"]
        | ["see", "also"]
        | ["read", "more"] => Some(Role::Sources),
        ["character" | "word", "count" | "counts"] | ["reading", "time"] => Some(Role::Metadata),
        ["tags" | "keywords" | "topic" | "topics" | "category" | "categories" | "author" | "date" | "published"] => {
            Some(Role::Metadata)
        }
        _ => None,
    }
}
