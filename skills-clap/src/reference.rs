//! Writes a program's command line as Markdown.

use std::path::Path;
use std::{env, fmt, io};

use clap::builder::StyledStr;
use clap::{Arg, ArgAction, Command};
use fs_err as fs;

/// The first line of a reference.
pub(crate) const HEADER: &str = "<!-- Written by skills_clap::reference. Do not edit. -->";
const UPDATE_VARIABLE: &str = "SKILLS_UPDATE";

/// A compact Markdown reference of a command line. `Display` gives the text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[must_use]
pub struct Reference(String);

/// The reference of `command`: each subcommand and argument that is not hidden, with its short
/// help. A global flag is listed once, where it is declared.
pub fn reference(mut command: Command) -> Reference {
    command.build();
    let name = command.get_bin_name().unwrap_or(command.get_name());
    let mut text = format!("{HEADER}\n");
    write_section(&mut text, &command, name, None);
    Reference(text)
}

impl Reference {
    /// Compares the reference with the copy at `path`. In a test, a relative path starts at the
    /// package's folder. With `SKILLS_UPDATE=1` in the environment, it writes the copy instead.
    ///
    /// # Panics
    ///
    /// If the copy is missing or differs, or cannot be read or written.
    #[track_caller]
    pub fn assert_fresh(&self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        let problem = match fs::read_to_string(path) {
            Ok(copy) => {
                let Some(difference) = self.first_difference(&copy) else { return };
                format!("is out of date at {difference}")
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => "is missing".into(),
            Err(error) => panic!("{error}"),
        };
        let is_updating = env::var_os(UPDATE_VARIABLE).is_some_and(|value| value == "1");
        if !is_updating {
            let help = format!("run the test again with {UPDATE_VARIABLE}=1 to write it");
            panic!("{} {problem}\nhelp: {help}", path.display());
        }
        if let Err(error) = self.write_to(path) {
            panic!("{error}");
        }
    }

    fn write_to(&self, path: &Path) -> io::Result<()> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        fs::write(path, &self.0)
    }

    /// Line endings do not count, since git may convert them.
    fn first_difference(&self, copy: &str) -> Option<String> {
        let old_lines: Vec<_> = copy.trim_start_matches('\u{feff}').lines().collect();
        let new_lines: Vec<_> = self.0.lines().collect();
        let line_count = old_lines.len().max(new_lines.len());
        let index = (0..line_count).find(|&index| old_lines.get(index) != new_lines.get(index))?;
        let old = old_lines.get(index).unwrap_or(&"");
        let new = new_lines.get(index).unwrap_or(&"");
        Some(format!("line {}:\n- {old}\n+ {new}", index + 1))
    }
}

impl fmt::Display for Reference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// The subcommands that a reader should know of.
pub(crate) fn visible_subcommands(command: &Command) -> impl Iterator<Item = &Command> {
    command.get_subcommands().filter(|sub| !sub.is_hide_set() && sub.get_name() != "help")
}

fn write_section(text: &mut String, command: &Command, name: &str, parent: Option<&Command>) {
    let arguments: Vec<_> = command
        .get_arguments()
        .filter(|arg| is_listed(arg) && !is_inherited(arg, parent))
        .collect();
    let positionals = arguments.iter().filter(|arg| arg.is_positional());
    let usage: String = positionals.map(|arg| format!(" {}", spelling(arg))).collect();
    let level = if parent.is_some() { "##" } else { "#" };
    *text += &format!("\n{level} `{name}{usage}`\n");

    let aliases = listed("Aliases", command.get_visible_aliases());
    write_paragraph(text, &joined([sentence(command.get_about()), aliases]));
    let items: String = arguments.into_iter().map(list_item).collect();
    write_paragraph(text, &items);
    for sub in visible_subcommands(command) {
        write_section(text, sub, &format!("{name} {}", sub.get_name()), Some(command));
    }
}

fn write_paragraph(text: &mut String, paragraph: &str) {
    let paragraph = paragraph.trim_end();
    if !paragraph.is_empty() {
        *text += &format!("\n{paragraph}\n");
    }
}

/// Whether `arg` is a global flag that `parent` has handed down.
fn is_inherited(arg: &Arg, parent: Option<&Command>) -> bool {
    let Some(parent) = parent else { return false };
    parent.get_arguments().any(|other| other.is_global_set() && other.get_id() == arg.get_id())
}

fn is_listed(arg: &Arg) -> bool {
    use ArgAction::{Help, HelpLong, HelpShort, Version};
    !arg.is_hide_set() && !matches!(arg.get_action(), Help | HelpShort | HelpLong | Version)
}

fn list_item(arg: &Arg) -> String {
    let mut sentences = vec![sentence(arg.get_help())];
    if !arg.is_hide_possible_values_set() {
        let values = arg.get_possible_values();
        let visible = values.iter().filter(|value| !value.is_hide_set());
        sentences.push(listed("Values", visible.map(|value| value.get_name())));
    }
    if arg.get_action().takes_values() && !arg.is_hide_default_value_set() {
        let defaults = arg.get_default_values().iter().filter_map(|value| value.to_str());
        sentences.push(listed("Default", defaults));
    }
    if arg.is_required_set() && !arg.is_positional() {
        sentences.push("Required.".into());
    }
    if arg.is_global_set() {
        sentences.push("Also for each subcommand.".into());
    }
    let details = joined(sentences);
    let separator = if details.is_empty() { "" } else { ": " };
    format!("- `{}`{separator}{details}\n", spelling(arg))
}

fn spelling(arg: &Arg) -> String {
    match (arg.get_short(), arg.get_long()) {
        (Some(short), Some(_)) => format!("-{short}, {arg}"),
        _ if arg.is_last_set() => format!("-- {arg}"),
        _ => arg.to_string(),
    }
}

/// `help` on one line, with a full stop.
fn sentence(help: Option<&StyledStr>) -> String {
    let help = help.map(StyledStr::to_string).unwrap_or_default();
    let line = help.split_whitespace().collect::<Vec<_>>().join(" ");
    if line.is_empty() || line.ends_with(['.', '!', '?', '。']) { line } else { line + "." }
}

/// A sentence such as "Values: `a`, `b`.". It is empty if there are no names.
fn listed<'a>(title: &str, names: impl Iterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.map(|name| format!("`{name}`")).collect();
    if names.is_empty() { String::new() } else { format!("{title}: {}.", names.join(", ")) }
}

fn joined(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}
