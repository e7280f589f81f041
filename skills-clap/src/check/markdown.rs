//! Finds the code in Markdown.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};
use skills_core::markdown::without_html_blocks;

use super::excerpt::Excerpt;
use super::ignore::IgnoredLines;
use super::script::after_prompt;

/// How many indented blocks, one inside the other, are still read as Markdown.
const MAX_DEPTH: usize = 8;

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

impl FencedCode {
    /// The block's language in lower case. It is empty if none is given.
    pub fn language(&self) -> String {
        let info = self.info.trim_start_matches(['{', '.', ' ']);
        info.split([' ', ',', ':', '{', '}']).next().unwrap_or_default().to_lowercase()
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
