//! A token estimate that needs no tokenizer.

/// Thousandths of a token for a character of one, two, three and four bytes in UTF-8. They lie
/// between `o200k_base` and `cl100k_base`. `catalog-budget` uses them, so they must never go up.
const WEIGHTS: [u64; 4] = [225, 380, 1045, 2000];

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
    use super::estimate;

    #[test]
    fn each_script_has_its_weight() {
        for (text, tokens) in [("a", 225), ("я", 380), ("技", 1045), ("🦀", 2000), ("a技", 1270)]
        {
            assert_eq!(estimate(&text.repeat(1000)), tokens, "a weight may fall, but never rise");
        }
        assert_eq!((estimate(""), estimate("a")), (0, 1));
    }
}
