//! Workflow commands, which GitHub Actions shows beside the code.

use skills_core::escape::terminal_line;
use skills_core::path;
use skills_read::diagnostic::Diagnostic;
use skills_read::render;

use super::terminal::without_workflow_commands;

pub fn annotation(found: &Diagnostic) -> String {
    let clean = |text: &str| without_workflow_commands(&terminal_line(text)).replace('%', "%25");
    let file = terminal_line(&path::display(&found.path))
        .replace('%', "%25")
        .replace(':', "%3A")
        .replace(',', "%2C");
    let place =
        found.location.line_and_column().map(|(line, column)| format!(",line={line},col={column}"));
    let message = render::message_and_help(found, clean).replace('\n', "%0A");
    format!(
        "::{} file={file}{},title={}::{message}\n",
        found.severity,
        place.unwrap_or_default(),
        found.rule.id
    )
}
