//! Finds the code in Markdown, and the shell code in that, without its prompts and output.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use skills_core::text::without_html_blocks;

use super::excerpt::Excerpt;

/// A comment with these words marks a deliberate counter-example.
pub(super) const EXEMPTION: &str = "skills-clap: ignore";
const SHELLS: [&str; 8] = ["!", "sh", "bash", "zsh", "shell", "shellscript", "ksh", "fish"];
const SESSIONS: [&str; 6] =
    ["", "console", "terminal", "shell-session", "shellsession", "sh-session"];
const MAX_INDENTS: usize = 8;

/// All the code of a page that no comment exempts.
#[derive(Default)]
pub(super) struct Code {
    pub inline: Vec<Inline>,
    pub fenced: Vec<Fenced>,
}

pub(super) struct Inline {
    pub code: Excerpt,
    /// Where its paragraph, list item, table row or heading is in the page.
    pub paragraph: Range<usize>,
    /// The same for the heading above it.
    pub heading: Range<usize>,
}

pub(super) struct Fenced {
    /// What follows the opening fence.
    pub info: String,
    /// Where that fence is in the page.
    pub opening: Range<usize>,
    pub code: Excerpt,
}

pub(super) fn code(page: &Excerpt) -> Code {
    let mut code = Code::default();
    collect(page, 0, &mut code);
    code
}

fn collect(page: &Excerpt, indents: usize, found: &mut Code) {
    let mut exempt_until = 0;
    let mut block = None;
    let mut paragraph = 0..0;
    let mut heading = 0..0;
    let markdown = without_html_blocks(&page.text);
    for (event, range) in Parser::new_ext(&markdown, Options::ENABLE_TABLES).into_offset_iter() {
        let can_be_exempt = matches!(
            event,
            Event::Start(Tag::CodeBlock(_) | Tag::Paragraph | Tag::Table(_) | Tag::List(_))
        );
        if can_be_exempt && follows_exemption(&page.text, range.start) {
            exempt_until = exempt_until.max(range.end);
        }
        if range.start < exempt_until || range.is_empty() {
            continue;
        }
        match event {
            Event::Start(Tag::Heading { .. }) => {
                heading = page.origin(range);
                paragraph = heading.clone();
            }
            Event::Start(Tag::Paragraph | Tag::Item | Tag::TableHead | Tag::TableRow) => {
                paragraph = page.origin(range)
            }
            Event::Code(_) => {
                let code = inline(&page.slice(range));
                found.inline.push(Inline {
                    code,
                    paragraph: paragraph.clone(),
                    heading: heading.clone(),
                });
            }
            Event::Start(Tag::CodeBlock(kind)) => block = Some((kind, Excerpt::default())),
            Event::Text(_) => {
                if let Some((_, code)) = &mut block {
                    code.push(&page.slice(range));
                }
            }
            Event::End(TagEnd::CodeBlock) => match block.take() {
                Some((CodeBlockKind::Fenced(info), code)) => {
                    found.fenced.push(Fenced {
                        info: info.to_string(),
                        opening: page.origin(range),
                        code,
                    });
                }
                // MkDocs indents the Markdown of its notes and tabs.
                Some((CodeBlockKind::Indented, text)) if indents < MAX_INDENTS => {
                    collect(&text, indents + 1, found)
                }
                _ => {}
            },
            _ => {}
        }
    }
}

/// Whether a comment on the lines of `span`, or alone above them, exempts the command there.
pub(super) fn is_exempt(text: &str, span: Range<usize>) -> bool {
    let end = text[span.end..].find('\n').map_or(text.len(), |length| span.end + length);
    text[line_start(text, span.start)..end].contains(EXEMPTION)
        || follows_exemption(text, span.start)
}

fn follows_exemption(text: &str, at: usize) -> bool {
    let above = text[..line_start(text, at)].trim_end_matches([' ', '\t', '\n', '>']);
    let line = above[line_start(above, above.len())..].trim_start_matches([' ', '\t', '>', '$']);
    let comment = line.strip_prefix("<!--").or_else(|| line.strip_prefix('#'));
    comment.is_some_and(|comment| comment.trim_start().starts_with(EXEMPTION))
}

pub(super) fn line_start(text: &str, at: usize) -> usize {
    text[..at].rfind('\n').map_or(0, |newline| newline + 1)
}

/// The code of a span, which may be wrapped inside a quotation or have a table's escapes.
fn inline(span: &Excerpt) -> Excerpt {
    let ticks = span.text.len() - span.text.trim_start_matches('`').len();
    let inner = span.slice(ticks..(span.text.len() - ticks).max(ticks));
    let code: Excerpt =
        inner.lines().map(|line| line.tail(line.text.trim_start_matches([' ', '>']))).collect();
    let code = code.with_text(code.text.replace('\n', " ")).without_escape_before('|');
    after_prompt(&code).unwrap_or(code)
}

impl Fenced {
    fn language(&self) -> String {
        let info = self.info.trim_start_matches(['{', '.', ' ']);
        info.split([' ', ',', ':', '{', '}']).next().unwrap_or_default().to_lowercase()
    }

    /// Its shell code. There is none if it is marked as another language.
    pub fn scripts(&self) -> Vec<Excerpt> {
        let language = self.language();
        let is_script = SHELLS.contains(&&*language);
        if !is_script && !SESSIONS.contains(&&*language) {
            return Vec::new();
        }
        if self.code.lines().any(|line| after_prompt(&line).is_some()) {
            return typed_at_prompts(&self.code);
        }
        vec![self.code.lines().filter(|line| is_script || !is_sentence(&line.text)).collect()]
    }
}

/// The commands of a session. Every other line is output.
fn typed_at_prompts(session: &Excerpt) -> Vec<Excerpt> {
    let mut commands: Vec<Excerpt> = Vec::new();
    let mut is_continued = false;
    for line in session.lines() {
        match (commands.last_mut().filter(|_| is_continued), after_prompt(&line)) {
            (Some(command), None) => {
                let typed = line.text.strip_prefix("> ").unwrap_or(&line.text);
                command.push(&line.tail(typed));
            }
            (_, Some(typed)) => commands.push(typed),
            (None, None) => continue,
        }
        is_continued =
            ["\\", "|", "&&", " do", " then"].iter().any(|end| line.text.trim_end().ends_with(end));
    }
    commands
}

/// What follows `$ `, `% `, `❯ `, `(venv) $ ` or `me@host:~$ `.
fn after_prompt(line: &Excerpt) -> Option<Excerpt> {
    let mut text = line.text.trim_start();
    if let Some((_, rest)) =
        text.split_once(") ").filter(|(name, _)| name.starts_with('(') && !name.contains(' '))
    {
        text = rest;
    }
    let (prompt, typed) = text.split_once(' ')?;
    let is_long_prompt =
        prompt.ends_with(['$', '#', '%']) && prompt.contains(['@', '~']) && !prompt.contains('=');
    (matches!(prompt, "$" | "%" | "❯") || is_long_prompt).then(|| line.tail(typed))
}

/// Whether a line of a block without a language is prose, or a message that a program printed.
fn is_sentence(line: &str) -> bool {
    let code = line.split(" #").next().unwrap_or_default().trim();
    let ends_as_one = code
        .strip_suffix(['.', ':', '!', '?'])
        .is_some_and(|rest| rest.ends_with(char::is_alphanumeric));
    let is_filler =
        |word| matches!(word, "is" | "was" | "has" | "will" | "can" | "does" | "requires");
    ends_as_one || code.split(' ').nth(1).is_some_and(is_filler)
}
