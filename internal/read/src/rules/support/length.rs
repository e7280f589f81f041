//! What the rules about a value's length share.

use crate::diagnostic::Profile;
use crate::load::Fields;
use crate::rules::report::RuleReport;

pub(crate) fn check_length(fields: &Fields, key: &str, max: usize, report: &mut RuleReport) {
    let text = fields.frontmatter.field(key).map_or("", |field| &field.value.text);
    // The reference validator also counts the line feed that ends a `>` or `|` block.
    let counted = if report.profile == Profile::Spec { text } else { text.trim() };
    let length = counted.chars().count();
    if length > max {
        let message = format!("`{key}` has {length} characters, more than {max}");
        report.at_key(fields, key, message).help("move detail into the body");
    }
}
