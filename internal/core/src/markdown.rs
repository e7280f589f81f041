//! The little Markdown that is read without a parser, which would add 400 KB to a user's binary.

/// If `line` opens a code block, its backticks or tildes, and what follows them.
pub fn opening_fence(line: &str) -> Option<(&str, &str)> {
    let line = line.trim();
    let mark = line.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
    let info = line.trim_start_matches(mark);
    let fence = &line[..line.len() - info.len()];
    let is_inline_code = mark == '`' && info.contains('`');
    (fence.len() >= 3 && !is_inline_code).then_some((fence, info))
}

/// Whether `line` closes the code block that `fence` has opened.
pub fn closes_fence(line: &str, fence: &str) -> bool {
    opening_fence(line).is_some_and(|(own, info)| own.starts_with(fence) && info.is_empty())
}

/// `markdown`, with `(` for the `<` of a tag that starts a line. A tag such as `<example>` would make
/// HTML of the lines below it, but a model reads them as Markdown. Every offset stays the same.
pub fn without_html_blocks(markdown: &str) -> String {
    let mut out = String::with_capacity(markdown.len());
    for line in markdown.split_inclusive('\n') {
        if starts_with_tag(line) {
            out += &line.replacen('<', "(", 1);
        } else {
            out += line;
        }
    }
    out
}

fn starts_with_tag(line: &str) -> bool {
    let Some(tag) = line.trim_start().strip_prefix('<') else { return false };
    // Our own comment must not hide the rest of its line.
    let is_before_text = tag.starts_with("!-- skills:") && !tag.trim_end().ends_with("-->");
    is_before_text || tag.trim_start_matches('/').starts_with(char::is_alphabetic)
}
