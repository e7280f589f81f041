//! Tells a placeholder for an argument, such as `$1`, from text that only looks like one.

use std::ops::Range;

/// The keys of a frontmatter which say that the skill expects arguments.
pub const KEYS: [&str; 2] = ["arguments", "argument-hint"];

/// What follows a number that is a price.
const UNITS: [&str; 13] = [
    "/mo",
    "/month",
    "/yr",
    "/year",
    "/hr",
    "/hour",
    "/day",
    "/user",
    "/seat",
    " million",
    " billion",
    " trillion",
    " USD",
];
/// These may follow a placeholder too, so they count only in a skill that expects no arguments.
const LOOSE_UNITS: [&str; 4] = [" per ", " a ", " an ", " each"];
const SHELLS: [&str; 6] = ["", "sh", "bash", "zsh", "shell", "console"];
/// In these, `$1` has no meaning of its own.
const DATA_LANGUAGES: [&str; 8] = ["text", "txt", "markdown", "md", "json", "yaml", "yml", "toml"];
/// From this number on, a placeholder would hardly stand without the one before it.
const MIN_LONE_NUMBER: usize = 4;

/// Whether the text `before` a placeholder disarms it. Claude Code needs exactly one backslash.
pub fn ends_in_escape(before: &str) -> bool {
    before.ends_with('\\') && !before.ends_with("\\\\")
}

/// Each `$` and number in `body` that is clearly no placeholder, in order. `is_declared` says
/// whether the frontmatter has one of the [`KEYS`].
pub fn lookalikes(body: &str, is_declared: bool) -> Vec<Range<usize>> {
    if numbered(body).next().is_none() {
        return Vec::new();
    }
    let expects_arguments = is_declared || body.contains("$ARGUMENTS");
    let (mut found, mut placeholders) = (Vec::new(), Vec::new());
    let mut context = Context::default();
    let mut start = 0;
    for line in body.split_inclusive('\n') {
        context.start_line(line);
        let mut passed = 0;
        for span in numbered(line) {
            context.pass(&line[passed..span.start]);
            passed = span.start;
            let (before, after) = (&line[..span.start], &line[span.end..]);
            let is_text = is_price_or_cell(before, after)
                || context.awk == Awk::InProgram
                || context.is_in_function
                || (!expects_arguments
                    && (context.has_own_numbers || is_likely_text(before, after)));
            let list = if is_text { &mut found } else { &mut placeholders };
            list.push(start + span.start..start + span.end);
        }
        context.pass(&line[passed..]);
        context.end_line(line);
        start += line.len();
    }
    if !expects_arguments {
        found.extend(lone_numbers(body, placeholders));
        found.sort_by_key(|span| span.start);
    }
    found
}

/// Each `$` with a whole number after it.
fn numbered(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices('$').filter_map(|(at, _)| {
        let rest = text[at + 1..].trim_start_matches(|c: char| c.is_ascii_digit());
        let end = text.len() - rest.len();
        let is_in_word = rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        (end > at + 1 && !is_in_word).then_some(at..end)
    })
}

fn is_price_or_cell(before: &str, after: &str) -> bool {
    let has_more_digits = after
        .strip_prefix(['.', ',', '–', '-'])
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let has_unit = UNITS.iter().filter_map(|unit| after.strip_prefix(unit)).any(|rest| {
        !rest.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '/' | '_' | '-'))
    });
    // `$B$2`, `B$2` and `US$5`.
    let lead = before.trim_end_matches(|c: char| c.is_ascii_uppercase());
    let is_cell = match &before[lead.len()..] {
        "" => false,
        column if lead.ends_with('$') => column.len() <= 3,
        column => (column.len() == 1 || column == "US") && !lead.ends_with(char::is_alphanumeric),
    };
    has_more_digits || has_unit || is_cell
}

