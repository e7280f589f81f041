//! A token estimate that needs no tokenizer.

// Thousandths of a token for one character, by its length in UTF-8. They lie between `o200k_base`
// and `cl100k_base`. Builds are held to `catalog-budget` with these, so they must never go up.
const ASCII: u64 = 225;
const TWO_BYTES: u64 = 380;
const THREE_BYTES: u64 = 1045;
const FOUR_BYTES: u64 = 2000;

/// No text is estimated at fewer bytes for each token than this.
pub const MIN_BYTES_PER_TOKEN: usize = (4 * 1000 / FOUR_BYTES) as usize;

/// Estimates how many tokens a model's tokenizer makes of `text`.
pub fn estimate(text: &str) -> usize {
    let mut thousandths = text.len() as u64 * ASCII;
    if !is_ascii(text) {
        thousandths = 0;
        let mut rest = text.as_bytes();
        while let [byte, tail @ ..] = rest {
            thousandths += match *byte {
                0x00..=0x7f => ASCII,
                0x80..=0xbf => 0,
                0xc0..=0xdf => TWO_BYTES,
                0xe0..=0xef => THREE_BYTES,
                0xf0..=0xff => FOUR_BYTES,
            };
            rest = tail;
        }
    }
    thousandths.div_ceil(1000) as usize
}

/// `str::is_ascii` is inlined, and so is slow in the macro. Counting characters is precompiled.
pub(crate) fn is_ascii(text: &str) -> bool {
    text.chars().count() == text.len()
}

#[cfg(test)]
mod tests {
    use super::estimate;

    #[test]
    fn the_estimate_never_rises() {
        for (character, ceiling) in [("a", 225), ("я", 380), ("技", 1045), ("🦀", 2000)] {
            assert!((1..=ceiling).contains(&estimate(&character.repeat(1000))));
        }
        assert_eq!(estimate(""), 0);
    }
}
