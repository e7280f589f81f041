//! The words of a text that may be paths, and what the words around them say.

use std::ops::Range;

use skills_core::path::FOLDER_VARIABLES;

use crate::text_file::run_around;

/// Commands, options and verbs that make the file which follows them.
const MAKERS: &[&str] = &[
    "tee",
    "touch",
    "-o",
    "--out",
    "--output",
    "create",
    "creates",
    "write",
    "writes",
    "save",
    "saves",
    "saved",
    "generate",
    "generates",
    "append",
    "appends",
];
const MOVERS: [&str; 3] = ["copy", "move", "rename"];

/// Whether the text `before` a path says that the file is made there, and so need not exist.
pub(crate) fn is_written_to(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or_default();
    let line = line.trim_end_matches([' ', '`', '"', '\'', '*', '=']);
    if ends_in_redirection(line) {
        return true;
    }
    let mut words_backwards = line.rsplit([' ', '`']).filter(|word| !word.is_empty());
    let last = words_backwards.next().unwrap_or_default().to_lowercase();
    is_maker(&last) || words_backwards.take(3).any(|verb| makes_file_after(verb, &last))
}

fn ends_in_redirection(line: &str) -> bool {
    let is_markup =
        line.ends_with("->") || line.trim_start().starts_with('>') || line.contains('<');
    line.ends_with(" >") || line.ends_with(">>") || (line.ends_with('>') && !is_markup)
}

/// Whether `verb` makes the file that follows the later word `last`. `cp a b` and `save it as b` make
/// `b`, and `cp -r a` only reads.
fn makes_file_after(verb: &str, last: &str) -> bool {
    if matches!(verb, "cp" | "mv") {
        return !last.starts_with('-');
    }
    match last {
        "to" | "as" | "into" => is_maker(verb) || MOVERS.contains(&verb.to_lowercase().as_str()),
        "in" | "at" | "file" => is_maker(verb),
        _ => false,
    }
}

fn is_maker(word: &str) -> bool {
    MAKERS.iter().any(|maker| maker.eq_ignore_ascii_case(word))
}

/// Whether the text `after` a path says "is created", or the like.
pub(super) fn is_said_to_be_made(after: &str) -> bool {
    let mut words = after.trim_start_matches(['`', '"', '*']).split_ascii_whitespace();
    let verb = words.find(|word| !matches!(*word, "is" | "will" | "be" | "gets"));
    matches!(verb, Some("created" | "written" | "generated" | "made" | "saved"))
}

/// Whether the words around a path give it to something else: "`x`'s PATH" or "PATH in the x skill".
pub(super) fn is_anothers(before: &str, after: &str) -> bool {
    let mut words_before = before.trim_end_matches('`').split_whitespace().rev();
    let owner = words_before.next().unwrap_or_default();
    let before_owner = words_before.next().unwrap_or_default();
    let is_possessive = owner.ends_with("'s") || owner.ends_with("’s");
    let has_other_owner = is_possessive && !before_owner.eq_ignore_ascii_case("this");

    let clause = before.rsplit(['\n', '.']).next().unwrap_or_default();
    let words_after: Vec<_> = after.trim_start_matches('`').split_whitespace().take(4).collect();
    let is_in_other_skill = matches!(words_after[..], ["in" | "of" | "from", "the", _, noun] if noun.starts_with("skill"));
    has_other_owner || clause.contains("your project") || is_in_other_skill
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

/// Where the path starts, if the first `/` in `word` ends a variable for the skill's folder.
pub(super) fn after_folder_variable(text: &str, word: Range<usize>) -> Option<usize> {
    let after_slash = word.start + text[word].find('/')? + 1;
    let is_variable =
        FOLDER_VARIABLES.iter().any(|variable| text[..after_slash].ends_with(variable));
    is_variable.then_some(after_slash)
}

/// Each run of path characters that has a `.` or a `/` inside, less a full stop.
pub(super) fn path_words(text: &str, start: usize) -> Vec<Range<usize>> {
    let dots = text[start..].match_indices('.');
    let slashes = text[start..].match_indices('/');
    let mut marks: Vec<_> = dots.chain(slashes).map(|(at, _)| start + at).collect();
    marks.sort();

    let mut words = Vec::new();
    let mut last_word_end = start;
    for mark in marks {
        if mark < last_word_end || !text[mark + 1..].starts_with(is_path_character) {
            continue;
        }
        let word = run_around(text, last_word_end, mark, is_path_character);
        last_word_end = word.end;
        let without_full_stop = text[mark..word.end].trim_end_matches('.');
        words.push(word.start..mark + without_full_stop.len());
    }
    words
}

fn is_path_character(c: char) -> bool {
    matches!(c, 'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '-' | '.' | '/')
}
