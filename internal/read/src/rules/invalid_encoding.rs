use super::define::{Report, rule};
use crate::diagnostic::Location;
use crate::load::{Cause, Problem};
use crate::text_file::Encoding;

rule! {
    /// A `SKILL.md` is neither UTF-8, nor UTF-16 with a byte-order mark.
    ///
    /// Guessing the encoding could change its words. Open it in an editor, and save it as UTF-8. If
    /// you allow this rule, each bad byte reads as U+FFFD.
    ///
    /// This is reported:
    ///
    /// ```text
    /// description: Books the caf\xE9.     saved as Windows-1252, or "ANSI"
    /// ```
    "invalid-encoding", Deny;
    Problem(check)
}

fn check(problem: &Problem, report: &mut Report) {
    let Cause::Undecodable = problem.cause else { return };
    let Location::Span(file, span) = &problem.location else { return };
    let message = match file.encoding {
        _ if &file.text[span.clone()] == "\0" => {
            "this file has a NUL byte, so it is binary, UTF-32, or UTF-16 without a byte-order mark"
        }
        Encoding::Utf8 | Encoding::Utf8Bom => "this file is not valid UTF-8",
        Encoding::Utf16 => "this file starts as UTF-16, but is not valid UTF-16",
    };
    report.problem(problem, message).help("open it in an editor, and save it as UTF-8");
}
