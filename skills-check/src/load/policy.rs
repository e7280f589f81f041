//! What Codex's `agents/openai.yaml` says about who may load a skill.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use skills_core::value::{ValueKind, parse_flag};

use crate::syntax::yaml;
use crate::text_file::{TextFile, lines};

pub(super) const PATH: &str = "agents/openai.yaml";
const KEY: &str = "allow_implicit_invocation";

#[derive(Debug)]
pub(crate) struct Policy {
    pub source: Arc<TextFile>,
    /// Where the key is.
    pub span: Range<usize>,
    pub allows_model: bool,
    /// Whether Codex can read it. It discards a file with bad YAML or a wrong type.
    pub is_valid: bool,
}

impl Policy {
    pub(super) fn read(dir: &Path, bytes: &[u8]) -> Option<Self> {
        let source = Arc::new(TextFile::decode(dir.join(PATH), bytes));
        let root = yaml::parse(&source.text).ok();
        let policy =
            root.iter().flat_map(|root| root.entries()).find(|(key, _)| key.text == "policy");
        let entry =
            policy.and_then(|(_, policy)| policy.entries().find(|(key, _)| key.text == KEY));
        let (span, allows_model, is_valid) = match entry {
            Some((_, value)) if value.kind == ValueKind::Null => return None,
            Some((key, value)) => (
                key.span.clone().unwrap_or_default(),
                parse_flag(&value.text) == Some(true),
                value.kind == ValueKind::Bool,
            ),
            // Its author still meant what the line says.
            None => lines(&source.text).find_map(|(start, line)| {
                let value =
                    line.trim_start().strip_prefix(KEY)?.trim_start_matches([':', '=', ' ']);
                Some((start..start + line.len(), parse_flag(value.split('#').next()?)?, false))
            })?,
        };
        Some(Self { source, span, allows_model, is_valid })
    }
}
