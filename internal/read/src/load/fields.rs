//! What a skill's frontmatter says, and what Codex's `agents/openai.yaml` adds to it.

use std::borrow::Cow;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use skills_core::declared::{OPENCLAW_REQUIRES, REQUIRES_SKILLS, split_names};
use skills_core::delimiters::Delimiters;
use skills_core::spec::Irregularity;
use skills_core::text::lines;
use skills_core::value::{ValueKind, parse_flag};

use super::place::SkillPlace;
use super::problem::{Cause, Problem};
use crate::config::{Limits, Size};
use crate::diagnostic::Location;
use crate::syntax::frontmatter::Frontmatter;
use crate::syntax::invocation::{FROM_MODEL, FROM_USER};
use crate::syntax::yaml::{self, YamlError, YamlNode, has_surrogates};
use crate::text_file::{TextFile, shift};

/// A frontmatter that is a map, with the file that it is in.
#[derive(Debug)]
pub struct Fields {
    pub file: Arc<TextFile>,
    pub frontmatter: Frontmatter,
    pub place: SkillPlace,
}

/// How the `description` is given.
pub enum Description<'a> {
    /// Trimmed, and not empty.
    Text(&'a str),
    Missing,
    /// Text in brackets, which YAML takes for a list or a map, at this span.
    Bracketed(Range<usize>),
    /// A list or a map that was meant as one.
    Unreadable,
}

/// The name of a skill, as a key under `metadata` gives it.
pub struct DeclaredName {
    pub name: String,
    pub span: Range<usize>,
    /// The keys under `metadata` that lead to it.
    pub keys: &'static [&'static str],
}

/// The skills that a `SKILL.md` with this `text` declares that it requires. It is for fetching them
/// before the set is checked.
pub fn required_names(text: &str) -> Vec<String> {
    let file = Arc::new(TextFile::decode("", text.as_bytes()));
    let Ok(delimiters) = Delimiters::find(&file.text) else { return Vec::new() };
    let fields =
        Fields::read(&file, delimiters, &SkillPlace::at(Path::new("")), &Limits::default());
    let Ok(fields) = fields else { return Vec::new() };
    fields.required().into_iter().map(|declared| declared.name).collect()
}

impl Fields {
    pub(crate) fn read(
        file: &Arc<TextFile>,
        delimiters: Delimiters,
        place: &SkillPlace,
        limits: &Limits,
    ) -> Result<Self, Problem> {
        let opening = delimiters.opening.clone();
        let yaml = delimiters.yaml.clone();
        if let Some(problem) =
            Problem::too_large(limits, Size::Frontmatter, &file.path, yaml.len() as u64)
        {
            return Err(Problem { location: Location::span(file, opening), ..problem });
        }
        let (span, cause) = match Frontmatter::read(&file.text, delimiters) {
            Ok(frontmatter) if frontmatter.root.kind == ValueKind::Map => {
                return Ok(Self { file: file.clone(), frontmatter, place: place.clone() });
            }
            Ok(frontmatter) => (yaml, Cause::NotAMap(frontmatter.root.describe())),
            Err(YamlError::Limit(message)) => (opening, Cause::YamlOverLimit(message)),
            Err(YamlError::Syntax { offset, problem }) => {
                let offset = offset.min(yaml.end.saturating_sub(1));
                (offset..offset + 1, Cause::InvalidYaml(problem))
            }
        };
        Err(Problem::new(Location::span(file, span), cause).fatal())
    }

    /// The name that the skill goes by: its own, or else its folder's.
    pub fn name(&self) -> Option<&str> {
        self.frontmatter.text("name").or(self.place.folder.as_deref())
    }

