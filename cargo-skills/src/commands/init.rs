//! `cargo skills init`

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use skills_read::check::{inspect_build_script, read_settings};
use skills_read::config::Root;
use skills_read::fs::Disk;
use skills_read::load::BuildScript;
use skills_read::rules::untracked_dir::{self, watch_statement};
use skills_write::single;

use super::Verdict;
use crate::credentials::refuse_credentials;
use crate::output::Printer;
use crate::project::dependency;
use crate::project::directory::{SkillsDir, edit_settings};
use crate::project::{Package, Packages, RUNTIME, Target, Workspace};

const CLAP_CODE: &str = "
Add this variant to the enum of your subcommands, here called `Cli`:

    /// Install this tool's skills for your coding agents
    Skills(skills_clap::SkillsCommand),

Handle it in a `main` that returns `ExitCode`:

    Cli::Skills(command) => command.run(&SKILLS, skills_clap::program!()),

And keep the skills true with a test:

    #[test]
    fn the_skills_match_the_command_line() {
        use clap::CommandFactory;
        skills_clap::check(SKILLS, Cli::command()).assert_ok();
    }";

#[derive(Args)]
pub struct InitArguments {
    /// Take skills-runtime from this git repository [default: where this program came from]
    #[arg(long, value_name = "URL", conflicts_with = "path")]
    git: Option<String>,
    /// Take skills-runtime from this folder, or from the checkout in it
    #[arg(long, value_name = "DIR")]
    path: Option<PathBuf>,
    /// Keep the skills in this folder [default: skills, in the package or at the workspace's root]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    /// Set up a command-line tool: add clap and skills-clap, and leave out the agent loop
    #[arg(long)]
    clap: bool,
    #[command(flatten)]
    packages: Packages,
}

pub fn run(arguments: &InitArguments, out: &mut Printer) -> Result<Verdict> {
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
    let choice = SkillsDir::new(&package, &settings, arguments.dir.as_deref())?;
    inspect_build_script(&Disk, package.dir(), &[])?;
    let runtime_entry = if package.runtime().is_some() {
        dependency::for_all_targets(&package)?
    } else if let Some(url) = &arguments.git {
        Some(dependency::in_git(url, None))
    } else if let Some(path) = &arguments.path {
        Some(dependency::at(path, &package)?)
    } else {
        Some(dependency::default_for(&package)?)
    };
    if runtime_entry.is_some() {
        dependency::check_name_is_free(&package)?;
    }

    if let Some(choice) = choice {
        choice.apply(&package, &settings, out)?;
    }
    let target = Target::to_change(package.clone())?;
    let roots = Root::written_by_hand(&target.roots);
    create_folders(&roots, &target, out)?;
    if let Some(entry) = runtime_entry {
        dependency::add(&package, entry, !arguments.clap, out)?;
    } else if package.runtime().is_some_and(|runtime| runtime.optional) {
        out.line(&format!(
            "Kept the dependency on {RUNTIME}. It is optional, so embed the skills under its feature"
        ));
    } else {
        out.line(&format!("Kept the dependency on {RUNTIME} as it is"));
    }
    if arguments.clap {
        dependency::add_for_clap(&package, out)?;
    }
    declare_inheritance(&package, &target, out)?;
    create_gitignore(&package, &target, out)?;
    set_up_build_script(&package, &roots, &target, out)?;
    out.lines("\nNext, run `cargo skills new NAME`, and embed the skills:\n");
    out.lines("    static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!();");
    if arguments.clap {
        out.lines(CLAP_CODE);
    }
    Ok(Verdict::Clean)
}

fn create_folders(roots: &[Root], target: &Target, out: &mut Printer) -> Result<()> {
    for Root { path, .. } in roots {
        let is_skill_file = path.extension().is_some_and(|extension| extension == "md");
        if !path.exists() && !is_skill_file {
            fs_err::create_dir_all(path)?;
            out.line(&format!("Created {}/", target.shown(path)));
        }
    }
    Ok(())
}

fn declare_inheritance(package: &Package, target: &Target, out: &mut Printer) -> Result<()> {
    if !target.settings.inherited.is_empty() && !target.settings.declares_inheritance {
        edit_settings(package, |settings| {
            settings["workspace"] = toml_edit::value(true);
            Ok(())
        })?;
        out.line("Added `workspace = true` to Cargo.toml, since the workspace has settings for the skills");
    }
    Ok(())
}

/// Cargo cannot watch a file that does not exist, so a first `.gitignore` would rebuild nothing.
fn create_gitignore(package: &Package, target: &Target, out: &mut Printer) -> Result<()> {
    let path = package.dir().join(".gitignore");
    if path.symlink_metadata().is_err() {
        single::create(
            &path,
            b"# What this file matches is also left out of the skills.\n/target\n",
        )?;
        out.line(&format!("Created {}", target.shown(&path)));
    }
    Ok(())
}

/// Writes a build script if there is none, or else says what the package's own one lacks.
fn set_up_build_script(
    package: &Package,
    roots: &[Root],
    target: &Target,
    out: &mut Printer,
) -> Result<()> {
    match inspect_build_script(&Disk, package.dir(), roots)? {
        BuildScript::Missing => {
            let path = package.dir().join("build.rs");
            single::create(&path, untracked_dir::build_script(roots).as_bytes())?;
            out.line(&format!("Created {}", target.shown(&path)));
        }
        BuildScript::Disabled => out.line(
            "Cargo.toml has `build = false`. Remove it and run this again, \
             or added files will not rebuild.",
        ),
        BuildScript::Present { path, unwatched, .. } if unwatched.is_empty() => {
            out.line(&format!("Kept {}, which already watches the skills", target.shown(&path)));
        }
        BuildScript::Present { path, unwatched, .. } => {
            let script = target.shown(&path);
            out.line(&format!(
                "Kept {script}. Add this to its `main`, or added files will not rebuild:"
            ));
            for root in unwatched {
                out.line(&format!("    {}", watch_statement(&root.relative)));
            }
            if std::fs::read_to_string(&path).is_ok_and(|script| !script.contains("rerun-if-")) {
                out.line(
                    "Cargo then reruns it only for what it names, so also name its other inputs.",
                );
            }
        }
    }
    Ok(())
}
