//! The features `parse`, `fs` and `include_dir`.

use std::error::Error;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use skills_runtime::{Finding, LoadError, LoadReport, Severity, Shadowed, Skill, Strictness};

use crate::traits::{Choice, Common};

implements!(Finding: Common | Display);
implements!(LoadReport: Common | Default | Display);
implements!(LoadError: Common | Error);
implements!(Severity: Choice | Ord | Display);
implements!(Strictness: Common | Copy | Eq | Default);

variants!(Severity: Warning, Error);
variants!(Strictness: Lenient, Strict);

type Loaded<T> = Result<T, LoadError>;

pub fn functions<B: AsRef<[u8]>>() {
    let _: fn(B, Strictness) -> Loaded<(Skill, LoadReport)> = Skill::parse;

    let _: fn(&Finding) -> &'static str = Finding::rule;
    let _: fn(&Finding) -> Severity = Finding::severity;
    let _: fn(&Finding) -> &Path = Finding::path;
    let _: [fn(&Finding) -> Option<usize>; 2] = [Finding::line, Finding::column];
    let _: fn(&Finding) -> &str = Finding::message;
    let _: fn(&Finding) -> Option<&str> = Finding::help;

    let _: fn(&LoadReport) -> &[Finding] = LoadReport::findings;
    let _: fn(&LoadReport) -> &[Shadowed] = LoadReport::shadowed;
    let _: fn(&LoadReport) -> &[PathBuf] = LoadReport::untrusted;
    let _: fn(&LoadReport) -> bool = LoadReport::is_empty;
    let _: fn(&LoadError) -> &[Finding] = LoadError::findings;
}

#[cfg(feature = "fs")]
pub fn disk<P: AsRef<Path>>(trust: skills_runtime::Trust) {
    use skills_runtime::{Registry, Source, Trust};

    implements!(Source: Common);
    implements!(Trust: Common | Copy | Eq);
    variants!(Trust: Trusted, Untrusted);
    // It is exhaustive, so a new variant would be a break.
    let (Trust::Trusted | Trust::Untrusted) = trust;

    let _: [fn(P) -> Source; 2] = [Source::dir, Source::user_in];
    let _: fn() -> Source = Source::user;
    let _: fn(P, Trust) -> Source = Source::project;
    let _: fn(Source) -> Source = Source::strict;
    let _: fn(&Registry, Source) -> Loaded<LoadReport> = Registry::load;
    let _: fn(&Registry) -> Loaded<LoadReport> = Registry::reload;
}

#[cfg(feature = "include_dir")]
pub fn included() {
    use include_dir::Dir;
    use skills_runtime::Registry;

    let _: fn(&Registry, &Dir<'static>, Strictness) -> Loaded<LoadReport> =
        Registry::add_include_dir;
}
