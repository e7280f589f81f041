//! Conversations and their tools.

use std::error::Error;
use std::fmt::Display;
use std::str::FromStr;

use serde_json::Value;
use skills_runtime::{
    Conversation, Disclosure, ErrorKind, Format, InvalidDisclosure, InvalidToolName, Layout,
    Output, Provider, Registry, Skill, StateError, Tool, ToolDefinition, ToolError, ToolNames,
};

use crate::traits::{Choice, Common};

implements!(Conversation: Common);
implements!(Output, ToolDefinition: Common | PartialEq);
implements!(ToolNames: Common | Eq | Default);
implements!(InvalidDisclosure, InvalidToolName, StateError, ToolError: Common | Eq | Error);
implements!(Disclosure: Choice | Default | Display | FromStr<Err = InvalidDisclosure>);
implements!(ErrorKind: Choice | Display);
implements!(Layout: Choice | Default);
implements!(Provider, Tool: Choice);

variants!(ErrorKind: NotFound, SkillUnavailable, InvalidArguments, UnknownTool, Unreadable, NotUserInvocable);
variants!(Layout: Tagged, Provenance, Strands);
variants!(Provider: Anthropic, OpenAiChat, OpenAiResponses, Gemini);
variants!(Tool: Load, ReadResource, List, Search);

pub const DISCLOSURES: [Disclosure; 3] =
    [Disclosure::UpFront, Disclosure::Deferred, Disclosure::Auto { percent: u8::MIN }];
pub const STATE_ERRORS: [StateError; 3] =
    [StateError::Missing, StateError::UnknownVersion(u64::MIN), StateError::Malformed];

pub fn settings<I: IntoIterator<Item: Into<String>>>() {
    let _: fn(Conversation, Format) -> Conversation = Conversation::with_format;
    let _: fn(Conversation, Layout) -> Conversation = Conversation::with_layout;
    let _: fn(Conversation, ToolNames) -> Conversation = Conversation::with_tool_names;
    let _: fn(Conversation, Disclosure) -> Conversation = Conversation::with_disclosure;
    let _: fn(Conversation, I) -> Conversation = Conversation::with_pinned;
    let _: [fn(Conversation, usize) -> Conversation; 3] = [
        Conversation::with_context_window,
        Conversation::with_listed_resources,
        Conversation::with_max_result_bytes,
    ];

    let _: fn(ToolNames, Tool, &str) -> Result<ToolNames, InvalidToolName> = ToolNames::with_tool;
    let _: fn(ToolNames, &str) -> Result<ToolNames, InvalidToolName> =
        ToolNames::with_name_parameter;
    let _: fn(&ToolNames, Tool) -> &str = ToolNames::tool;
}

pub fn functions() {
    type Reply = Result<Output, ToolError>;
    let _: fn(&Conversation) -> &Registry = Conversation::registry;
    let _: fn(&Conversation) -> String = Conversation::system_prompt;
    let _: fn(&Conversation) -> bool = Conversation::is_deferred;
    let _: fn(&Conversation) -> Vec<ToolDefinition> = Conversation::tools;
    let _: fn(&Conversation, Provider) -> Vec<Value> = Conversation::tools_json;
    let _: fn(&Conversation, &str) -> bool = Conversation::handles;
    let _: fn(&mut Conversation, &str, &Value) -> Reply = Conversation::call;
    let _: fn(&mut Conversation, &str, &str) -> Reply = Conversation::call_with_json_text;
    let _: fn(&mut Conversation, &str) -> Reply = Conversation::activate;
    let _: fn(&mut Conversation) -> Vec<Output> = Conversation::reinject;
    let _: fn(&Conversation, &str) -> Result<Skill, ToolError> = Conversation::usable_skill;
    let _: fn(&Conversation) -> Vec<Skill> = Conversation::active;
    let _: fn(&Conversation) -> Vec<String> = Conversation::allowed_tools;
    let _: fn(&mut Conversation, &str) = Conversation::forget;
    let _: fn(&mut Conversation) = Conversation::forget_all;
    let _: fn(&Conversation, &str) -> Value = Conversation::save_state;
    let _: fn(&mut Conversation, &Value, &str) -> Result<(), StateError> =
        Conversation::restore_state;

    let _: fn(&Output) -> &str = Output::text;
    let _: fn(&Output) -> &Value = Output::data;
    let _: fn(&ToolError) -> ErrorKind = ToolError::kind;
    let _: fn(&ToolError) -> bool = ToolError::is_retryable;
    let _: fn(&ToolDefinition) -> Tool = ToolDefinition::tool;
    let _: [fn(&ToolDefinition) -> &str; 2] = [ToolDefinition::name, ToolDefinition::description];
    let _: fn(&ToolDefinition) -> &Value = ToolDefinition::input_schema;
}
