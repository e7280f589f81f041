//! `cargo skills init`

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;
use skills_core::rules::watch_statement;

use super::Verdict;
use crate::output::Output;
use crate::package::build_script::{self, Watch};
use crate::package::dependency::{self, Source};
use crate::package::{Packages, RUNTIME, Workspace};
use crate::target::Target;
use crate::{atomic, templates};

#[derive(Args)]
pub struct Arguments {
    /// Take skills-runtime from this git repository [default: where this program came from]
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,
    /// Take skills-runtime from this folder, or from the checkout in it
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
    #[command(flatten)]
    packages: Packages,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Verdict> {
    let package = Workspace::open(&arguments.packages)?.single(&arguments.packages)?;
    let target = Target::of_package(package.clone())?;
    let dirs = target.options.settings.dirs();
    // Whatever can be refused is settled before anything is written.
    let watch = build_script::inspect(&package, &dirs)?;
    let source = match (&arguments.git, &arguments.path) {
        _ if package.runtime().is_some() => None,
        (Some(url), _) => Some(Source::Git { url: url.clone(), rev: None }),
        (_, Some(path)) => Some(Source::at(path, &package)?),
        _ => Some(Source::default_for(&package)?),
    };

    for root in target.roots.iter().filter(|root| !root.is_dir()) {
        std::fs::create_dir_all(root)
            .with_context(|| format!("cannot create {}", target.shown(root)))?;
        out.line(&format!("Created {}/", target.shown(root)));
    }
    out.line(&match source {
        Some(source) => format!("Added {}", dependency::add(&package, &source)?),
        None => format!("Kept the dependency on {RUNTIME} as it is"),
    });
    match watch {
        Watch::NoScript(path) => {
            atomic::create(&path, templates::build_script(&dirs).as_bytes())?;
            out.line(&format!("Created {}", target.shown(&path)));
        }
        Watch::Disabled => out.line(
            "Cargo.toml has `build = false`. Remove it and run this again, \
             or added files will not rebuild.",
        ),
        Watch::Script { path, unwatched } if unwatched.is_empty() => {
            out.line(&format!("Kept {}, which already watches the skills", target.shown(&path)));
            if std::fs::read_to_string(&path).is_ok_and(|script| !script.contains("rerun-if-")) {
                out.line("If it ever prints a `rerun-if` line, itself or through a dependency, also add:");
                dirs.iter().for_each(|dir| out.line(&format!("    {}", watch_statement(dir))));
            }
        }
        Watch::Script { path, unwatched } => {
            let script = target.shown(&path);
            out.line(&format!(
                "Kept {script}. Add this to its `main`, or added files will not rebuild:"
            ));
            unwatched.iter().for_each(|dir| out.line(&format!("    {}", watch_statement(dir))));
        }
    }
    out.lines("\nNext, run `cargo skills new NAME`, and embed the skills:\n");
    out.lines("    static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!();");
    Ok(Verdict::Clean)
}
