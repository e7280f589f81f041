use super::define::{LeftOutPath, Report, list_line, rule};
use crate::load::LeftOutReason;

rule! {
    /// A skill contains a `.env` file, a private key, or a file such as `credentials.json`.
    ///
    /// Anyone with the binary could read it, so it is left out, whatever this rule's level. One that
    /// the skill's own `.gitignore` matches is not reported. To ship a fixture that only looks like
    /// a secret, give `include` its exact path.
    ///
    /// This is reported:
    ///
    /// ```text
    /// skills/deploy/.env
    /// ```
    ///
    /// A sample is bundled:
    ///
    /// ```text
    /// skills/deploy/.env.example
    /// ```
    "secret-file", Warn;
    LeftOut(check)
}

fn check(LeftOutPath { left_out, path, glob }: &LeftOutPath, report: &mut Report) {
    if left_out.reason == LeftOutReason::Secret && left_out.recorded_in.is_none() {
        let include = list_line("include", &report.settings.include.written, glob);
        report.at_path(path, "this file looks like a secret, and is left out of the skill").help(format!(
            "move it out of the skills directory, or list it in `exclude`; if it is no secret, add {include}"
        ));
    }
}
