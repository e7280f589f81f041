//! Lets the user tick their agents.

use std::io::{self, IsTerminal};

use dialoguer::MultiSelect;

use super::arguments::Task;
use super::manage::Request;

const VISIBLE_ROWS: usize = 15;

/// `request`, with the agents that the user ticks, if it leaves them open and somebody is there to ask.
pub(super) fn ask_for_agents(mut request: Request) -> io::Result<Request> {
    let Request { task, options, program, .. } = &request;
    let is_open = *task == Task::Install && options.agents.is_empty() && options.dir.is_none();
    let can_ask = !options.json && io::stdin().is_terminal() && io::stderr().is_terminal();
    if !(program.has_picker && is_open && can_ask) {
        return Ok(request);
    }
    let scope = request.scope();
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
    request.options.agents = ticked.into_iter().map(|row| clients[row]).collect();
    Ok(request)
}
