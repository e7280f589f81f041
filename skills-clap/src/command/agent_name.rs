//! The value of `--agent`.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Arg, Command};
use skills_core::{escape, suggest};
use skills_runtime::__private::alias;
use skills_runtime::Client;

const MAX_NEAR: usize = 3;

pub(super) fn is_called(client: Client, typed: &OsStr) -> bool {
    typed.eq_ignore_ascii_case(client.name())
        || alias(client).is_some_and(|own| typed.eq_ignore_ascii_case(own))
}

/// For an unknown name it gives the near ones, where clap's own parser would list them all.
#[derive(Clone)]
pub(super) struct AgentName;

impl TypedValueParser for AgentName {
    type Value = String;

    fn parse_ref(
        &self,
        command: &Command,
        _: Option<&Arg>,
        typed: &OsStr,
    ) -> Result<String, clap::Error> {
        if let Some(client) = Client::all().find(|&client| is_called(client, typed)) {
            return Ok(client.name().into());
        }
        let typed = typed.to_string_lossy();
        let names = Client::all().map(Client::name).chain(Client::all().filter_map(alias));
        let near = suggest::nearest(&typed, names, MAX_NEAR).join("`, `");
        let message = format!(
            "there is no agent `{}`; the nearest are `{near}`, and `--help` lists them all\n",
            escape::terminal_line(&typed)
        );
        Err(clap::Error::raw(ErrorKind::InvalidValue, message).with_cmd(command))
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        let value = |client: Client| PossibleValue::new(client.name()).aliases(alias(client));
        Some(Box::new(Client::all().map(value)))
    }
}
