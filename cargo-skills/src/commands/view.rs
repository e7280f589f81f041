//! `cargo skills show`, `prompt` and `search`, which print what the runtime would give a model.

use anyhow::Result;
use clap::builder::PossibleValue;
use clap::{Args, ValueEnum};
use serde_json::{Value, json};
use skills_core::escape::one_line;
use skills_core::text::{counted, shorten};
use skills_read::check::Checked;
use skills_read::diagnostic::Severity;
use skills_read::render;
use skills_runtime::__private::as_embedded;
use skills_runtime::{Disclosure, Format, Layout, Provider, Registry, SearchHit};

use super::{Verdict, one_of};
use crate::output::{Printer, TextOrJson, tell};
use crate::project::Selection;

#[derive(Args)]
pub struct ShowArguments {
    /// The skill's name
    name: String,
    #[command(flatten)]
    selection: Selection,
    /// How the skill is presented to the model
    #[arg(long, default_value = "tagged", value_parser = one_of(LAYOUTS))]
    layout: Layout,
    /// `text` spells out control characters; `json` is exact
    #[arg(long, default_value = "text")]
    format: TextOrJson,
}

const LAYOUTS: [(&str, Layout); 3] =
    [("tagged", Layout::Tagged), ("provenance", Layout::Provenance), ("strands", Layout::Strands)];

pub fn show(arguments: &ShowArguments, out: &mut Printer) -> Result<Verdict> {
    let (registry, verdict) = registry(&arguments.selection)?;
    let mut conversation = registry.conversation().with_layout(arguments.layout);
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

#[derive(Args)]
pub struct PromptArguments {
    #[command(flatten)]
    selection: Selection,
    /// The catalog's format, or `json` for everything in one document
    #[arg(long, default_value = "xml")]
    format: PromptFormat,
    /// Print the whole section of the system prompt: the instructions, then the catalog
    #[arg(long)]
    system: bool,
    /// Print this provider's tool definitions instead
    #[arg(long, visible_alias = "provider", value_name = "PROVIDER", conflicts_with = "system")]
    #[arg(value_parser = one_of(providers()))]
    tools: Option<Provider>,
    /// When the system prompt and the tools defer skills to a search: true, false, auto or auto:N
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    disclosure: Disclosure,
    /// The model's context window, for `--disclosure auto` [default: 200000]
    #[arg(long, value_name = "TOKENS")]
    context_window: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum PromptFormat {
    Xml,
    Markdown,
    List,
    Json,
}

impl PromptFormat {
    fn of_catalog(self) -> Format {
        match self {
            Self::Xml | Self::Json => Format::Xml,
            Self::Markdown => Format::Markdown,
            Self::List => Format::List,
        }
    }
}

/// What the command line and the JSON call each provider.
fn providers() -> [(PossibleValue, Provider); 4] {
    [
        (PossibleValue::new("anthropic"), Provider::Anthropic),
        (PossibleValue::new("openai-chat").alias("openai"), Provider::OpenAiChat),
        (PossibleValue::new("openai-responses"), Provider::OpenAiResponses),
        (PossibleValue::new("gemini"), Provider::Gemini),
    ]
}

pub fn prompt(arguments: &PromptArguments, out: &mut Printer) -> Result<Verdict> {
    let (registry, verdict) = registry(&arguments.selection)?;
    let mut conversation = registry
        .conversation()
        .with_format(arguments.format.of_catalog())
        .with_disclosure(arguments.disclosure);
    if let Some(tokens) = arguments.context_window {
        conversation = conversation.with_context_window(tokens);
    }
    let catalog = |format: PromptFormat| registry.catalog(format.of_catalog()).into_owned();
    let tools = |provider: Provider| Value::from(conversation.tools_json(provider));
    if let Some(provider) = arguments.tools {
        out.json(&tools(provider));
    } else if arguments.format == PromptFormat::Json {
        let catalogs = json!({
            "xml": catalog(PromptFormat::Xml),
            "markdown": catalog(PromptFormat::Markdown),
            "list": catalog(PromptFormat::List),
        });
        let all_tools =
            providers().map(|(value, provider)| (value.get_name().to_owned(), tools(provider)));
        out.json(&json!({
            "version": 1,
            "system_prompt": conversation.system_prompt(),
            "catalogs": catalogs,
            "tools": Value::from_iter(all_tools),
        }));
    } else {
        let text =
            if arguments.system { conversation.system_prompt() } else { catalog(arguments.format) };
        if !text.is_empty() {
            out.document(&text);
        }
    }
    Ok(verdict)
}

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

pub fn search(arguments: &SearchArguments, out: &mut Printer) -> Result<Verdict> {
    let (registry, verdict) = registry(&arguments.selection)?;
    let hits = registry.search(&arguments.query, arguments.limit);
    match arguments.format {
        TextOrJson::Json => {
            let entry = |hit: &SearchHit| json!({"name": hit.skill().name(), "score": hit.score()});
            out.json(&json!({"version": 1, "skills": hits.iter().map(entry).collect::<Vec<_>>()}));
        }
        TextOrJson::Text if hits.is_empty() => tell("note", "no skill matches"),
        TextOrJson::Text => {
            for hit in hits {
                let name = hit.skill().name();
                let description = one_line(hit.skill().description());
                out.line(&format!("{:6.2}  {name}: {}", hit.score(), shorten(&description, 80)));
            }
        }
    }
    Ok(verdict)
}

/// A registry of every selected skill that can be read.
fn registry(selection: &Selection) -> Result<(Registry, Verdict)> {
    let registry = Registry::new();
    let mut verdict = Verdict::Clean;
    for target in selection.targets()? {
        let checked = target.load();
        verdict = verdict.max(mention_errors(&checked));
        for skill in checked.skills {
            if let Some(replaced) = registry.add(as_embedded(skill)) {
                let name = replaced.name();
                let warning =
                    format!("two packages have a skill `{name}`, and the later one is used");
                tell("warning", &warning);
            }
        }
    }
    Ok((registry, verdict))
}

/// Says that there are errors. They fail the command only if its result lacks a skill.
pub fn mention_errors(checked: &Checked) -> Verdict {
    let errors: Vec<_> =
        checked.diagnostics.iter().filter(|found| found.severity == Severity::Error).collect();
    if errors.is_empty() {
        return Verdict::Clean;
    }
    let usable = checked.skills.len() + checked.duplicates.len();
    let lacks_skill = checked.found == 0 || usable < checked.found;
    if lacks_skill || errors.iter().any(|error| error.is_fatal) {
        let lines: Vec<_> = errors.into_iter().map(render::line).collect();
        tell("error", &format!("the result is not complete:\n{}", lines.join("\n")));
        return Verdict::Errors;
    }
    let errors = counted(errors.len(), "error");
    tell("warning", &format!("these skills have {errors}; see `cargo skills check`"));
    Verdict::Clean
}
