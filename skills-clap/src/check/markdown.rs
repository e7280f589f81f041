//! Finds the code in Markdown, and the shell code in that.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use skills_core::markdown::without_html_blocks;

/// How many indented blocks, one inside the other, are still read as Markdown.
const MAX_DEPTH: usize = 8;
/// The comment that marks a deliberate mistake, which the check then ignores.
pub(super) const IGNORE_COMMENT: &str = "skills-clap: ignore";
/// The languages of a block that has only commands.
const SHELLS: [&str; 8] = ["!", "sh", "bash", "zsh", "shell", "shellscript", "ksh", "fish"];
/// The languages of a block that may have output too.
const SESSIONS: [&str; 6] =
    ["", "console", "terminal", "shell-session", "shellsession", "sh-session"];
/// A typed line with one of these at its end goes on in the next.
const CONTINUATIONS: [&str; 5] = ["\\", "|", "&&", " do", " then"];

/// All the code of a page, except what is below an ignore comment.
#[derive(Default)]
pub(super) struct PageCode {
    pub inline: Vec<Excerpt>,
    pub fenced: Vec<FencedCode>,
    /// Where each heading starts in the page.
    headings: Vec<usize>,
}

pub(super) struct FencedCode {
    /// What follows the opening fence.
    pub info: String,
    /// Where the block is in the page, from that fence on.
    pub span: Range<usize>,
    pub code: Excerpt,
}

impl PageCode {
    pub fn find(page: &Excerpt) -> Self {
        let mut found = Self::default();
        found.add_from(page, 0);
        found
    }

    /// The number of the section that has the offset `at`. A heading of any level starts one.
    pub fn section_at(&self, at: usize) -> usize {
        self.headings.partition_point(|&start| start <= at)
    }

    /// Adds the code in `markdown`, which is inside `depth` indented blocks.
    fn add_from(&mut self, markdown: &Excerpt, depth: usize) {
        let mut ignored_until = 0;
        let mut open_block = None;
        let ignored = IgnoredLines::find(&markdown.text);
        let text = without_html_blocks(&markdown.text);
        for (event, range) in Parser::new_ext(&text, Options::ENABLE_TABLES).into_offset_iter() {
            if can_be_ignored(&event) && ignored.is_below_comment(range.start) {
                ignored_until = ignored_until.max(range.end);
            }
            if range.start < ignored_until || range.is_empty() {
                continue;
            }
            match event {
                Event::Start(Tag::Heading { .. }) => {
                    self.headings.push(markdown.span_in_file(range).start);
                }
                Event::Code(_) => self.inline.push(between_backticks(&markdown.slice(range))),
                Event::Start(Tag::CodeBlock(kind)) => open_block = Some((kind, Excerpt::default())),
                Event::Text(_) => {
                    if let Some((_, code)) = &mut open_block {
                        code.push(&markdown.slice(range));
                    }
                }
                Event::End(TagEnd::CodeBlock) => {
                    if let Some((kind, code)) = open_block.take() {
                        self.add_block(kind, code, markdown.span_in_file(range), depth);
                    }
                }
                _ => {}
            }
        }
    }

    fn add_block(&mut self, kind: CodeBlockKind, code: Excerpt, span: Range<usize>, depth: usize) {
        match kind {
            CodeBlockKind::Fenced(info) => {
                self.fenced.push(FencedCode { info: info.to_string(), span, code });
            }
            // MkDocs indents the Markdown of its notes and tabs.
            CodeBlockKind::Indented if depth < MAX_DEPTH => self.add_from(&code, depth + 1),
            CodeBlockKind::Indented => {}
        }
    }
}

/// Whether `event` starts something that a comment above it covers as a whole.
fn can_be_ignored(event: &Event) -> bool {
    matches!(event, Event::Start(Tag::CodeBlock(_) | Tag::Paragraph | Tag::Table(_) | Tag::List(_)))
}

/// The code of an inline `span`, on one line and without a prompt.
fn between_backticks(span: &Excerpt) -> Excerpt {
    let backticks = span.text.len() - span.text.trim_start_matches('`').len();
    let end = (span.text.len() - backticks).max(backticks);
    let mut code = Excerpt::default();
    for line in span.slice(backticks..end).lines() {
        // A span that wraps inside a quotation has a `>` on each further line.
        code.push(&line.tail(line.text.trim_start_matches([' ', '>'])));
    }
    let on_one_line = code.with_text(code.text.replace('\n', " "));
    // A table's cell has `\|` for `|`.
    let unescaped = on_one_line.without_escape_before('|');
    after_prompt(&unescaped).unwrap_or(unescaped)
}

/// The shell code in a block, without its prompts and output. There is none in another language.
pub(super) fn scripts_in(FencedCode { info, code: block, .. }: &FencedCode) -> Vec<Excerpt> {
    let info = info.trim_start_matches(['{', '.', ' ']).to_lowercase();
    let language = info.split([' ', ',', ':', '{', '}']).next().unwrap_or_default();
    let is_shell = SHELLS.contains(&language);
    if !is_shell && !SESSIONS.contains(&language) {
        return Vec::new();
    }
    if block.lines().any(|line| after_prompt(&line).is_some()) {
        return typed_at_prompts(block);
    }
    if is_shell {
        return vec![block.clone()];
    }
    let mut script = Excerpt::default();
    for line in block.lines().filter(|line| !is_sentence(&line.text)) {
        script.push(&line);
    }
    vec![script]
}

