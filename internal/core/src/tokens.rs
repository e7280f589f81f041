//! A token estimate that needs no tokenizer.

/// Thousandths of a token for a character of one, two, three and four bytes in UTF-8. They lie
/// between `o200k_base` and `cl100k_base`. `catalog-budget` uses them, so they must never go up.
const WEIGHTS: [u64; 4] = [225, 380, 1045, 2000];

/// Whether the [`estimate`] for `text` is over `limit`. Most texts are too short to need counting.
pub fn exceeds(text: &str, limit: usize) -> bool {
    // Each byte after a character's first adds at most this to its weight.
    let extra = (WEIGHTS[3] - WEIGHTS[0]).div_ceil(3);
    let characters = text.chars().count() as u64;
    let ceiling = characters * WEIGHTS[0] + (text.len() as u64 - characters) * extra;
    ceiling > limit as u64 * 1000 && estimate(text) > limit
}

/// Estimates how many tokens a model's tokenizer makes of `text`.
pub fn estimate(text: &str) -> usize {
    let thousandths = if text.is_ascii() {
        text.len() as u64 * WEIGHTS[0]
    } else {
        text.chars().map(|c| WEIGHTS[c.len_utf8() - 1]).sum()
    };
    thousandths.div_ceil(1000) as usize
}

#[cfg(test)]
mod tests {
    use super::{estimate, exceeds};

    #[test]
    fn each_script_has_its_weight() {
        for (text, tokens) in [("a", 225), ("я", 380), ("技", 1045), ("🦀", 2000), ("a技", 1270)]
        {
            assert_eq!(estimate(&text.repeat(1000)), tokens, "a weight may fall, but never rise");
            assert!(
                exceeds(&text.repeat(1000), tokens - 1) && !exceeds(&text.repeat(1000), tokens)
            );
        }
        assert_eq!((estimate(""), estimate("a")), (0, 1));
    }
}
