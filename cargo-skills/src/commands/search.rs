//! `cargo skills search`

use anyhow::Result;
use clap::Args;
use serde_json::json;
use skills_core::escape::one_line;
use skills_core::text::shorten;
use skills_runtime::SearchHit;

use super::verdict::Verdict;
use super::view;
use crate::output::{Printer, TextOrJson, tell};
use crate::project::Selection;

#[derive(Args)]
pub struct SearchArguments {
    /// A request, as a user would put it
    query: String,
    #[command(flatten)]
    selection: Selection,
    /// The most skills to show
    #[arg(long, value_name = "N", default_value_t = 5)]
    limit: usize,
    /// How to print the matches
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

pub fn run(arguments: &SearchArguments, out: &mut Printer) -> Result<Verdict> {
    let (registry, verdict) = view::registry(&arguments.selection)?;
    let hits = registry.search(&arguments.query, arguments.limit);
    match arguments.format {
        TextOrJson::Json => {
            let entry = |hit: &SearchHit| json!({"name": hit.skill().name(), "score": hit.score()});
            out.json(&json!({"version": 1, "skills": hits.iter().map(entry).collect::<Vec<_>>()}));
        }
        TextOrJson::Text if hits.is_empty() => tell("note", "no skill matches"),
        TextOrJson::Text => {
            for hit in hits {
                let description = one_line(hit.skill().description());
                out.line(&format!(
                    "{:6.2}  {}: {}",
                    hit.score(),
                    hit.skill().name(),
                    shorten(&description, 80)
                ));
            }
        }
    }
    Ok(verdict)
}
