//! The links and the code of a Markdown file.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, RefDefs, Tag, TagEnd};
use skills_core::markdown::without_html_blocks;

use crate::text_file::shift;

/// A link or an image. Every span is an offset into the whole file.
#[derive(Clone, Debug)]
pub struct Link {
    /// The destination, without its fragment or query.
    pub path: String,
    /// What follows the `#`.
    pub fragment: Option<String>,
    /// The whole link, or its definition.
    pub span: Range<usize>,
    /// Where `path` stands, if it is written without escapes.
    pub path_span: Option<Range<usize>>,
}

impl Link {
    /// The link at `span` of `text`. `opener` is what stands before its `destination` there.
    fn new(text: &str, span: Range<usize>, opener: &str, destination: &str) -> Self {
        let path = destination.split(['#', '?']).next().unwrap_or_default();
        let fragment = destination.split_once('#').map(|(_, fragment)| fragment.into());
        let path_span = find_path(text, &span, opener, path);
        Self { path: path.into(), fragment, span, path_span }
    }

    /// What a finding underlines.
    pub fn marked(&self) -> Range<usize> {
        self.path_span.clone().unwrap_or(self.span.clone())
    }
}

/// What the rules need of a file's Markdown. Each list is in order.
#[derive(Debug, Default)]
pub struct Markdown {
    /// Every link and image outside code.
    pub links: Vec<Link>,
    /// Each piece of inline code, with its backticks.
    pub code: Vec<Range<usize>>,
    /// Each code block, with its fences.
    pub blocks: Vec<Range<usize>>,
    pub headings: Vec<Range<usize>>,
    /// Each HTML comment.
    pub comments: Vec<Range<usize>>,
}

impl Markdown {
    pub fn is_in_link(&self, at: usize) -> bool {
        let next = self.links.partition_point(|link| link.span.end <= at);
        self.links.get(next).is_some_and(|link| link.span.contains(&at))
    }
}

/// Parses `text` from `start` on.
pub fn parse(text: &str, start: usize) -> Markdown {
    // A model reads on below `<Good>` as it does anywhere else, and so finds the same fences and links.
    let body = &without_html_blocks(&text[start..]);
    let mut found = Markdown::default();
    let mut events = Parser::new_ext(body, Options::ENABLE_FOOTNOTES).into_offset_iter();
    while let Some((event, span_in_body)) = events.next() {
        let span = shift(span_in_body, start);
        match event {
            Event::Code(_) => found.code.push(span),
            Event::Start(Tag::CodeBlock(_)) => found.blocks.push(span),
            Event::Start(Tag::Heading { .. }) => found.headings.push(span),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                found.comments.extend(comments_in(text, span));
            }
            Event::Start(
                Tag::Link { link_type, dest_url, id, .. }
                | Tag::Image { link_type, dest_url, id, .. },
            ) => match link_type {
                LinkType::Autolink | LinkType::Email => {}
                _ if is_function_call(&text[start..span.start], &dest_url) => {}
                LinkType::Inline => found.links.push(Link::new(text, span, "](", &dest_url)),
                _ => {
                    let definition = definition_span(events.reference_definitions(), &id, start);
                    found.links.push(Link::new(text, definition.unwrap_or(span), "]:", &dest_url));
                }
            },
            _ => {}
        }
    }
    for (_, definition) in events.reference_definitions().iter() {
        // `[//]: # (a note)` is the other way to write a comment.
        if &*definition.dest == "#" {
            found.comments.push(shift(definition.span.clone(), start));
        }
    }
    found.comments.sort_by_key(|comment| comment.start);
    // Several links may use one definition.
    found.links.sort_by_key(|link| link.span.start);
    found.links.dedup_by_key(|link| link.span.clone());
    found
}

/// Whether a link is code that nobody put in backticks, such as `handlers[0](event.data)`.
fn is_function_call(before: &str, destination: &str) -> bool {
    before.ends_with(|c: char| c.is_ascii_alphanumeric()) && !destination.contains('/')
}

/// Where `[label]: …` is in the file, whose Markdown begins at `start`.
fn definition_span(definitions: &RefDefs, label: &str, start: usize) -> Option<Range<usize>> {
    Some(shift(definitions.get(label)?.span.clone(), start))
}

/// Where `path` follows `opener` in the `link`. The last place counts, because the text of a link
/// may have an image in it.
fn find_path(text: &str, link: &Range<usize>, opener: &str, path: &str) -> Option<Range<usize>> {
    let link_text = &text[link.clone()];
    for (at, _) in link_text.rmatch_indices(opener) {
        let rest = link_text[at + opener.len()..].trim_start().trim_start_matches('<');
        if rest.starts_with(path) {
            let start = link.end - rest.len();
            return Some(start..start + path.len());
        }
    }
    None
}

/// A code block between fences.
pub struct FencedBlock {
    /// What follows the opening fence.
    pub info: String,
    /// The number of the line below that fence, from 1.
    pub first_line: usize,
    /// Without the indent of a list, or the marks of a quotation.
    pub code: String,
}

/// Every fenced block of `text`.
pub fn fenced_blocks(text: &str) -> Vec<FencedBlock> {
    let mut blocks = Vec::new();
    let mut open_block = None;
    let mut line = 1;
    let mut counted_up_to = 0;
    for (event, span) in Parser::new(&without_html_blocks(text)).into_offset_iter() {
        match event {
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                line += text[counted_up_to..span.start].matches('\n').count();
                counted_up_to = span.start;
                let info = info.to_string();
                open_block = Some(FencedBlock { info, first_line: line + 1, code: String::new() });
            }
            Event::Text(_) => {
                if let Some(block) = &mut open_block {
                    block.code += &text[span];
                }
            }
            Event::End(TagEnd::CodeBlock) => blocks.extend(open_block.take()),
            _ => {}
        }
    }
    blocks
}

/// Each comment in the span `html`. One that is never closed runs to the end of it.
fn comments_in(text: &str, html: Range<usize>) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut at = html.start;
    while let Some(opening) = text[at..html.end].find("<!--") {
        let start = at + opening;
        at = text[start..html.end].find("-->").map_or(html.end, |closing| start + closing);
        found.push(start..at);
    }
    found
}

/// Whether `at` is in one of `spans`, which are in order.
pub fn is_within(spans: &[Range<usize>], at: usize) -> bool {
    let next = spans.partition_point(|span| span.end <= at);
    spans.get(next).is_some_and(|span| span.contains(&at))
}
