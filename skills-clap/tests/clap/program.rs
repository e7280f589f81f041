//! A command line with one of everything.

use clap::{Arg, ArgAction, Command};

pub fn command() -> Command {
    let switch = |name: &'static str| Arg::new(name).long(name).action(ArgAction::SetTrue);
    let option = |name: &'static str| Arg::new(name).long(name);
    let never = |_: &str| -> Result<String, String> { panic!("a value parser was called") };
    Command::new("tool")
        .version("1.0.0")
        .about("Keeps notes")
        .arg(switch("verbose").short('v').action(ArgAction::Count).global(true).help("Say more"))
        .arg(option("config").value_parser(never).default_value("tool.toml").global(true))
        .subcommand(
            Command::new("list")
                .visible_alias("ls")
                .about("List the notes")
                .arg(
                    option("format")
                        .short('f')
                        .value_parser(["text", "json"])
                        .default_value("text"),
                )
                .arg(option("tags").value_parser(["red", "blue"]).value_delimiter(','))
                .arg(switch("all").short('a').alias("everything").conflicts_with("tags"))
                .arg(switch("debug").hide(true)),
        )
        .subcommand(
            Command::new("add")
                .arg(Arg::new("text").required(true).help("What to\n  write down"))
                .arg(Arg::new("kind").value_parser(["idea", "task"]))
                .arg(option("owner").required(true)),
        )
        .subcommand(
            Command::new("run")
                .arg(option("with"))
                .arg(Arg::new("program").num_args(1..).trailing_var_arg(true)),
        )
        .subcommand(
            Command::new("remote")
                .infer_subcommands(true)
                .subcommand(Command::new("push").arg(switch("force")))
                .subcommand(
                    Command::new("fetch").long_flag("fetch").arg(Arg::new("rest").last(true)),
                ),
        )
        .subcommand(Command::new("plugin").external_subcommand_value_parser(never))
        .subcommand(Command::new("secret").hide(true))
}
