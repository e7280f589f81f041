//! Finds what a mistyped word was meant to be.

use crate::text::head;

/// Edit distance is quadratic, and no name worth suggesting has more bytes than this.
const MAX_COMPARED: usize = 100;

/// The number of edits between two words, counting a swap of neighbours as one.
pub fn distance(a: &str, b: &str) -> usize {
    strsim::osa_distance(head(a, MAX_COMPARED), head(b, MAX_COMPARED))
}

/// Up to `limit` of `candidates`, those most like `word` first.
pub fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    limit: usize,
) -> Vec<&'a str> {
    let word = head(word, MAX_COMPARED).to_lowercase();
    let mut ranked = Vec::new();
    for candidate in candidates {
        let lowercase = head(candidate, MAX_COMPARED).to_lowercase();
        let edits = distance(&word, &lowercase);
        // A typo comes first, then a name that was only partly given.
        let is_partly_given = word.len() > 2 && lowercase.contains(&word);
        let rank = if is_partly_given { edits.min(2) } else { edits };
        ranked.push((rank, edits, candidate));
    }
    ranked.sort();
    ranked.into_iter().take(limit).map(|(_, _, candidate)| candidate).collect()
}

/// Help for a `word` that is none of `candidates`: the likely one, or else all of them.
pub fn advice(word: &str, candidates: &[&str]) -> String {
    match nearest(word, candidates.iter().copied(), 1).first() {
        Some(best) if best.contains(word) || distance(word, best) <= best.len().div_ceil(3) => {
            format!("did you mean `{best}`?")
        }
        _ if candidates.is_empty() => "there are none".into(),
        _ => format!("expected one of `{}`", candidates.join("`, `")),
    }
}
