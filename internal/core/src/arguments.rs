//! Tells a placeholder for an argument, such as `$1`, from text that only looks like one.

use std::collections::BTreeSet;
use std::ops::Range;

use crate::markdown::{closes_fence, opening_fence};

/// The keys of a frontmatter which say that the skill expects arguments.
pub const KEYS: [&str; 2] = ["arguments", "argument-hint"];

/// Whether the text `before` a placeholder escapes it. Claude Code needs exactly one backslash.
pub fn ends_in_escape(before: &str) -> bool {
    before.ends_with('\\') && !before.ends_with("\\\\")
}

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
/// From this number on, a placeholder would hardly stand without the one before it.
const MIN_LONE_NUMBER: usize = 4;

/// Each `$` and number in `body` that is clearly no placeholder, in order. `is_declared` says
/// whether the frontmatter has one of the [`KEYS`].
pub fn lookalikes(body: &str, is_declared: bool) -> Vec<Range<usize>> {
    if dollar_numbers(body).next().is_none() {
        return Vec::new();
    }
    let expects_arguments = is_declared || body.contains("$ARGUMENTS");
    let mut lookalikes = Vec::new();
    let mut placeholders = Vec::new();
    for (span, guess) in guess_each(body) {
        match guess {
            DollarNumber::Text => lookalikes.push(span),
            DollarNumber::LikelyText if !expects_arguments => lookalikes.push(span),
            DollarNumber::LikelyText | DollarNumber::Placeholder => placeholders.push(span),
        }
    }
    if !expects_arguments {
        lookalikes.extend(lone_numbers(body, placeholders));
        lookalikes.sort_by_key(|span| span.start);
    }
    lookalikes
}

/// What a `$` and a number are, as far as their surroundings show.
enum DollarNumber {
    Text,
    /// It is text, unless the skill expects arguments.
    LikelyText,
    Placeholder,
}

fn guess_each(body: &str) -> Vec<(Range<usize>, DollarNumber)> {
    let mut guesses = Vec::new();
    let mut code = CodeContext::default();
    let mut line_start = 0;
    for line in body.split_inclusive('\n') {
        code.start_line(line);
        let mut read_up_to = 0;
        for span in dollar_numbers(line) {
            code.read(&line[read_up_to..span.start]);
            read_up_to = span.start;
            let guess = guess(&line[..span.start], &line[span.end..], &code);
            guesses.push((line_start + span.start..line_start + span.end, guess));
        }
        code.read(&line[read_up_to..]);
        code.end_line(line);
        line_start += line.len();
    }
    guesses
}

/// `before` and `after` are the rest of the number's line.
fn guess(before: &str, after: &str, code: &CodeContext) -> DollarNumber {
    let is_awk_field_or_parameter = code.awk == Awk::InProgram || code.is_in_function;
    if is_price(after) || ends_in_column_or_currency(before) || is_awk_field_or_parameter {
        DollarNumber::Text
    } else if code.has_own_numbers || is_likely_price(before, after) || is_regex_group(before) {
        DollarNumber::LikelyText
    } else {
        DollarNumber::Placeholder
    }
}

/// Each `$` with a whole number after it.
fn dollar_numbers(text: &str) -> impl Iterator<Item = Range<usize>> {
    text.match_indices('$').filter_map(|(at, _)| dollar_number_at(text, at))
}

fn dollar_number_at(text: &str, dollar: usize) -> Option<Range<usize>> {
    let rest = text[dollar + 1..].trim_start_matches(|c: char| c.is_ascii_digit());
    let end = text.len() - rest.len();
    let has_digits = end > dollar + 1;
    let is_in_word = rest.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    (has_digits && !is_in_word).then_some(dollar..end)
}

/// As in `$1.50`, `$5-10` and `$9/month`.
fn is_price(after: &str) -> bool {
    let has_more_digits = after
        .strip_prefix(['.', ',', '–', '-'])
        .is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    has_more_digits || UNITS.iter().any(|unit| starts_with_unit(after, unit))
}

/// The unit must end there, so that the path `$1/models` has none.
fn starts_with_unit(text: &str, unit: &str) -> bool {
    let Some(rest) = text.strip_prefix(unit) else { return false };
    !rest.starts_with(|c: char| c.is_alphanumeric() || matches!(c, '/' | '_' | '-'))
}

/// As in the cells `$B$2` and `B$2`, and the price `US$5`.
fn ends_in_column_or_currency(before: &str) -> bool {
    let earlier = before.trim_end_matches(|c: char| c.is_ascii_uppercase());
    let capitals = &before[earlier.len()..];
    if earlier.ends_with('$') {
        return (1..=3).contains(&capitals.len());
    }
    let is_own_word = !earlier.ends_with(char::is_alphanumeric);
    is_own_word && (capitals.len() == 1 || capitals == "US")
}

/// As in `| $5 |` and `$5 each`.
fn is_likely_price(before: &str, after: &str) -> bool {
    let fills_table_cell = before.ends_with("| ") && after.starts_with(" |");
    fills_table_cell || LOOSE_UNITS.iter().any(|unit| after.starts_with(unit))
}

