//! `cargo skills remove`

use std::collections::BTreeSet;

use anyhow::Result;
use clap::Args;
use serde_json::{Value, json};

use super::vendoring::{Options, check_locked};
use super::verdict::Verdict;
use crate::output::{Printer, TextOrJson, tell};
use crate::vendor::destination::Destination;
use crate::vendor::removal::{self, Removal, RemovalOutcome};

#[derive(Args)]
#[command(mut_arg("force", |force| force.help("Also remove edited files, and a skill that another requires")))]
pub struct RemoveArguments {
    /// The skills to remove
    #[arg(value_name = "NAME", required = true)]
    names: Vec<String>,
    #[command(flatten)]
    options: Options,
}

pub fn run(
    RemoveArguments { names, options }: &RemoveArguments,
    out: &mut Printer,
) -> Result<Verdict> {
    let (package, target) = options.package()?;
    let mut destination = Destination::open(&package, target)?;
    check_locked(names, &destination.lock_file)?;
    let names: BTreeSet<_> = names.iter().map(String::as_str).collect();
    let removals = removal::plan(&destination, &names, options.edits())?;

    let is_refused = removals.iter().any(Removal::is_refused);
    for Removal { name, outcome, .. } in &removals {
        if let RemovalOutcome::Refused(reason) = outcome {
            tell("error", &format!("`{name}` is left alone: {reason}"));
        }
    }
    if !is_refused {
        for (name, users) in removal::required(&destination, &names) {
            tell("warning", &format!("`{name}` is required by `{}`", users.join("`, `")));
        }
    }
    let is_written = !is_refused && !options.dry_run;
    if is_written {
        removal::apply(&mut destination, &removals)?;
    }

    let shown_dir = |removal: &Removal| destination.target.shown(&removal.dir);
    if options.format == TextOrJson::Json {
        let skills: Value =
            removals.iter().map(|removal| document(removal, &shown_dir(removal))).collect();
        out.json(&json!({"version": 1, "written": is_written, "skills": skills}));
    } else {
        for removal in &removals {
            let what = describe(&removal.outcome, &shown_dir(removal));
            out.line(&format!("{}: {what}", removal.name));
        }
        out.lines(if is_written { "Removed from skills.lock." } else { "Nothing was changed." });
    }
    Ok(if is_refused { Verdict::Errors } else { Verdict::Clean })
}

fn describe(outcome: &RemovalOutcome, dir: &str) -> String {
    match outcome {
        RemovalOutcome::Whole => format!("remove {dir}"),
        RemovalOutcome::ExceptAdditions => {
            format!("remove what `add` wrote in {dir}; your own files stay")
        }
        RemovalOutcome::OnlyEntry => {
            format!("remove its entry only; {dir} is reached through a link, and stays")
        }
        RemovalOutcome::Refused(_) => "left alone".into(),
    }
}

fn document(Removal { name, outcome, .. }: &Removal, dir: &str) -> Value {
    let (action, reason) = match outcome {
        RemovalOutcome::Refused(reason) => ("refuse", Some(reason)),
        _ => ("remove", None),
    };
    json!({"name": name, "action": action, "reason": reason, "dir": dir})
}