/// The commands of a session. Every other line is output.
fn typed_at_prompts(session: &Excerpt) -> Vec<Excerpt> {
    let mut commands: Vec<Excerpt> = Vec::new();
    let mut is_continued = false;
    for line in session.lines() {
        if let Some(typed) = after_prompt(&line) {
            commands.push(typed);
        } else if is_continued && let Some(command) = commands.last_mut() {
            let typed = line.text.strip_prefix("> ").unwrap_or(&line.text);
            command.push(&line.tail(typed));
        } else {
            continue;
        }
        is_continued = CONTINUATIONS.iter().any(|end| line.text.trim_end().ends_with(end));
    }
    commands
}

/// What follows `$ `, `% `, `❯ `, `(venv) $ ` or `me@host:~$ `.
fn after_prompt(line: &Excerpt) -> Option<Excerpt> {
    let text = without_environment_name(line.text.trim_start());
    let (first_word, typed) = text.split_once(' ')?;
    is_prompt(first_word).then(|| line.tail(typed))
}

/// `line` without a `(venv) ` at its start.
fn without_environment_name(line: &str) -> &str {
    match line.split_once(") ") {
        Some((name, rest)) if name.starts_with('(') && !name.contains(' ') => rest,
        _ => line,
    }
}

fn is_prompt(word: &str) -> bool {
    let is_long_prompt =
        word.ends_with(['$', '#', '%']) && word.contains(['@', '~']) && !word.contains('=');
    matches!(word, "$" | "%" | "❯") || is_long_prompt
}

/// Whether a line of a block without a language is prose, or a message that a program printed.
fn is_sentence(line: &str) -> bool {
    let code = line.split(" #").next().unwrap_or_default().trim();
    let before_punctuation = code.strip_suffix(['.', ':', '!', '?']).unwrap_or_default();
    let ends_like_sentence = before_punctuation.ends_with(char::is_alphanumeric);
    let second_word = code.split(' ').nth(1).unwrap_or_default();
    let has_verb =
        matches!(second_word, "is" | "was" | "has" | "will" | "can" | "does" | "requires");
    ends_like_sentence || has_verb
}

/// Where the lines that the comments of a text apply to are, in order.
#[derive(Default)]
pub(super) struct IgnoredLines {
    with_comment: Vec<Range<usize>>,
    below_comment: Vec<Range<usize>>,
}

impl IgnoredLines {
    pub fn find(text: &str) -> Self {
        let mut found = Self::default();
        let mut is_below_comment = false;
        let mut span = 0..0;
        for line in text.split_inclusive('\n') {
            span = span.end..span.end + line.len();
            if line.contains(IGNORE_COMMENT) {
                found.with_comment.push(span.clone());
            }
            if is_below_comment {
                found.below_comment.push(span.clone());
            }
            if !line.trim_matches([' ', '\t', '\n', '>']).is_empty() {
                is_below_comment = starts_with_comment(line);
            }
        }
        found
    }

    /// Whether the comment is on the lines of `span`, or alone above them.
    pub fn covers(&self, span: &Range<usize>) -> bool {
        overlaps(&self.with_comment, span) || self.is_below_comment(span.start)
    }

    /// Whether the last line above the offset `at` that is not blank starts with the comment.
    pub fn is_below_comment(&self, at: usize) -> bool {
        overlaps(&self.below_comment, &(at..at + 1))
    }
}

fn overlaps(lines: &[Range<usize>], span: &Range<usize>) -> bool {
    let index = lines.partition_point(|line| line.end <= span.start);
    lines.get(index).is_some_and(|line| line.start < span.end)
}

fn starts_with_comment(line: &str) -> bool {
    let line = line.trim_start_matches([' ', '\t', '>', '$']);
    let comment = line.strip_prefix("<!--").or_else(|| line.strip_prefix('#'));
    comment.is_some_and(|comment| comment.trim_start().starts_with(IGNORE_COMMENT))
}

/// Text that was cut out of a file, and still knows where each byte was.
#[derive(Clone, Debug, Default)]
pub(super) struct Excerpt {
    pub text: String,
    /// For each byte, its offset in the file.
    offsets: Vec<usize>,
}

impl Excerpt {
    /// The part of `file` from `start` on.
    pub fn of(file: &str, start: usize) -> Self {
        Self { text: file[start..].into(), offsets: (start..file.len()).collect() }
    }

    pub fn slice(&self, range: Range<usize>) -> Self {
        Self { text: self.text[range.clone()].into(), offsets: self.offsets[range].into() }
    }

    /// The end of the excerpt that is as long as `rest`.
    pub fn tail(&self, rest: &str) -> Self {
        self.slice(self.text.len() - rest.len()..self.text.len())
    }

    pub fn push(&mut self, other: &Self) {
        self.text += &other.text;
        self.offsets.extend(&other.offsets);
    }

    /// The same place with other text, which must be as long.
    pub fn with_text(&self, text: String) -> Self {
        debug_assert_eq!(text.len(), self.text.len());
        Self { text, offsets: self.offsets.clone() }
    }

    /// The excerpt without the backslash before each `sign`.
    pub fn without_escape_before(&self, sign: char) -> Self {
        let mut out = Self::default();
        let mut start = 0;
        for (at, _) in self.text.match_indices(&format!("\\{sign}")) {
            out.push(&self.slice(start..at));
            start = at + 1;
        }
        out.push(&self.slice(start..self.text.len()));
        out
    }

    /// Each line, with its line break.
    pub fn lines(&self) -> impl Iterator<Item = Self> {
        let mut end = 0;
        self.text.split_inclusive('\n').map(move |line| {
            let start = end;
            end += line.len();
            self.slice(start..end)
        })
    }

    /// Where `range`, which is not empty, is in the file.
    pub fn span_in_file(&self, range: Range<usize>) -> Range<usize> {
        self.offsets[range.start]..self.offsets[range.end - 1] + 1
    }
}
