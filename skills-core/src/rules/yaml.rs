//! Whether the frontmatter is YAML, and a map.

use super::LIMIT_EXCEEDED;
use crate::diagnostic::{Diagnostic, Position, Source, quoted};
use crate::fix::{Change, Edit};
use crate::frontmatter::{Fence, Frontmatter, YamlError};
use crate::packed::ValueKind;
use crate::report::Report;

/// Repeated keys that are reported in one file.
const MAX_DUPLICATES: usize = 50;

rule! {
    /// The frontmatter is not valid YAML.
    ///
    /// Most clients drop such a skill without a word. The usual causes are an unquoted `: `, inner
    /// quotes, lines after a closing quote, and a leading `@` or backtick. Where the intent is
    /// clear the value is recovered, and the fix quotes it. Otherwise a waiver does not apply.
    INVALID_YAML = "invalid-yaml", Deny
}

rule! {
    /// A key is given twice in one map.
    ///
    /// Some parsers keep the first value, some the last, and some refuse the file. Remove one. With
    /// a waiver the last is kept.
    DUPLICATE_KEY = "duplicate-key", Deny
}

pub(crate) fn check_yaml(source: Source, fence: Fence, report: &mut Report) -> Option<Frontmatter> {
    let (opening, yaml) = (fence.opening.clone(), fence.yaml.clone());
    let limit = report.options.settings.limits.frontmatter;
    if let Some(fault) = limit.check("the frontmatter", source.path, yaml.len() as u64) {
        report.push(Diagnostic { position: Some(Position::new(source.text, opening)), ..fault });
        return None;
    }
    let fault = match Frontmatter::read(source.text, fence) {
        Ok(frontmatter) if frontmatter.root.kind == ValueKind::Map => {
            report_mended(source, &frontmatter, report);
            return Some(frontmatter);
        }
        Ok(frontmatter) => {
            let message = format!("the frontmatter is {}, not a map", frontmatter.root.describe());
            source
                .finding(&super::WRONG_TYPE, yaml, message)
                .help("write one `key: value` on each line")
        }
        Err(YamlError::Limit(message)) => source
            .finding(&LIMIT_EXCEEDED, opening, message)
            .help("move the data to a file of its own"),
        Err(YamlError::Syntax { offset, problem }) => {
            let offset = offset.min(yaml.end.saturating_sub(1));
            let message = format!("the frontmatter is not valid YAML: {problem}");
            source.finding(&INVALID_YAML, offset..offset + 1, message).help(
                "check the indentation, each quote and bracket, and that no `---` is missing above",
            )
        }
    };
    report.push(fault.blocking());
    None
}

fn report_mended(source: Source, frontmatter: &Frontmatter, report: &mut Report) {
    for repair in &frontmatter.repairs {
        let edit = Edit::new(repair.span.clone(), &repair.replacement);
        let finding = source.finding(&INVALID_YAML, repair.span.clone(), &repair.problem);
        report.push(finding.help(repair.help).fix(repair.safety, Change::fields(edit, &[])));
    }
    for key in frontmatter.duplicates.iter().take(MAX_DUPLICATES) {
        let span = key.span.clone().unwrap_or(frontmatter.fence.opening.clone());
        let message = format!("{} is given more than once", quoted(&key.text));
        report.push(source.finding(&DUPLICATE_KEY, span, message).help("remove one of them"));
    }
}
