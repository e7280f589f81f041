//! The links and the code of a Markdown file.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use skills_core::text::without_html_blocks;

use crate::text_file::shift;

/// A link or an image. Every span is an offset into the whole file.
#[derive(Clone, Debug)]
pub(crate) struct Link {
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
    /// What a finding underlines.
    pub fn marked(&self) -> Range<usize> {
        self.path_span.clone().unwrap_or(self.span.clone())
    }
}

/// What the rules need of a file's Markdown. Each list is in order.
#[derive(Debug, Default)]
pub(crate) struct Markdown {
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

/// Parses `text` from `start` on.
pub(crate) fn parse(text: &str, start: usize) -> Markdown {
    let markdown = &text[start..];
    let mut events = Parser::new_ext(markdown, Options::ENABLE_FOOTNOTES).into_offset_iter();
    let Markdown { mut links, mut code, mut blocks, mut headings, mut comments } =
        Markdown::default();
    while let Some((event, span)) = events.next() {
        match event {
            Event::Code(_) => code.push(shift(span.clone(), start)),
            Event::Start(Tag::CodeBlock(_)) => blocks.push(shift(span.clone(), start)),
            Event::Start(Tag::Heading { .. }) => headings.push(shift(span.clone(), start)),
            Event::Start(Tag::HtmlBlock) | Event::InlineHtml(_) => {
                comments.extend(comments_in(text, shift(span.clone(), start)));
            }
            _ => {}
        }
        let Event::Start(
            Tag::Link { link_type, dest_url, id, .. } | Tag::Image { link_type, dest_url, id, .. },
        ) = event
        else {
            continue;
        };
        // Code that nobody put in backticks: `handlers[0](event.data)`.
        let is_call = markdown[..span.start].ends_with(|c: char| c.is_ascii_alphanumeric())
            && !dest_url.contains('/');
        let (span, opener) = match link_type {
            LinkType::Autolink | LinkType::Email => continue,
            _ if is_call => continue,
            LinkType::Inline => (span, "]("),
            _ => {
                let definition = events.reference_definitions().get(&id);
                (definition.map_or(span, |definition| definition.span.clone()), "]:")
            }
        };
        let span = shift(span, start);
        let path = dest_url.split(['#', '?']).next().unwrap_or_default();
        let path_span = text[span.clone()].rmatch_indices(opener).find_map(|(at, _)| {
            let rest = &text[span.start + at + opener.len()..span.end];
            let written = rest.trim_start().trim_start_matches('<');
            written.starts_with(path).then(|| shift(0..path.len(), span.end - written.len()))
        });
        let fragment = dest_url.split_once('#').map(|(_, fragment)| fragment.into());
        links.push(Link { path: path.into(), fragment, span, path_span });
    }
    // `[//]: # (a note)` is the other way to write a comment.
    let unseen =
        events.reference_definitions().iter().filter(|(_, definition)| &*definition.dest == "#");
    comments.extend(unseen.map(|(_, definition)| shift(definition.span.clone(), start)));
    comments.sort_by_key(|comment| comment.start);
    links.sort_by_key(|link| link.span.start);
    links.dedup_by_key(|link| link.span.clone());
    Markdown { links, code, blocks, headings, comments }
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
    let mut open = None;
    let mut line = 1;
    let mut counted = 0;
    for (event, span) in Parser::new(&without_html_blocks(text)).into_offset_iter() {
        match (event, &mut open) {
            (Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))), _) => {
                line += text[counted..span.start].matches('\n').count();
                counted = span.start;
                open = Some(FencedBlock {
                    info: info.to_string(),
                    first_line: line + 1,
                    code: String::new(),
                });
            }
            (Event::Text(_), Some(block)) => block.code += &text[span],
            (Event::End(TagEnd::CodeBlock), _) => blocks.extend(open.take()),
            _ => {}
        }
    }
    blocks
}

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
pub(crate) fn is_within(spans: &[Range<usize>], at: usize) -> bool {
    spans.get(spans.partition_point(|span| span.end <= at)).is_some_and(|span| span.contains(&at))
}
