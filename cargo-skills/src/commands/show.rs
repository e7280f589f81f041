//! `cargo skills show`

use anyhow::Result;
use clap::{Args, ValueEnum};
use serde_json::json;

use super::verdict::Verdict;
use super::view;
use crate::output::{Printer, TextOrJson, tell};
use crate::project::Selection;

#[derive(Args)]
pub struct ShowArguments {
    /// The skill's name
    name: String,
    #[command(flatten)]
    selection: Selection,
    /// How the skill is presented to the model
    #[arg(long, default_value = "tagged")]
    layout: LayoutFlag,
    /// `text` spells out control characters; `json` is exact
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

#[derive(Clone, Copy, ValueEnum)]
enum LayoutFlag {
    Tagged,
    Provenance,
    Strands,
}

pub fn run(arguments: &ShowArguments, out: &mut Printer) -> Result<Verdict> {
    let (registry, verdict) = view::registry(&arguments.selection)?;
    let mut conversation = registry.conversation().with_layout(match arguments.layout {
        LayoutFlag::Tagged => skills_runtime::Layout::Tagged,
        LayoutFlag::Provenance => skills_runtime::Layout::Provenance,
        LayoutFlag::Strands => skills_runtime::Layout::Strands,
    });
    let name = &arguments.name;
    if verdict == Verdict::Errors && registry.get(name).is_none() {
        tell("error", &format!("no skill `{name}` could be read"));
        return Ok(verdict);
    }
    let output = if registry.get(name).is_some_and(|skill| !skill.is_model_invocable()) {
        tell(
            "note",
            &format!("the model cannot load this skill; this is what a user's `/{name}` gives it"),
        );
        conversation.activate(name)?
    } else {
        conversation.call("load_skill", &json!({"name": name}))?
    };
    match arguments.format {
        TextOrJson::Text => out.document(output.text()),
        TextOrJson::Json => {
            out.json(&json!({"version": 1, "text": output.text(), "data": output.data()}))
        }
    }
    Ok(verdict)
}
