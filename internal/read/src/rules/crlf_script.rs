use std::sync::Arc;

use skills_core::spec::has_shebang;

use super::define::{Report, rule};
use crate::load::LoadedSkill;
use crate::text_file::TextFile;

rule! {
    /// A script's `#!` line ends in a carriage return that cannot be removed for you.
    ///
    /// Unix then looks for an interpreter whose name ends in one, and the script does not start. A
    /// script with CRLF ships with LF. That is not so if it starts with a byte-order mark, has binary
    /// data in it, or ends its lines in a carriage return alone.
    ///
    /// This is reported:
    ///
    /// ```text
    /// #!/bin/sh\recho done\r
    /// ```
    "crlf-script", Warn;
    Skill(check)
}

fn check(skill: &LoadedSkill, report: &mut Report) {
    for file in &skill.files {
        let head = file.head().strip_prefix("\u{feff}".as_bytes()).unwrap_or(file.head());
        if has_shebang(head)
            && let Some(end) = head.iter().position(|byte| matches!(byte, b'\r' | b'\n'))
            && head[end] == b'\r'
        {
            let line = Arc::new(TextFile::decode(skill.place.dir.join(&file.path), &head[..end]));
            let message =
                "this `#!` line ends in a carriage return, so Unix cannot start the script";
            report
                .at(&line, 0..line.text.len(), message)
                .help("save it with LF line ends, and no byte-order mark");
        }
    }
}
