//! Telling a file's encoding, and knowing when that is a guess.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, ISO_2022_JP, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The encoding that a file declares or plainly has, and the length of its byte-order mark.
pub(super) fn sniff(bytes: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=127, 0, 1..=127, 0, ..] => (UTF_16LE, 0),
        [0, 1..=127, 0, 1..=127, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    })
}

/// Text from a file that we only read, or `None` if it is binary.
pub fn decode_lossy(bytes: Vec<u8>) -> Option<String> {
    let text = match sniff(&bytes) {
        (encoding, 0) if encoding == UTF_8 => String::from_utf8(bytes).unwrap_or_else(|error| {
            let bytes = error.as_bytes();
            code_page(bytes).map_or_else(|| salvage(bytes), |page| page.decode_without_bom_handling(bytes).0.into())
        }),
        (encoding, mark) => encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned(),
    };
    memchr::memchr(0, text.as_bytes()).is_none().then_some(text)
}

/// The name of the encoding that `bytes` seem to have, if [`decode_lossy`] may well misread them.
pub fn doubtful_encoding(bytes: &[u8]) -> Option<&'static str> {
    if sniff(bytes) != (UTF_8, 0) {
        return None;
    }
    // This one is also valid UTF-8, so only its escape sequence gives it away.
    let is_escaped = memchr::memmem::find(bytes, b"\x1b$B").is_some();
    is_escaped.then_some(ISO_2022_JP).or_else(|| code_page(bytes)).map(Encoding::name)
}

/// The likeliest encoding of text that is neither UTF-8, give or take a torn character, nor Western European.
fn code_page(bytes: &[u8]) -> Option<&'static Encoding> {
    std::str::from_utf8(bytes).err()?;
    let (mut whole, mut stray) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        whole += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        stray += usize::from(!chunk.invalid().is_empty());
    }
    // One stray byte is too little to go by, and spoils one word at most.
    if stray <= 1 || whole >= 2 * stray {
        return None;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    Some(detector.guess(None, Utf8Detection::Deny)).filter(|guess| *guess != WINDOWS_1252)
}

/// Bytes that are not UTF-8 are read as Windows-1252, so one torn character spoils nothing else.
fn salvage(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
    }
    text
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, KOI8_R, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251};

    use super::*;

    #[test]
    fn a_code_page_is_read_and_doubted_unless_it_is_western() {
        let cases = [
            (WINDOWS_1251, "Уровень воды в реке упал до сорока сантиметров.", true),
            (KOI8_R, "Уровень воды в реке упал до сорока сантиметров.", true),
            (SHIFT_JIS, "川の水位は金曜日に四十センチまで下がった。", true),
            (GBK, "星期五河流的水位下降到四十厘米，驳船只能装三分之一。", true),
            (WINDOWS_1250, "Hladina řeky v pátek klesla, a lodě teď vozí třetinu běžného nákladu.", true),
            (WINDOWS_1252, "Der Pegel in Köln fällt, und die Fähre liegt für Wochen still.", false),
            (UTF_8, "Уровень воды 水位", false),
        ];
        for (encoding, text, is_doubtful) in cases {
            let bytes = encoding.encode(text).0.into_owned();
            assert_eq!(doubtful_encoding(&bytes).is_some(), is_doubtful, "{}", encoding.name());
            assert_eq!(decode_lossy(bytes).unwrap(), text);
        }
        assert_eq!(doubtful_encoding(&ISO_2022_JP.encode("川の水位").0), Some("ISO-2022-JP"));
    }

    #[test]
    fn torn_characters_spoil_nothing_else() {
        let bytes = [b"\xe2\x80 ", "Уровень воды".as_bytes(), b" \xd0"].concat();
        assert_eq!(doubtful_encoding(&bytes), None);
        assert!(decode_lossy(bytes).unwrap().contains(" Уровень воды "));
    }
}
