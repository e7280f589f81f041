//! Markdown links, and whether each leads to a file.

use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use super::index::{Index, Near, resolve};

/// Ways to write the skill's own folder.
pub(super) const ROOT_VARIABLES: [&str; 7] = [
    "<skill-dir>/",
    "<skill_dir>/",
    "{skill_dir}/",
    "{baseDir}/",
    "${CLAUDE_SKILL_DIR}/",
    "${SKILL_DIR}/",
    "$SKILL_DIR/",
];
/// Files in these folders are samples of output, whose links belong to the user's project.
const SAMPLE_FOLDERS: [&str; 5] = ["assets", "templates", "template", "examples", "example"];

pub(crate) struct Link {
    pub target: String,
    /// The whole link, or its definition.
    pub span: Range<usize>,
    /// The target's path, if it is written without escapes.
    pub path_span: Option<Range<usize>>,
}

impl Link {
    pub fn path(&self) -> &str {
        path_of(&self.target)
    }
}

pub(crate) enum LinkFault {
    Broken(Option<Near>),
    Leaves,
}

/// Every link and image outside code, in order.
pub(crate) fn links(markdown: &str) -> Vec<Link> {
    let mut events = Parser::new_ext(markdown, Options::ENABLE_FOOTNOTES).into_offset_iter();
    let mut links = Vec::new();
    while let Some((event, mut span)) = events.next() {
        let Event::Start(
            Tag::Link { link_type, dest_url, id, .. } | Tag::Image { link_type, dest_url, id, .. },
        ) = event
        else {
            continue;
        };
        let opener = match link_type {
            LinkType::Autolink | LinkType::Email => continue,
            // Code that nobody put in backticks: `handlers[0](event.data)`.
            _ if markdown[..span.start].ends_with(|c: char| c.is_ascii_alphanumeric())
                && !dest_url.contains('/') =>
            {
                continue;
            }
            LinkType::Inline => "](",
            _ => {
                span = events
                    .reference_definitions()
                    .get(&id)
                    .map_or(span, |definition| definition.span.clone());
                "]:"
            }
        };
        let path = path_of(&dest_url);
        let path_span = markdown[span.clone()].rmatch_indices(opener).find_map(|(at, _)| {
            let written = markdown[span.start + at + opener.len()..span.end]
                .trim_start()
                .trim_start_matches('<');
            let start = span.end - written.len();
            written.starts_with(path).then_some(start..start + path.len())
        });
        links.push(Link { target: dest_url.to_string(), span, path_span });
    }
    crate::sort::by(&mut links, |a, b| a.span.start.cmp(&b.span.start));
    links.dedup_by_key(|link| link.span.clone());
    links
}

impl Index {
    /// What is wrong with a link to `target` from a file in `folder`, if anything.
    pub fn judge_link(&self, folder: &str, target: &str) -> Option<LinkFault> {
        if matches!(
            target.as_bytes(),
            [] | [b'#' | b'/' | b'~', ..] | [b'h', b't', b't', b'p', b's', b':', ..]
        ) {
            return None;
        }
        let written = path_of(target);
        let path = percent_decode(written);
        let is_bundled = |folder, path| resolve(folder, path).is_some_and(|path| self.has(&path));
        // Agents resolve a path from the skill's folder, wherever it is written.
        if is_bundled(folder, &path) || is_bundled("", &path) || has_scheme(written) {
            return None;
        }
        if let Some((variable, rest)) = ROOT_VARIABLES
            .iter()
            .find_map(|variable| Some((variable, path.strip_prefix(variable)?)))
        {
            let near = self.near("", rest).filter(|_| !is_bundled("", rest))?;
            return Some(LinkFault::Broken(Some(Near {
                path: format!("{variable}{}", near.path),
                ..near
            })));
        }
        if let Some(near) = self.near(folder, &path).or_else(|| self.near("", &path)) {
            return Some(LinkFault::Broken(Some(near)));
        }
        let is_sample = folder.split('/').any(|part| SAMPLE_FOLDERS.contains(&part));
        if is_sample || is_placeholder(&path) || self.is_page(&path) {
            return None;
        }
        Some(resolve(folder, &path).map_or(LinkFault::Leaves, |_| LinkFault::Broken(None)))
    }

    /// Whether `path` reads as a page of some site, such as `wiki/runbook`: it has no extension,
    /// and starts in no folder that a skill has or usually has.
    fn is_page(&self, path: &str) -> bool {
        let Some((top, rest)) = path.split_once('/') else { return false };
        let is_usual = matches!(top, "references" | "scripts" | "assets");
        !path.contains('.') && !rest.is_empty() && !is_usual && !self.has(top)
    }
}

impl Near {
    /// The same, written so that it can stand in a link.
    pub fn for_link(self) -> Self {
        let escapes =
            [("%", "%25"), (" ", "%20"), ("(", "%28"), (")", "%29"), ("#", "%23"), ("?", "%3F")];
        let path = escapes.iter().fold(self.path, |path, (from, to)| path.replace(from, to));
        Self { path, ..self }
    }
}

/// A target without its fragment or query.
fn path_of(target: &str) -> &str {
    &target[..target.find(['#', '?']).unwrap_or(target.len())]
}

fn has_scheme(path: &str) -> bool {
    let first = path.split('/').next().unwrap_or_default();
    let is_host = first.starts_with("www.")
        || [".com", ".org", ".net", ".edu", ".gov", ".io", ".dev", ".ai", ".app", ".co", ".cn"]
            .iter()
            .any(|end| first.ends_with(end));
    first.contains([':', '@']) || is_host
}

fn is_placeholder(path: &str) -> bool {
    let lower = path.to_lowercase();
    let name = path.rsplit('/').next().unwrap_or_default();
    // A bare word, as in `[title](url)`.
    lower.starts_with("your")
        || (!path.contains(['.', '/']) && !name.starts_with("LICEN"))
        || path.contains(['{', '}', '<', '>', '$', '*', '[', '|', '…', ',', '='])
        || ["...", "path/to", "path-to", "link-to", "link/to", "xxx", "yyyy"]
            .iter()
            .any(|mark| lower.contains(mark))
}

fn percent_decode(text: &str) -> String {
    let mut parts = text.split('%');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        let hex = part.get(..2).filter(|hex| hex.bytes().all(|byte| byte.is_ascii_hexdigit()));
        match hex.and_then(|hex| u8::from_str_radix(hex, 16).ok()) {
            Some(byte) => bytes.extend([&[byte], &part.as_bytes()[2..]].concat()),
            None => bytes.extend([b"%", part.as_bytes()].concat()),
        }
    }
    String::from_utf8(bytes).unwrap_or_else(|_| text.into())
}
