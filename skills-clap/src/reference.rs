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
        let fault = match fs::read_to_string(path) {
            Ok(copy) => match self.first_difference(&copy) {
                Some(difference) => format!("is out of date at {difference}"),
                None => return,
            },
            Err(error) if error.kind() == io::ErrorKind::NotFound => "is missing".into(),
            Err(error) => panic!("{error}"),
        };
        assert!(
            env::var_os(UPDATE_VARIABLE).is_some_and(|value| value == "1"),
            "{} {fault}\nhelp: run the test again with {UPDATE_VARIABLE}=1 to write it",
            path.display()
        );
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        if let Err(error) = folder.and_then(|()| fs::write(path, &self.0)) {
            panic!("{error}");
        }
    }

    /// Line endings do not count, since git may convert them.
    fn first_difference(&self, copy: &str) -> Option<String> {
        let (mut old, mut new) = (copy.trim_start_matches('\u{feff}').lines(), self.0.lines());
        let pairs = (1..).map(|number| (number, old.next(), new.next()));
        let (number, old, new) = pairs
            .take_while(|(_, old, new)| old.or(*new).is_some())
            .find(|(_, old, new)| old != new)?;
        Some(format!(
            "line {number}:\n- {}\n+ {}",
            old.unwrap_or_default(),
            new.unwrap_or_default()
        ))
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
    let is_inherited = |arg: &Arg| {
        let mut above = parent.into_iter().flat_map(Command::get_arguments);
        above.any(|other| other.is_global_set() && other.get_id() == arg.get_id())
    };
    let arguments: Vec<_> =
        command.get_arguments().filter(|arg| is_listed(arg) && !is_inherited(arg)).collect();
    let positionals = arguments.iter().filter(|arg| arg.is_positional());
    let usage: String = positionals.map(|arg| format!(" {}", spelling(arg))).collect();
    let level = if parent.is_some() { "##" } else { "#" };
    *text += &format!("\n{level} `{name}{usage}`\n");

    let aliases = listed("Aliases", command.get_visible_aliases());
    let about = joined([sentence(command.get_about()), aliases]);
    let items: String = arguments.into_iter().map(item).collect();
    for paragraph in
        [about.trim_end(), items.trim_end()].into_iter().filter(|text| !text.is_empty())
    {
        *text += &format!("\n{paragraph}\n");
    }
    for sub in visible_subcommands(command) {
        write_section(text, sub, &format!("{name} {}", sub.get_name()), Some(command));
    }
}

fn is_listed(arg: &Arg) -> bool {
    use ArgAction::{Help, HelpLong, HelpShort, Version};
    !arg.is_hide_set() && !matches!(arg.get_action(), Help | HelpShort | HelpLong | Version)
}

fn item(arg: &Arg) -> String {
    let values = arg.get_possible_values();
    let values =
        values.iter().filter(|value| !value.is_hide_set() && !arg.is_hide_possible_values_set());
    let has_default = arg.get_action().takes_values() && !arg.is_hide_default_value_set();
    let defaults = arg.get_default_values().iter().filter(|_| has_default);
    let mark = |is_set: bool, text: &str| if is_set { text.into() } else { String::new() };
    let details = joined([
        sentence(arg.get_help()),
        listed("Values", values.map(|value| value.get_name())),
        listed("Default", defaults.filter_map(|value| value.to_str())),
        mark(arg.is_required_set() && !arg.is_positional(), "Required."),
        mark(arg.is_global_set(), "Also for each subcommand."),
    ]);
    format!("- `{}`{}{details}\n", spelling(arg), if details.is_empty() { "" } else { ": " })
}

fn spelling(arg: &Arg) -> String {
    match (arg.get_short(), arg.get_long()) {
        (Some(short), Some(_)) => format!("-{short}, {arg}"),
        _ if arg.is_last_set() => format!("-- {arg}"),
        _ => arg.to_string(),
    }
}

fn sentence(help: Option<&StyledStr>) -> String {
    let help = help.map(StyledStr::to_string).unwrap_or_default();
    let line = help.split_whitespace().collect::<Vec<_>>().join(" ");
    if line.is_empty() || line.ends_with(['.', '!', '?', '。']) { line } else { line + "." }
}

fn listed<'a>(title: &str, names: impl Iterator<Item = &'a str>) -> String {
    let names: Vec<_> = names.map(|name| format!("`{name}`")).collect();
    if names.is_empty() { String::new() } else { format!("{title}: {}.", names.join(", ")) }
}

fn joined(parts: impl IntoIterator<Item = String>) -> String {
    parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}
