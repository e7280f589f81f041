//! `cargo skills prompt`

use anyhow::Result;
use clap::{Args, ValueEnum};
use serde_json::{Value, json};
use skills_runtime::Disclosure;

use super::{Verdict, view};
use crate::output::Output;
use crate::target::Selection;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// The catalog's format, or `json` for everything in one document
    #[arg(long, default_value = "xml")]
    format: Format,
    /// Print the whole section of the system prompt: the instructions, then the catalog
    #[arg(long)]
    system: bool,
    /// Print this provider's tool definitions instead
    #[arg(long, visible_alias = "provider", value_name = "PROVIDER", conflicts_with = "system")]
    tools: Option<Provider>,
    /// When the system prompt and the tools defer skills to a search: true, false, auto or auto:N
    #[arg(long, value_name = "WHEN", default_value = "auto")]
    disclosure: Disclosure,
    /// The model's context window, for `--disclosure auto` [default: 200000]
    #[arg(long, value_name = "TOKENS")]
    context_window: Option<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    Xml,
    Markdown,
    List,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
enum Provider {
    Anthropic,
    #[value(alias = "openai")]
    OpenaiChat,
    OpenaiResponses,
    Gemini,
}

impl Format {
    fn of_catalog(self) -> skills_runtime::Format {
        match self {
            Self::Xml | Self::Json => skills_runtime::Format::Xml,
            Self::Markdown => skills_runtime::Format::Markdown,
            Self::List => skills_runtime::Format::List,
        }
    }
}

impl Provider {
    fn in_runtime(self) -> skills_runtime::Provider {
        match self {
            Self::Anthropic => skills_runtime::Provider::Anthropic,
            Self::OpenaiChat => skills_runtime::Provider::OpenAiChat,
            Self::OpenaiResponses => skills_runtime::Provider::OpenAiResponses,
            Self::Gemini => skills_runtime::Provider::Gemini,
        }
    }
}

pub fn run(arguments: &Arguments, out: &mut Output) -> Result<Verdict> {
    let (registry, verdict) = view::registry(&arguments.selection)?;
    let mut conversation = registry
        .conversation()
        .with_format(arguments.format.of_catalog())
        .with_disclosure(arguments.disclosure);
    if let Some(tokens) = arguments.context_window {
        conversation = conversation.with_context_window(tokens);
    }
    let catalog = |format: Format| registry.catalog(format.of_catalog()).into_owned();
    let tools = |provider: Provider| Value::from(conversation.tools_json(provider.in_runtime()));
    if let Some(provider) = arguments.tools {
        out.json(&tools(provider));
    } else if arguments.format == Format::Json {
        let formats = [Format::Xml, Format::Markdown, Format::List];
        out.json(&json!({
            "version": 1,
            "system_prompt": conversation.system_prompt(),
            "catalogs": by_name(&formats, |format| catalog(format).into()),
            "tools": by_name(Provider::value_variants(), tools),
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

/// An object with an entry for each choice, under its name on the command line.
fn by_name<T: ValueEnum + Copy>(choices: &[T], value: impl Fn(T) -> Value) -> Value {
    choices
        .iter()
        .filter_map(|&choice| {
            Some((choice.to_possible_value()?.get_name().to_owned(), value(choice)))
        })
        .collect()
}
