use skills_core::spec::MAX_COMPATIBILITY;

use super::define::{Report, rule};
use super::support::check_length;
use crate::load::Fields;

rule! {
    /// `compatibility` has more than 500 characters.
    ///
    /// The specification allows no more. Name what the skill needs, and move the rest into the
    /// body.
    ///
    /// This is reported:
    ///
    /// ```text
    /// compatibility: Needs git. To install it on Debian, run …     for 100 words
    /// ```
    "compatibility-too-long", Deny;
    Fields(check)
}

fn check(fields: &Fields, report: &mut Report) {
    check_length(fields, "compatibility", MAX_COMPATIBILITY, report);
}