/// Whether it is a price by its place, or stands for a group in the replacement of a pattern.
fn is_likely_text(before: &str, after: &str) -> bool {
    let is_whole_cell = before.ends_with("| ") && after.starts_with(" |");
    let is_replacement =
        before.ends_with(")/") || before.ends_with("/, '") || before.ends_with("/g, '");
    is_whole_cell || is_replacement || LOOSE_UNITS.iter().any(|unit| after.starts_with(unit))
}

/// Those of `placeholders` that no run of lower numbers leads up to, such as the price `$7`.
fn lone_numbers(body: &str, mut placeholders: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let number = |span: &Range<usize>| body[span.start + 1..span.end].parse().unwrap_or(usize::MAX);
    placeholders.sort_by_key(number);
    let mut first_unused = 0;
    for used in placeholders.iter().map(number) {
        if used < MIN_LONE_NUMBER || used == first_unused {
            first_unused = used + 1;
        }
    }
    placeholders.retain(|span| number(span) >= first_unused.max(MIN_LONE_NUMBER));
    placeholders
}

/// The code that a place in the body is in.
#[derive(Default)]
struct Context<'a> {
    /// The opening fence of its code block.
    fence: Option<&'a str>,
    is_shell: bool,
    /// Whether it is in a script, or in a language with its own `$1`, as SQL is.
    has_own_numbers: bool,
    is_in_function: bool,
    awk: Awk,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Awk {
    #[default]
    Absent,
    Named,
    InProgram,
}

impl<'a> Context<'a> {
    fn start_line(&mut self, line: &'a str) {
        let line = line.trim();
        let info = line.trim_start_matches(['`', '~']);
        let marks = &line[..line.len() - info.len()];
        match self.fence {
            Some(fence) if marks.starts_with(fence) && info.is_empty() => *self = Self::default(),
            None if marks.len() >= 3 && !info.contains('`') => {
                let language = info.split_whitespace().next().unwrap_or_default().to_lowercase();
                let is_shell = SHELLS.contains(&&*language) || language == "!";
                let has_own_numbers = !is_shell && !DATA_LANGUAGES.contains(&&*language);
                *self = Self { fence: Some(marks), is_shell, has_own_numbers, ..Self::default() };
            }
            Some(_) if self.is_shell => {
                self.has_own_numbers |= line.starts_with("#!");
                self.is_in_function |= line.starts_with("function ")
                    || line
                        .split_once("()")
                        .is_some_and(|(_, rest)| rest.trim_start().starts_with('{'));
            }
            _ => {}
        }
    }

    /// Follows the quotes of awk's program through `text`.
    fn pass(&mut self, text: &str) {
        let mut parts = text.split('\'').peekable();
        while let Some(part) = parts.next() {
            if self.awk != Awk::InProgram {
                let command = part.rsplit(['|', ';', '`']).next().unwrap_or_default();
                // In prose, the next `'` is an apostrophe.
                let is_code = self.fence.is_some()
                    || part.contains('`')
                    || command.trim_start().starts_with("awk");
                if is_code
                    && command.split([' ', '(']).any(|word| matches!(word, "awk" | "gawk" | "mawk"))
                {
                    self.awk = Awk::Named;
                } else if command.len() < part.len() {
                    self.awk = Awk::Absent;
                }
            }
            if parts.peek().is_some() {
                self.awk = match self.awk {
                    Awk::Absent => Awk::Absent,
                    Awk::Named => Awk::InProgram,
                    // A first quoted word may have been the separator, as in `-F','`.
                    Awk::InProgram => Awk::Named,
                };
            }
        }
    }

    fn end_line(&mut self, line: &str) {
        let line = line.trim();
        if line.starts_with('}') || line.contains("; }") {
            self.is_in_function = false;
        }
        let goes_on = self.fence.is_some() && (self.awk == Awk::InProgram || line.ends_with('\\'));
        if !goes_on {
            self.awk = Awk::Absent;
        }
    }
}
