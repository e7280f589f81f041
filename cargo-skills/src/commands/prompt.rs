//! `cargo skills prompt`

use anyhow::Result;
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use serde_json::{Value, json};
use skills_runtime::__private::providers;
use skills_runtime::{Disclosure, Provider};

use super::verdict::Verdict;
use super::view;
use crate::output::Printer;
use crate::project::Selection;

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
    #[arg(value_parser = provider_parser())]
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
    fn of_catalog(self) -> skills_runtime::Format {
        match self {
            Self::Xml | Self::Json => skills_runtime::Format::Xml,
            Self::Markdown => skills_runtime::Format::Markdown,
            Self::List => skills_runtime::Format::List,
        }
    }
}

fn provider_parser() -> impl TypedValueParser<Value = Provider> {
    let choices = providers().map(|(_, names)| PossibleValue::new(names[0]).aliases(&names[1..]));
    PossibleValuesParser::new(choices).try_map(|typed| {
        let named = providers().find(|(_, names)| names.contains(&typed.as_str()));
        named.map(|(provider, _)| provider).ok_or("no such provider")
    })
}

pub fn run(arguments: &PromptArguments, out: &mut Printer) -> Result<Verdict> {
    let (registry, verdict) = view::registry(&arguments.selection)?;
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
        let formats = [
            ("xml", PromptFormat::Xml),
            ("markdown", PromptFormat::Markdown),
            ("list", PromptFormat::List),
        ];
        let catalogs = formats.map(|(name, format)| (name, catalog(format)));
        let all_tools = providers().map(|(provider, names)| (names[0], tools(provider)));
        out.json(&json!({
            "version": 1,
            "system_prompt": conversation.system_prompt(),
            "catalogs": Value::from_iter(catalogs),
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
