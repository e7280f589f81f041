//! `cargo skills list`

use anyhow::Result;
use bytesize::ByteSize;
use clap::Args;
use serde_json::json;
use skills_core::catalog::{self, CatalogEntry};
use skills_core::escape::terminal_line;
use skills_core::text::{counted, shorten};
use skills_core::tokens::estimate as estimate_tokens;
use skills_read::load::{self, LeftOut};
use skills_runtime::__private::as_embedded;
use skills_runtime::{Format, Registry, Skill, Value, ValueKind};

use super::Verdict;
use super::view::mention_errors;
use crate::output::{Printer, TextOrJson};
use crate::project::{Selection, Target};

const MAX_LICENCE: usize = 40;
const MAX_NAME_WIDTH: usize = 64;

#[derive(Args)]
pub struct ListArguments {
    #[command(flatten)]
    selection: Selection,
    /// How to print the skills
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

pub fn run(arguments: &ListArguments, out: &mut Printer) -> Result<Verdict> {
    let targets = arguments.selection.targets()?;
    let mut verdict = Verdict::Clean;
    let mut documents = Vec::new();
    for (index, target) in targets.iter().enumerate() {
        let checked = target.load();
        verdict = verdict.max(mention_errors(&checked));
        let all = checked.skills.into_iter().chain(checked.duplicates);
        let mut skills: Vec<_> = all.map(|skill| ListedSkill::new(skill, target)).collect();
        skills.sort_by(|a, b| a.skill.name().cmp(b.skill.name()));
        if arguments.format == TextOrJson::Json {
            documents.extend(skills.iter().map(document));
            continue;
        }
        if targets.len() > 1
            && let Some(package) = &target.package
        {
            if index > 0 {
                out.lines("");
            }
            out.lines(&format!("{}:", package.name()));
        }
        show_table(&skills, out);
        if let Some(budget) = &target.settings.catalog_budget {
            show_budget(&skills, budget.tokens, out);
        }
        show_left_out(&skills, out);
    }
    if arguments.format == TextOrJson::Json {
        out.json(&json!({"version": 1, "skills": documents}));
    }
    Ok(verdict)
}

struct ListedSkill {
    /// Its folder, or its file if it is only that.
    path: String,
    skill: Skill,
    left_out: Vec<LeftOut>,
}

impl ListedSkill {
    fn new(mut skill: load::UsableSkill, target: &Target) -> Self {
        let left_out = std::mem::take(&mut skill.left_out);
        Self { path: target.shown(skill.place.own_path()), skill: as_embedded(skill), left_out }
    }
}

fn show_left_out(skills: &[ListedSkill], out: &mut Printer) {
    if skills.iter().any(|listed| !listed.left_out.is_empty()) {
        out.lines("\nLeft out:");
    }
    for ListedSkill { path, left_out, .. } in skills {
        for file in left_out {
            out.line(&format!("  {path}/{}: {file}", file.path));
        }
    }
}

fn document(ListedSkill { path, skill, left_out }: &ListedSkill) -> serde_json::Value {
    let left_out = left_out.iter().map(|file| json!({"path": file.path, "reason": file.reason}));
    json!({
        "name": skill.name(),
        "description": skill.description(),
        "path": path,
        "category": skill.category(),
        "license": skill.license(),
        "model_invocable": skill.is_model_invocable(),
        "requires": skill.requires().collect::<Vec<_>>(),
        "allowed_tools": skill.allowed_tools().collect::<Vec<_>>(),
        "metadata": skill.metadata().map_or(json!({}), as_written),
        "resources": skill.resources().map(|file| file.path()).collect::<Vec<_>>(),
        "left_out": left_out.collect::<Vec<_>>(),
    })
}

/// A value with each scalar as its source text.
fn as_written(value: Value) -> serde_json::Value {
    match value.kind() {
        ValueKind::List => value.items().map(as_written).collect(),
        ValueKind::Map => value.entries().map(|(key, value)| (key, as_written(value))).collect(),
        _ => value.as_str().into(),
    }
}

fn show_table(skills: &[ListedSkill], out: &mut Printer) {
    let mut rows =
        vec![["NAME", "CATALOG", "BODY", "RESOURCES", "SIZE", "LICENCE"].map(String::from)];
    let mut body_tokens = 0;
    let mut resource_tokens = 0;
    let mut all_bytes = 0;
    for ListedSkill { skill, .. } in skills {
        let tokens = skill.token_estimate();
        let resource_bytes: u64 = skill.resources().map(|file| file.size()).sum();
        let bytes = skill.skill_md().len() as u64 + resource_bytes;
        body_tokens += tokens.body();
        resource_tokens += tokens.resources();
        all_bytes += bytes;
        rows.push([
            terminal_line(skill.name()).into(),
            if skill.is_model_invocable() { tokens.catalog().to_string() } else { "hidden".into() },
            tokens.body().to_string(),
            tokens.resources().to_string(),
            ByteSize(bytes).to_string(),
            terminal_line(&shorten(skill.license().unwrap_or("-"), MAX_LICENCE)).into(),
        ]);
    }
    let registry: Registry = skills.iter().map(|listed| listed.skill.clone()).collect();
    rows.push([
        format!("Total ({})", counted(skills.len(), "skill")),
        estimate_tokens(&registry.catalog(Format::Xml)).to_string(),
        body_tokens.to_string(),
        resource_tokens.to_string(),
        ByteSize(all_bytes).to_string(),
        String::new(),
    ]);

    let longest_name = rows.iter().map(|row| row[0].chars().count()).max().unwrap_or(0);
    let width = longest_name.min(MAX_NAME_WIDTH);
    for [name, catalog, body, resources, size, licence] in rows {
        let row =
            format!("{name:width$}  {catalog:>7}  {body:>7}  {resources:>9}  {size:>9}  {licence}");
        out.lines(row.trim_end());
    }
    out.lines(
        "\nEstimated tokens: CATALOG in every prompt, BODY on loading, RESOURCES if all are read.",
    );
}

fn show_budget(skills: &[ListedSkill], budget: usize, out: &mut Printer) {
    // The budget does not count `when_to_use`.
    let offered =
        skills.iter().map(|listed| &listed.skill).filter(|skill| skill.is_model_invocable());
    let entries = offered.map(|skill| CatalogEntry {
        name: skill.name(),
        description: skill.description().into(),
        location: None,
    });
    let catalog = estimate_tokens(&catalog::render(Format::Xml, entries));
    let balance = if catalog > budget {
        format!("{} over", catalog - budget)
    } else {
        format!("{} left", budget - catalog)
    };
    out.lines(&format!("The catalog takes {catalog} of its budget of {budget}: {balance}."));
}
