//! The drift check on the skills of real programs.

use clap::{Arg, ArgAction, Command};
use serde_json::Value;
use skills_clap::Report;
use skills_runtime::{Registry, Source};
use validation::{shared, shared_json};

fn texts(list: &Value) -> Vec<String> {
    list.as_array().into_iter().flatten().map(|item| item.as_str().unwrap().into()).collect()
}

fn text(value: &Value) -> Option<String> {
    value.as_str().map(String::from)
}

fn letter(value: &Value) -> Option<char> {
    value.as_str()?.chars().next()
}

fn argument(tree: &Value) -> Arg {
    let is = |key: &str| tree[key] == true;
    let action = match (is("takes_value"), is("repeats")) {
        (true, true) => ArgAction::Append,
        (true, false) => ArgAction::Set,
        (false, true) => ArgAction::Count,
        (false, false) => ArgAction::SetTrue,
    };
    let mut arg = Arg::new(text(&tree["id"]).unwrap())
        .action(action)
        .short(letter(&tree["short"]))
        .aliases(texts(&tree["aliases"]))
        .value_delimiter(letter(&tree["delimiter"]))
        .global(is("global"))
        .required(is("required"))
        .hide(is("hidden"))
        .last(is("last"))
        .trailing_var_arg(is("trailing"))
        .allow_hyphen_values(is("hyphen_values"));
    if let Some(long) = text(&tree["long"]) {
        arg = arg.long(long);
    }
    if let Some(least) = tree["num_args"][0].as_u64() {
        let most = tree["num_args"][1].as_u64().map_or(usize::MAX, |most| most as usize);
        arg = arg.num_args(least as usize..=most);
    }
    if tree["values"].is_array() { arg.value_parser(texts(&tree["values"])) } else { arg }
}

fn command(tree: &Value) -> Command {
    let each = |key: &str| tree[key].as_array().into_iter().flatten();
    let command = Command::new(text(&tree["name"]).unwrap())
        .aliases(texts(&tree["aliases"]))
        .hide(tree["hidden"] == true)
        .subcommand_required(tree["subcommand_required"] == true)
        .args(each("args").map(argument))
        .subcommands(each("subcommands").map(command));
    if tree["version"].is_null() { command } else { command.version("1") }
}

fn report(tool: &str) -> Report {
    let registry = Registry::new();
    let _others_faults =
        registry.load(Source::dir(shared(&format!("real-tools/{tool}/skills")))).unwrap();
    skills_clap::check(
        &registry.skills(),
        command(&shared_json(&format!("real-tools/{tool}/command.json"))),
    )
}

#[test]
fn real_skills_have_the_findings_that_were_read_and_found_true() {
    let mut counts = Vec::new();
    for tool in ["stax", "memex", "detail", "gws", "stax-old"] {
        let report = report(tool);
        for found in report.findings() {
            println!("{tool}: {}:{}: {}", found.path(), found.line(), found.message());
        }
        println!("{tool}: {} findings in {} commands", report.findings().len(), report.checked());
        counts.push(report.findings().len());
    }
    assert_eq!(counts, [0, 0, 0, 10, 33]);
}
