//! Strips English endings, so that `calibrating` finds `calibration`.
//!
//! The stemming crates bring a derive macro into every user's build. A stem here only has to be
//! the same for related words; it need not be a word.

const MIN_STEM: usize = 3;
/// Endings that make one word from another, longest first, with what replaces each.
const DERIVATIONS: [(&str, &str); 18] = [
    ("ification", "ifi"),
    ("ization", ""),
    ("isation", ""),
    ("ability", ""),
    ("ation", ""),
    ("ator", ""),
    ("ment", ""),
    ("ness", ""),
    ("able", ""),
    ("ance", ""),
    ("ence", ""),
    ("ion", ""),
    ("ity", ""),
    ("ive", ""),
    ("iz", ""),
    ("at", ""),
    ("er", ""),
    ("ly", ""),
];

/// The stem of a lowercase word.
pub(super) fn stem(word: &str) -> String {
    if !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return word.into();
    }
    let keeps_s = ["ss", "us", "is"].iter().any(|ending| word.ends_with(ending)) && word.len() > 4;
    let mut stem = if keeps_s { word } else { strip(word, "s", MIN_STEM).unwrap_or(word) };
    stem = strip(stem, "ing", MIN_STEM).or_else(|| strip(stem, "ed", MIN_STEM)).unwrap_or(stem);
    let derive = |word: &str| {
        let mut endings = DERIVATIONS.iter();
        endings.find_map(|(ending, with)| {
            Some(format!("{}{with}", strip(word, ending, MIN_STEM + 1)?))
        })
    };
    let bare = strip(stem, "e", MIN_STEM).unwrap_or(stem);
    let mut stem = derive(stem).or_else(|| derive(bare)).unwrap_or(bare.into());
    match stem.as_bytes() {
        [_, _, .., b'y'] => stem.replace_range(stem.len() - 1.., "i"),
        [_, _, .., a, b] if a == b => drop(stem.pop()),
        _ => {}
    }
    stem
}

fn strip<'a>(word: &'a str, ending: &str, min: usize) -> Option<&'a str> {
    let has_vowel = |stem: &str| ending == "s" || stem.contains(['a', 'e', 'i', 'o', 'u', 'y']);
    word.strip_suffix(ending).filter(|stem| stem.len() >= min && has_vowel(stem))
}

#[cfg(test)]
mod tests {
    use super::stem;

    #[test]
    fn related_words_share_a_stem() {
        for family in [
            &["calibrate", "calibrating", "calibration", "calibrated"][..],
            &["optimize", "optimization", "optimizing"],
            &["query", "queries", "queried"],
            &["run", "runs", "running"],
            &["deploy", "deployment", "deploys"],
            &["install", "installation", "installer"],
            &["gpu", "gpus"],
        ] {
            assert!(family.iter().all(|word| stem(word) == stem(family[0])), "{family:?}");
        }
        assert_ne!(stem("string"), stem("str"));
    }
}
