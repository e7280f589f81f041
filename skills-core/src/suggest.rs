//! Finds what a mistyped word was meant to be.

/// Edit distance is quadratic, and no name worth suggesting is longer than this.
const MAX_COMPARED: usize = 100;

/// The number of edits between two words, counting a swap of neighbours as one.
pub fn distance(a: &str, b: &str) -> usize {
    // Written out, since a crate for it would add to every user's build.
    let [a, b] = [a, b].map(|word| head(word).chars().collect::<Vec<_>>());
    let width = b.len() + 1;
    let mut edits = vec![0; (a.len() + 1) * width];
    for at in 0..edits.len() {
        let (i, j) = (at / width, at % width);
        edits[at] = if i == 0 || j == 0 {
            i + j
        } else {
            let replaced = edits[at - width - 1] + usize::from(a[i - 1] != b[j - 1]);
            let is_swap = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
            let swapped = if is_swap { edits[at - 2 * width - 2] + 1 } else { replaced };
            replaced.min(swapped).min(edits[at - width] + 1).min(edits[at - 1] + 1)
        };
    }
    edits[edits.len() - 1]
}

/// Up to `limit` of `candidates`, those most like `word` first.
pub fn nearest<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
    limit: usize,
) -> Vec<&'a str> {
    let word = head(word).to_lowercase();
    let mut ranked: Vec<_> = candidates
        .into_iter()
        .map(|candidate| {
            let lower = head(candidate).to_lowercase();
            let edits = distance(&word, &lower);
            // A typo comes first, then a name that was only partly given.
            let partial = word.len() > 2 && lower.contains(&word);
            (if partial { edits.min(2) } else { edits }, edits, candidate)
        })
        .collect();
    crate::sort::by(&mut ranked, Ord::cmp);
    ranked.into_iter().take(limit).map(|(_, _, candidate)| candidate).collect()
}

/// Help for a `word` that is none of `candidates`: the likely one, or else all of them.
#[cfg(feature = "parse")]
pub fn advice(word: &str, candidates: &[&str]) -> String {
    match nearest(word, candidates.iter().copied(), 1).first() {
        Some(best) if best.contains(word) || distance(word, best) <= best.len().div_ceil(3) => {
            format!("did you mean `{best}`?")
        }
        _ => format!("expected one of `{}`", candidates.join("`, `")),
    }
}

fn head(word: &str) -> &str {
    &word[..word.floor_char_boundary(MAX_COMPARED)]
}
