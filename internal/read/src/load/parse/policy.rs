//! What Codex's `agents/openai.yaml` says about who may load a skill.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use skills_core::text::lines;
use skills_core::value::{ValueKind, parse_flag};

use crate::syntax::yaml;
use crate::text_file::TextFile;

pub(crate) const PATH: &str = "agents/openai.yaml";
const KEY: &str = "allow_implicit_invocation";

#[derive(Debug)]
pub struct Policy {
    pub file: Arc<TextFile>,
    /// Where the key is.
    pub span: Range<usize>,
    pub allows_model: bool,
    /// Whether Codex can read it. It discards a file with bad YAML or a wrong type.
    pub is_valid: bool,
}

impl Policy {
    pub(crate) fn read(dir: &Path, bytes: &[u8]) -> Option<Self> {
        let file = Arc::new(TextFile::decode(dir.join(PATH), bytes));
        let root = yaml::parse(&file.text).ok();
        let entry = root.as_ref().and_then(|root| {
            let (_, policy) = root.entries().find(|(key, _)| key.text == "policy")?;
            policy.entries().find(|(key, _)| key.text == KEY)
        });
        let Some((key, value)) = entry else {
            // Codex does not see the setting, but its author still meant what the line says.
            let (span, allows_model) = find_line_with_key(&file.text)?;
            return Some(Self { file, span, allows_model, is_valid: false });
        };
        if value.kind == ValueKind::Null {
            return None;
        }
        Some(Self {
            span: key.span.clone().unwrap_or_default(),
            allows_model: parse_flag(&value.text) == Some(true),
            is_valid: value.kind == ValueKind::Bool,
            file,
        })
    }
}

/// The first line that gives the key a value, wherever it stands, and that value.
fn find_line_with_key(text: &str) -> Option<(Range<usize>, bool)> {
    lines(text).find_map(|(start, line)| {
        let after_key = line.trim_start().strip_prefix(KEY)?;
        let value = after_key.trim_start_matches([':', '=', ' ']).split('#').next()?;
        Some((start..start + line.len(), parse_flag(value)?))
    })
}
