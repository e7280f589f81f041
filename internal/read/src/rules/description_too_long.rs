use skills_core::spec::MAX_DESCRIPTION;

use super::define::{Report, rule};
use super::support::check_length;
use crate::load::Fields;

rule! {
    /// The `description` has more than 1,024 characters.
    ///
    /// Clients refuse the skill or cut the text, and every prompt pays for it. Say what the skill
    /// does and when to use it, and move the rest into the body.
    ///
    /// This is reported:
    ///
    /// ```text
    /// description: Turns notes into action items. First, read each line, and …     for 200 words
    /// ```
    "description-too-long", Deny;
    Fields(check)
}

fn check(fields: &Fields, report: &mut Report) {
    check_length(fields, "description", MAX_DESCRIPTION, report);
}
