//! `cargo skills init`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use skills_check::check::{inspect_build_script, read_settings};
use skills_check::config::Root;
use skills_check::fs::Disk;
use skills_check::load::BuildScript;
use skills_check::rules::package::untracked_dir::{self, watch_statement};
use skills_write::single;

use super::verdict::Verdict;
use crate::credentials::refuse_credentials;
use crate::output::Output;
use crate::project::dependency::{self, Source};
use crate::project::directory::Choice;
use crate::project::{Packages, RUNTIME, Target, Workspace};

#[derive(Args)]
pub struct Arguments {
    /// Take skills-runtime from this git repository [default: where this program came from]
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,
    /// Take skills-runtime from this folder, or from the checkout in it
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
    /// Keep the skills in this folder [default: skills, in the package or at the workspace's root]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    #[command(flatten)]
    packages: Packages,
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Verdict> {
    if let Some(url) = &arguments.git {
        refuse_credentials(url, "Cargo.toml")?;
        ensure!(
            !url.contains(['?', '#']),
            "the URL has a query or a fragment, which cargo does not take"
        );
    }
    let package = Workspace::open(&arguments.packages)?.single(&arguments.packages)?;
    let settings = read_settings(&Disk, package.manifest())?;
    // Whatever can be refused is settled before anything is written.
    let choice = Choice::new(&package, &settings, arguments.dir.as_deref())?;
    inspect_build_script(&Disk, package.dir(), &[])?;
    let source = match (&arguments.git, &arguments.path) {
        _ if package.runtime().is_some() => Source::of_target(&package)?,
        (Some(url), _) => Some(Source::Git { url: url.clone(), rev: None }),
        (_, Some(path)) => Some(Source::at(path, &package)?),
        _ => Some(Source::default_for(&package)?),
    };

    if let Some(choice) = choice {
        choice.apply(&package, &settings)?.iter().for_each(|line| out.line(line));
    }
    let target = Target::to_change(package.clone())?;
    let roots = Root::written_by_hand(&target.roots);
    let is_wanted =
        |root: &&PathBuf| !root.exists() && root.extension().is_none_or(|end| end != "md");
    for root in roots.iter().map(|root| &root.path).filter(is_wanted) {
        fs_err::create_dir_all(root)?;
        out.line(&format!("Created {}/", target.shown(root)));
    }
    out.line(&match source {
        Some(source) => format!("Added {}", dependency::add(&package, &source)?),
        None if package.runtime().is_some_and(|runtime| runtime.optional) => {
            format!("Kept the dependency on {RUNTIME}. It is optional, so embed the skills under its feature")
        }
        None => format!("Kept the dependency on {RUNTIME} as it is"),
    });
    match inspect_build_script(&Disk, package.dir(), &roots)? {
        BuildScript::Missing => {
            let path = package.dir().join("build.rs");
            single::create(&path, untracked_dir::build_script(&roots).as_bytes())?;
            out.line(&format!("Created {}", target.shown(&path)));
        }
        BuildScript::Disabled => out.line(
            "Cargo.toml has `build = false`. Remove it and run this again, \
             or added files will not rebuild.",
        ),
        BuildScript::Present { path, unwatched } if unwatched.is_empty() => {
            out.line(&format!("Kept {}, which already watches the skills", target.shown(&path)));
            if std::fs::read_to_string(&path).is_ok_and(|script| !script.contains("rerun-if-")) {
                out.line("If it ever prints a `rerun-if` line, itself or through a dependency, also add:");
                roots.iter().for_each(|root| out.line(&format!("    {}", watch_statement(root))));
            }
        }
        BuildScript::Present { path, unwatched } => {
            let script = target.shown(&path);
            out.line(&format!(
                "Kept {script}. Add this to its `main`, or added files will not rebuild:"
            ));
            unwatched.iter().for_each(|root| out.line(&format!("    {}", watch_statement(root))));
        }
    }
    out.lines("\nNext, run `cargo skills new NAME`, and embed the skills:\n");
    out.lines("    static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!();");
    Ok(Verdict::Clean)
}
