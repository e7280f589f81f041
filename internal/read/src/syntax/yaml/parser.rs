//! Parses YAML into a tree that keeps each scalar's type, text and place.
//!
//! serde shows a visitor either a scalar's type or its text, never both. So one pass builds the
//! tree, and a second, made only if some scalar is not a string, fills in the text.

use std::borrow::Cow;

use serde::de::DeserializeSeed;
use skills_core::value::ValueKind;

use super::escapes::join_surrogates;
use super::first_pass::{TreeBuilder, too_many_nodes};
use super::node::YamlNode;
use super::second_pass::TextFiller;

/// How many more open brackets each prefix has that [`check_prefixes`] tries.
const BRACKETS_PER_STEP: usize = 1024;
/// Each costs one more parse.
const MAX_SCALARS_WITH_SURROGATES: usize = 64;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum YamlError {
    Syntax { offset: usize, problem: String },
    Limit(String),
}

impl YamlError {
    /// The same error, in a text that has `by` more bytes before the YAML.
    pub fn shifted(mut self, by: usize) -> Self {
        if let Self::Syntax { offset, .. } = &mut self {
            *offset += by;
        }
        self
    }
}

/// Parses `source`. A character may be written as a surrogate pair, as it is in JSON.
pub fn parse(source: &str) -> Result<YamlNode, YamlError> {
    let mut source = Cow::Borrowed(source);
    for _ in 0..MAX_SCALARS_WITH_SURROGATES {
        let result = parse_strictly(&source);
        if let Err(YamlError::Syntax { offset, problem }) = &result
            && problem.contains("invalid Unicode")
            && let Some(joined) = join_surrogates(&source, *offset)
        {
            source = joined.into();
        } else {
            return result;
        }
    }
    parse_strictly(&source)
}

fn parse_strictly(source: &str) -> Result<YamlNode, YamlError> {
    check_prefixes(source)?;
    let (mut root, builder) = build_tree(source)?;
    if let Some(problem) = builder.unsupported {
        return Err(YamlError::Syntax { offset: builder.unsupported_near, problem });
    }
    if builder.needs_second_pass && root.kind != ValueKind::Null {
        let filler = TextFiller { node: &mut root, source };
        filler.deserialize(serde_yaml::Deserializer::from_str(source)).map_err(convert_error)?;
    }
    Ok(root)
}

/// Refuses deep nesting early, by parsing longer and longer prefixes. The parser is quadratic in
/// open brackets, and reads everything before a visitor sees any of it.
fn check_prefixes(source: &str) -> Result<(), YamlError> {
    let may_have_many_brackets =
        source.len() > BRACKETS_PER_STEP && (source.contains('[') || source.contains('{'));
    if !may_have_many_brackets {
        return Ok(());
    }
    let mut previous_error = None;
    for (end, _) in source.match_indices(['[', '{']).step_by(BRACKETS_PER_STEP).skip(1) {
        let Err(error) = build_tree(&source[..end]) else {
            previous_error = None;
            continue;
        };
        // An error that does not move with the cut is not caused by it.
        let is_repeated = previous_error.as_ref() == Some(&error);
        if is_repeated || matches!(error, YamlError::Limit(_)) {
            return Err(error);
        }
        previous_error = Some(error);
    }
    Ok(())
}

/// The first pass. The builder comes back with what it noted on the way.
fn build_tree(source: &str) -> Result<(YamlNode, TreeBuilder<'_>), YamlError> {
    let mut builder = TreeBuilder::new(source);
    match (&mut builder).deserialize(serde_yaml::Deserializer::from_str(source)) {
        Ok(root) => Ok((root, builder)),
        Err(error) => match builder.exceeded_limit {
            Some(message) => Err(YamlError::Limit(message)),
            None => Err(convert_error(error)),
        },
    }
}

/// The parser's own position is cut from its message, because that counts from the start of the
/// YAML and not of the file.
fn convert_error(error: serde_yaml::Error) -> YamlError {
    let message = error.to_string();
    if message.starts_with("repetition limit") {
        return YamlError::Limit(too_many_nodes());
    }
    if let Some((problem, offset)) = message.split_once(" at position ") {
        return YamlError::Syntax { offset: offset.parse().unwrap_or(0), problem: problem.into() };
    }
    let problem = message.split(" at line ").next().unwrap_or_default();
    let offset = error.location().map_or(0, |location| location.index());
    YamlError::Syntax { offset, problem: problem.into() }
}

/// Reads one of our own JSON records. JSON is YAML, so the macro needs no second parser.
pub(crate) fn parse_record<T: serde::de::DeserializeOwned>(json: &str) -> Option<T> {
    serde_yaml::from_str(json).ok()
}
