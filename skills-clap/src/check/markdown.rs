//! Finds the shell code in Markdown, without its prompts and output.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use super::excerpt::Excerpt;

/// A comment with these words marks a deliberate counter-example.
pub(super) const EXEMPTION: &str = "skills-clap: ignore";
const SHELLS: [&str; 8] = ["!", "sh", "bash", "zsh", "shell", "shellscript", "ksh", "fish"];
const SESSIONS: [&str; 6] =
    ["", "console", "terminal", "shell-session", "shellsession", "sh-session"];
const MAX_INDENTS: usize = 8;

/// Each piece of shell code in `page`.
pub(super) fn scripts(page: &Excerpt) -> Vec<Excerpt> {
    scripts_below(page, 0)
}

fn scripts_below(page: &Excerpt, indents: usize) -> Vec<Excerpt> {
    let (mut scripts, mut exempt_until) = (Vec::new(), 0);
    let mut block = None;
    for (event, range) in
        Parser::new_ext(&without_html_blocks(&page.text), Options::ENABLE_TABLES).into_offset_iter()
    {
        if matches!(
            event,
            Event::Start(Tag::CodeBlock(_) | Tag::Paragraph | Tag::Table(_) | Tag::List(_))
        ) && follows_exemption(&page.text, range.start)
        {
            exempt_until = exempt_until.max(range.end);
        }
        match event {
            _ if range.start < exempt_until => {}
            Event::Code(_) => scripts.push(inline(&page.slice(range))),
            Event::Start(Tag::CodeBlock(kind)) => block = Some((kind, Excerpt::default())),
            Event::Text(_) => {
                block.iter_mut().for_each(|(_, code)| code.push(&page.slice(range.clone())))
            }
            Event::End(TagEnd::CodeBlock) => match block.take() {
                Some((CodeBlockKind::Fenced(info), code)) => scripts.extend(fenced(&info, &code)),
                // MkDocs indents the Markdown of its notes and tabs.
                Some((CodeBlockKind::Indented, text)) if indents < MAX_INDENTS => {
                    scripts.extend(scripts_below(&text, indents + 1));
                }
                _ => {}
            },
            _ => {}
        }
    }
    scripts
}

/// A tag such as `<example>` would make HTML of the lines below it, but a model reads them as Markdown.
fn without_html_blocks(page: &str) -> String {
    let disarm = |line: &str| {
        let tag = line.trim_start().strip_prefix('<').map(|tag| tag.trim_start_matches('/'));
        if tag.is_some_and(|tag| tag.starts_with(char::is_alphabetic)) {
            line.replacen('<', "(", 1)
        } else {
            line.into()
        }
    };
    page.split_inclusive('\n').map(disarm).collect()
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
    let code = code.with_text(code.text.replace('\n', " ").replace("\\|", " |"));
    after_prompt(&code).unwrap_or(code)
}

fn fenced(info: &str, code: &Excerpt) -> Vec<Excerpt> {
    let info = info.trim_start_matches(['{', '.', ' ']).to_lowercase();
    let language = info.split([' ', ',', ':', '{', '}']).next().unwrap_or_default();
    let is_script = SHELLS.contains(&language);
    if !is_script && !SESSIONS.contains(&language) {
        return Vec::new();
    }
    if code.lines().any(|line| after_prompt(&line).is_some()) {
        return typed_at_prompts(code);
    }
    vec![code.lines().filter(|line| is_script || !is_sentence(&line.text)).collect()]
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