    pub fn description(&self) -> Description<'_> {
        if let Some(text) = self.frontmatter.text("description") {
            return Description::Text(text);
        }
        if !self.is_list_or_map("description") {
            return Description::Missing;
        }
        match self.typed_value("description") {
            Some(span) if !self.file.text[span.clone()].starts_with("- ") => {
                Description::Bracketed(self.without_comment(span))
            }
            _ => Description::Unreadable,
        }
    }

    /// The `span` of a value in brackets, less the comment that may follow them.
    fn without_comment(&self, span: Range<usize>) -> Range<usize> {
        let typed = &self.file.text[span.clone()];
        // `#standup` is more likely a word of the text.
        let value = typed.split(" # ").next().unwrap_or_default().trim_end();
        if value.ends_with([']', '}']) { span.start..span.start + value.len() } else { span }
    }

    /// Whether `key` is there, with a value that is not text.
    pub(crate) fn is_list_or_map(&self, key: &str) -> bool {
        self.frontmatter.field(key).is_some_and(|field| field.value.as_text().is_none())
    }

    /// Where the value of `key` is typed. If the key is given twice, it is the value that counts.
    pub fn typed_value(&self, key: &str) -> Option<Range<usize>> {
        let key_start = self.frontmatter.field(key)?.key_span.start;
        let mut typed = self.frontmatter.typed_values(&self.file.text);
        let leaf = typed.find(|leaf| leaf.key == key && leaf.value.start > key_start)?;
        Some(leaf.value)
    }

    /// The description as the model gets it. A missing one is empty.
    pub(crate) fn description_text(&self) -> Option<Cow<'_, str>> {
        match self.description() {
            Description::Text(text) => Some(text.into()),
            Description::Missing => Some("".into()),
            Description::Bracketed(span) => {
                let lines: Vec<_> = self.file.text[span].lines().map(str::trim).collect();
                Some(lines.join(" ").into())
            }
            Description::Unreadable => None,
        }
    }

    /// The value that `keys` lead to under `metadata`, with the span of the last key.
    pub(crate) fn metadata_at(&self, keys: &[&str]) -> Option<(Range<usize>, &YamlNode)> {
        let metadata = self.frontmatter.field("metadata")?;
        let mut span = metadata.key_span;
        let mut node = metadata.value;
        for wanted in keys {
            let (key, value) = node.entries().find(|(key, _)| key.text == *wanted)?;
            span = key.span.clone().unwrap_or(span);
            node = value;
        }
        Some((span, node))
    }

    /// The skills that it declares that it requires.
    pub fn required(&self) -> Vec<DeclaredName> {
        let all_keys = [REQUIRES_SKILLS, OPENCLAW_REQUIRES];
        all_keys.into_iter().flat_map(|keys| self.declared_names(keys)).collect()
    }

    /// The names that `keys` lead to under `metadata`, as text or as a list.
    pub fn declared_names(&self, keys: &'static [&'static str]) -> Vec<DeclaredName> {
        let Some((key_span, value)) = self.metadata_at(keys) else { return Vec::new() };
        let is_list = value.kind == ValueKind::List;
        let scalars = if is_list { &value.children[..] } else { std::slice::from_ref(value) };
        let mut names = Vec::new();
        for scalar in scalars.iter().filter(|scalar| scalar.kind != ValueKind::Null) {
            let mut end = 0;
            for name in split_names(&scalar.text) {
                let start = end + scalar.text[end..].find(name).unwrap_or_default();
                end = start + name.len();
                let span = match &scalar.span {
                    Some(whole) => shift(start..end, whole.start),
                    None => key_span.clone(),
                };
                names.push(DeclaredName { name: name.into(), span, keys });
            }
        }
        names
    }

    pub fn allowed_tools(&self) -> Vec<String> {
        self.frontmatter
            .field("allowed-tools")
            .and_then(|field| field.value.as_tools())
            .unwrap_or_default()
    }

    pub fn is_model_invocable(&self) -> bool {
        !FROM_MODEL.applies(&self.file.text, &self.frontmatter)
    }

    pub fn is_user_invocable(&self) -> bool {
        !FROM_USER.applies(&self.file.text, &self.frontmatter)
    }

    /// What would trouble a strict client.
    pub fn irregularity(&self) -> Option<Irregularity> {
        let text = &self.file.text;
        let frontmatter = &self.frontmatter;
        let Delimiters { opening, yaml, body_start } = &frontmatter.delimiters;
        let fences = [&text[..yaml.start], &text[yaml.end..*body_start]];
        if !self.file.is_plain() {
            Some(Irregularity::Encoding)
        } else if opening.start > 0 {
            Some(Irregularity::TextBeforeFrontmatter)
        } else if !frontmatter.repairs.is_empty()
            || has_surrogates(&text[yaml.clone()])
            || !fences.iter().all(|line| line.is_ascii())
        {
            Some(Irregularity::RecoveredYaml)
        } else if !frontmatter.duplicates.is_empty() {
            Some(Irregularity::DuplicateKey)
        } else {
            frontmatter.uses_anchors_or_tags(text).then_some(Irregularity::AnchorOrTag)
        }
    }
}

pub(crate) const POLICY_PATH: &str = "agents/openai.yaml";
const POLICY_KEY: &str = "allow_implicit_invocation";

/// What Codex's `agents/openai.yaml` says about who may load a skill.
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
        let file = Arc::new(TextFile::decode(dir.join(POLICY_PATH), bytes));
        let root = yaml::parse(&file.text).ok();
        let entry = root.as_ref().and_then(|root| {
            let (_, policy) = root.entries().find(|(key, _)| key.text == "policy")?;
            policy.entries().find(|(key, _)| key.text == POLICY_KEY)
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
        let after_key = line.trim_start().strip_prefix(POLICY_KEY)?;
        let value = after_key.trim_start_matches([':', '=', ' ']).split('#').next()?;
        Some((start..start + line.len(), parse_flag(value)?))
    })
}
