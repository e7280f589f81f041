use skills_core::tokens;
use skills_read::load::LoadedSkill;
use skills_read::rules::define::{Report, rule};

rule! {
    /// The body has over 500 lines, or clearly over 5,000 tokens: the estimate must pass 5,500.
    ///
    /// The model pays for all of it on every load. Move what is only sometimes needed into files
    /// under `references/`, and link to them.
    ///
    /// This is reported:
    ///
    /// ```text
    /// SKILL.md               40 lines of steps, and 900 about the API
    /// ```
    ///
    /// Split it:
    ///
    /// ```text
    /// SKILL.md               40 lines of steps, and a link
    /// references/api.md      900 lines about the API
    /// ```
    "body-too-long", Warn;
    Skill(check)
}

const MAX_LINES: usize = 500;
const MAX_TOKENS: usize = 5000;
/// The estimate is often off by up to a tenth.
const ESTIMATE_MARGIN: usize = 500;

fn check(skill: &LoadedSkill, report: &mut Report) {
    let Some(document) = &skill.body else { return };
    let body = document.body();
    let end = document.file.text.len();
    let lines = body.matches('\n').count() + usize::from(!body.ends_with('\n'));
    let tokens = tokens::estimate(body);
    let message = if lines > MAX_LINES {
        format!("the body has {lines} lines, more than {MAX_LINES}")
    } else if tokens > MAX_TOKENS + ESTIMATE_MARGIN {
        format!("the body has about {tokens} tokens, more than {MAX_TOKENS}")
    } else {
        return;
    };
    report
        .at(&document.file, end - body.trim_start().len()..end, message)
        .help("move detail into files under `references/`, and link to them");
}
