//! What the rules about a value's length share.

use crate::load::Fields;
use crate::rules::report::Report;

pub(crate) fn check_length(fields: &Fields, key: &str, max: usize, report: &mut Report) {
    let length = fields.frontmatter.text(key).map_or(0, |text| text.chars().count());
    if length > max {
        let message = format!("`{key}` has {length} characters, more than {max}");
        report.at_key(fields, key, message).help("move detail into the body");
    }
}
