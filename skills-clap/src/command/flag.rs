//! A flag that gives way to the host's global flag of the same name. clap would panic at two.

use std::ffi::OsStr;

use clap::builder::Str;
use clap::parser::ValueSource;
use clap::{Arg, ArgMatches, Command, Id};

#[derive(Clone, Copy)]
pub(super) struct Flag {
    pub long: &'static str,
    pub id: &'static str,
    /// A hidden option whose default is the id of the host's flag. Values are found by id, and
    /// nothing else passes from the `Command` to the code that reads them.
    pub pointer: &'static str,
}

impl Flag {
    pub fn arg(self) -> Arg {
        Arg::new(self.id).long(self.long).global(true)
    }

    pub fn hosts_id(self, command: &Command) -> Option<Id> {
        let has_name = |arg: &&Arg| {
            let mut names = arg.get_all_aliases().into_iter().flatten().chain(arg.get_long());
            names.any(|name| name == self.long)
        };
        command.get_arguments().find(has_name).map(|arg| arg.get_id().clone())
    }

    /// Adds `own` to `command`, unless the name is taken.
    pub fn add(self, own: Arg, command: Command) -> Command {
        let pointer = |id| {
            Arg::new(self.pointer)
                .long(self.pointer)
                .global(true)
                .hide(true)
                .default_value(Str::from(id))
        };
        let arg = self.hosts_id(&command).map_or(own, pointer);
        command.arg(arg)
    }

    /// The values of whichever flag has the name.
    pub fn values(self, matches: &ArgMatches) -> impl Iterator<Item = &OsStr> {
        raw(matches, self.pointed_at(matches).unwrap_or(self.id))
    }

    /// Whether the flag is the host's, and the user typed it.
    pub fn is_hosts_given(self, matches: &ArgMatches) -> bool {
        self.pointed_at(matches).and_then(|id| matches.value_source(id))
            == Some(ValueSource::CommandLine)
    }

    pub fn is_at_default(self, matches: &ArgMatches) -> bool {
        self.pointed_at(matches).and_then(|id| matches.value_source(id))
            == Some(ValueSource::DefaultValue)
    }

    fn pointed_at(self, matches: &ArgMatches) -> Option<&str> {
        raw(matches, self.pointer).next()?.to_str()
    }
}

/// The values of `id`. There are none if the subcommand has no such argument.
pub(super) fn raw<'a>(
    matches: &'a ArgMatches,
    id: &str,
) -> impl Iterator<Item = &'a OsStr> + use<'a> {
    matches.try_get_raw(id).ok().flatten().into_iter().flatten()
}
