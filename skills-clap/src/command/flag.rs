//! A flag that gives way to the host's global flag of the same name. clap would panic at two.
//!
//! The host is the program that has this subcommand.

use std::ffi::OsStr;

use clap::builder::Str;
use clap::parser::{RawValues, ValueSource};
use clap::{Arg, ArgAction, ArgMatches, Command, Id};

#[derive(Clone, Copy)]
pub(super) struct Flag {
    pub long: &'static str,
    pub id: &'static str,
    /// The name of a hidden option whose default is the id of the host's flag. Values are found by
    /// id, and nothing else passes from the `Command` to the code that reads them.
    pub pointer: &'static str,
}

impl Flag {
    /// Our own flag, as one that takes a value.
    pub fn option(self, value_name: &'static str) -> Arg {
        Arg::new(self.id).long(self.long).global(true).value_name(value_name)
    }

    /// Our own flag, as one that takes no value.
    pub fn switch(self, help: &'static str) -> Arg {
        Arg::new(self.id).long(self.long).global(true).action(ArgAction::SetTrue).help(help)
    }

    /// The id of the host's flag of this name, if it has one.
    pub fn host_id(self, command: &Command) -> Option<Id> {
        let has_name = |arg: &&Arg| {
            let aliases = arg.get_all_aliases().unwrap_or_default();
            arg.get_long() == Some(self.long) || aliases.contains(&self.long)
        };
        command.get_arguments().find(has_name).map(|arg| arg.get_id().clone())
    }

    /// Adds our `own` flag to `command`, or a pointer to the host's if the name is taken.
    pub fn add_to(self, command: Command, own: Arg) -> Command {
        let Some(host_id) = self.host_id(&command) else { return command.arg(own) };
        let pointer = Arg::new(self.pointer)
            .long(self.pointer)
            .global(true)
            .hide(true)
            .default_value(Str::from(host_id));
        command.arg(pointer)
    }

    /// The values of whichever flag has the name.
    pub fn values(self, matches: &ArgMatches) -> impl Iterator<Item = &OsStr> {
        raw_values(matches, self.id_in_use(matches))
    }

    pub fn has_value(self, matches: &ArgMatches, wanted: &str) -> bool {
        self.values(matches).any(|value| value == wanted)
    }

    /// Whether a switch is on. The host's may be a counter or take a value, and may come from a variable.
    pub fn is_on(self, matches: &ArgMatches) -> bool {
        const NO: [&str; 8] = ["", "0", "false", "n", "no", "none", "off", "never"];
        if let Ok(Some(&is_on)) = matches.try_get_one::<bool>(self.id_in_use(matches)) {
            return is_on;
        }
        let is_typed_without_value =
            self.is_host_flag_typed(matches) && self.values(matches).count() == 0;
        is_typed_without_value
            || self.values(matches).any(|value| !NO.iter().any(|no| value.eq_ignore_ascii_case(no)))
    }

    fn id_in_use(self, matches: &ArgMatches) -> &str {
        self.pointed_at(matches).unwrap_or(self.id)
    }

    pub fn is_host_flag_typed(self, matches: &ArgMatches) -> bool {
        self.host_value_source(matches) == Some(ValueSource::CommandLine)
    }

    pub fn is_host_flag_at_default(self, matches: &ArgMatches) -> bool {
        self.host_value_source(matches) == Some(ValueSource::DefaultValue)
    }

    fn host_value_source(self, matches: &ArgMatches) -> Option<ValueSource> {
        matches.value_source(self.pointed_at(matches)?)
    }

    /// The id of the host's flag, if that has taken the place of ours.
    fn pointed_at(self, matches: &ArgMatches) -> Option<&str> {
        raw_values(matches, self.pointer).next()?.to_str()
    }
}

/// The values of `id`. There are none if the subcommand has no such argument.
pub(super) fn raw_values<'a>(matches: &'a ArgMatches, id: &str) -> RawValues<'a> {
    match matches.try_get_raw(id) {
        Ok(Some(values)) => values,
        Ok(None) | Err(_) => RawValues::default(),
    }
}
