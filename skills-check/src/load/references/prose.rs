//! The words of a text that may be paths, and what the words around them say.

use std::ops::Range;

/// Whether the text `before` a path says that the file is made there, and so need not exist.
pub(crate) fn is_written_to(before: &str) -> bool {
    const MAKERS: &str = "tee touch -o --out --output create creates write writes save saves \
                          saved generate generates append appends";
    const MOVERS: [&str; 3] = ["copy", "move", "rename"];
    let line = before
        .rsplit('\n')
        .next()
        .unwrap_or_default()
        .trim_end_matches([' ', '`', '"', '\'', '*', '=']);
    let is_markup =
        line.ends_with("->") || line.trim_start().starts_with('>') || line.contains('<');
    let is_redirection =
        line.ends_with(" >") || line.ends_with(">>") || (line.ends_with('>') && !is_markup);
    let mut words = line.rsplit([' ', '`']).filter(|word| !word.is_empty());
    let last = words.next().unwrap_or_default().to_lowercase();
    let is_maker = |word: &str| MAKERS.split(' ').any(|maker| maker.eq_ignore_ascii_case(word));
    // `cp a b` and `save it as b` make `b`. `cp a` only reads.
    let makes_last = words.take(3).any(|word| {
        matches!(word, "cp" | "mv")
            || (MOVERS.contains(&&*word.to_lowercase()) && matches!(&*last, "to" | "as" | "into"))
            || (is_maker(word) && matches!(&*last, "to" | "as" | "in" | "into" | "at" | "file"))
    });
    is_redirection || makes_last || is_maker(&last)
}

/// Whether the text `after` a path says "is created", or the like.
pub(super) fn is_said_to_be_made(after: &str) -> bool {
    let mut words = after.trim_start_matches(['`', '"', '*']).split_ascii_whitespace();
    let verb = words.find(|word| !matches!(*word, "is" | "will" | "be" | "gets"));
    matches!(verb, Some("created" | "written" | "generated" | "made" | "saved"))
}

/// Whether the words around a path give it to something else: "`x`'s PATH" or "PATH in the x skill".
pub(super) fn is_anothers(before: &str, after: &str) -> bool {
    let mut above = before.trim_end_matches('`').split_whitespace().rev();
    let is_owned = above.next().is_some_and(|word| word.ends_with("'s") || word.ends_with("’s"))
        && !above.next().is_some_and(|word| word.eq_ignore_ascii_case("this"));
    let below: Vec<_> = after.trim_start_matches('`').split_whitespace().take(4).collect();
    let clause = before.rsplit(['\n', '.']).next().unwrap_or_default();
    is_owned
        || clause.contains("your project")
        || matches!(below[..], ["in" | "of" | "from", "the", _, skill] if skill.starts_with("skill"))
}

/// Whether the text `before` a path or a name brings it in as an example.
pub(super) fn is_example(before: &str) -> bool {
    const LEAD_INS: [&str; 6] = ["e.g", "such as", "for example", "example", "examples", "like"];
    let lead = before.trim_end_matches(|c: char| !c.is_alphanumeric() && c != '\n');
    LEAD_INS.iter().any(|words| {
        let start = lead.len().saturating_sub(words.len());
        lead.get(start..).is_some_and(|end| end.eq_ignore_ascii_case(words))
            && !lead[..start].ends_with(char::is_alphanumeric)
    })
}

/// Each run of path characters that has a `.` or a `/` inside, less a full stop.
pub(super) fn path_words(text: &str, start: usize) -> impl Iterator<Item = Range<usize>> {
    let marks = ['.', '/'].into_iter().flat_map(|mark| text[start..].match_indices(mark));
    let mut marks: Vec<_> = marks.map(|(at, _)| start + at).collect();
    marks.sort();
    let mut passed = start;
    marks.into_iter().filter_map(move |mark| {
        if mark < passed || !text[mark + 1..].starts_with(is_path_character) {
            return None;
        }
        let first = passed + text[passed..mark].trim_end_matches(is_path_character).len();
        passed = text.len() - text[mark..].trim_start_matches(is_path_character).len();
        Some(first..mark + text[mark..passed].trim_end_matches('.').len())
    })
}

fn is_path_character(c: char) -> bool {
    matches!(c, 'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '-' | '.' | '/')
}