/// As in `s/(a)/$1/` and `replace(/(a)/g, '$1')`.
fn is_regex_group(before: &str) -> bool {
    before.ends_with(")/") || before.ends_with("/, '") || before.ends_with("/g, '")
}

/// The `placeholders` that no run of lower numbers leads up to, such as the price `$7`.
fn lone_numbers(body: &str, mut placeholders: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let number = |span: &Range<usize>| body[span.start + 1..span.end].parse().unwrap_or(usize::MAX);
    let used: BTreeSet<usize> = placeholders.iter().map(number).collect();
    // With `$3` and `$4` in the body, a `$5` continues their run. A `$6` would not.
    let mut first_lone = MIN_LONE_NUMBER;
    while used.contains(&(first_lone - 1)) && used.contains(&first_lone) {
        first_lone += 1;
    }
    placeholders.retain(|span| number(span) >= first_lone);
    placeholders
}

const SHELLS: [&str; 6] = ["", "sh", "bash", "zsh", "shell", "console"];
/// In these, `$1` has no meaning of its own.
const DATA_LANGUAGES: [&str; 8] = ["text", "txt", "markdown", "md", "json", "yaml", "yml", "toml"];

/// The code that a place in the body is in.
///
/// For each line, call `start_line`, then `read` with each piece of it in turn, then `end_line`.
#[derive(Default)]
struct CodeContext<'a> {
    /// The opening fence of its code block.
    fence: Option<&'a str>,
    is_shell: bool,
    /// Whether this is a whole script, or a language with its own `$1`, as SQL is.
    has_own_numbers: bool,
    /// Whether this is in a shell function, where `$1` is a parameter.
    is_in_function: bool,
    awk: Awk,
}

/// How far the current command has come in a call of awk.
#[derive(Clone, Copy, Default, PartialEq)]
enum Awk {
    #[default]
    Absent,
    /// The command is awk, so its next `'` opens a program.
    Named,
    InProgram,
}

impl<'a> CodeContext<'a> {
    fn start_line(&mut self, line: &'a str) {
        let line = line.trim();
        let Some(fence) = self.fence else {
            if let Some((fence, info)) = opening_fence(line) {
                *self = Self::in_block(fence, info);
            }
            return;
        };
        if closes_fence(line, fence) {
            *self = Self::default();
        } else if self.is_shell {
            self.has_own_numbers |= line.starts_with("#!");
            self.is_in_function |= opens_function(line);
        }
    }

    /// At the start of a code block. `info` is what follows its opening fence.
    fn in_block(fence: &'a str, info: &str) -> Self {
        let language = info.split_whitespace().next().unwrap_or_default().to_lowercase();
        let is_shell = SHELLS.contains(&language.as_str()) || language == "!";
        let has_own_numbers = !is_shell && !DATA_LANGUAGES.contains(&language.as_str());
        Self { fence: Some(fence), is_shell, has_own_numbers, ..Self::default() }
    }

    /// Follows the quotes of awk's program through `text`.
    fn read(&mut self, text: &str) {
        for (index, between_quotes) in text.split('\'').enumerate() {
            if index > 0 {
                self.read_quote();
            }
            if self.awk != Awk::InProgram {
                self.read_commands(between_quotes);
            }
        }
    }

    fn read_quote(&mut self) {
        self.awk = match self.awk {
            Awk::Absent => Awk::Absent,
            Awk::Named => Awk::InProgram,
            // A first quoted word may have been the separator, as in `-F','`.
            Awk::InProgram => Awk::Named,
        };
    }

    /// Notes whether the last command in `text` is awk.
    fn read_commands(&mut self, text: &str) {
        let last_command = text.rsplit(['|', ';', '`']).next().unwrap_or_default();
        let is_new_command = last_command.len() < text.len();
        // In prose, the next `'` is an apostrophe.
        let is_code = self.fence.is_some()
            || text.contains('`')
            || last_command.trim_start().starts_with("awk");
        if is_code && names_awk(last_command) {
            self.awk = Awk::Named;
        } else if is_new_command {
            self.awk = Awk::Absent;
        }
    }

    fn end_line(&mut self, line: &str) {
        let line = line.trim();
        let closes_function = line.starts_with('}') || line.contains("; }");
        if closes_function {
            self.is_in_function = false;
        }
        let command_goes_on =
            self.fence.is_some() && (self.awk == Awk::InProgram || line.ends_with('\\'));
        if !command_goes_on {
            self.awk = Awk::Absent;
        }
    }
}

/// As in `function name` and `name() {`.
fn opens_function(line: &str) -> bool {
    line.starts_with("function ")
        || line.split_once("()").is_some_and(|(_, rest)| rest.trim_start().starts_with('{'))
}

fn names_awk(command: &str) -> bool {
    command.split([' ', '(']).any(|word| matches!(word, "awk" | "gawk" | "mawk"))
}
