//! Lets the user tick their agents.

use std::io::{self, IsTerminal};

use dialoguer::MultiSelect;
use skills_runtime::Client;

use crate::scope::Scope;

const VISIBLE_ROWS: usize = 15;

/// The agents that the user ticked. There are none if nobody is there to ask.
pub(super) fn pick(scope: Scope) -> io::Result<Vec<Client>> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Ok(Vec::new());
    }
    let detected = scope.detected();
    let places = scope.places().into_iter().filter(|(_, places)| places.skills.is_some());
    let mut clients: Vec<_> = places.map(|(client, _)| client).collect();
    clients.sort_by_key(|client| !detected.contains(client));
    let ticked = MultiSelect::new()
        .with_prompt("Install for which agents? Space ticks one, and Enter goes on")
        .items_checked(clients.iter().map(|client| (client.name(), detected.contains(client))))
        .max_length(VISIBLE_ROWS)
        .interact_opt()?
        .unwrap_or_default();
    if ticked.is_empty() {
        return Err(io::Error::other("no agent was chosen, so nothing was installed"));
    }
    Ok(ticked.into_iter().map(|row| clients[row]).collect())
}
