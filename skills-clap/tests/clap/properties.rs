//! Random pages, and random command lines beside clap's own verdict.

use clap::error::ErrorKind;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::drift::report;
use crate::{invariants, program};

const PIECES: &[&str] = &[
    "tool ", "list ", "--x", " ", "\n", "\r", "`", "\n```\n", "$ ", "$(", ")", "\"", "'", "\\",
    "<", ">", "<<", "[", "]", "{", "}", "|", "#", "é", "\u{1b}", "\u{202e}", "    ", "\t", "=",
    "-",
];
const WORDS: &[&str] = &[
    "list",
    "ls",
    "lst",
    "remote",
    "pu",
    "--force",
    "--all",
    "-av",
    "-z",
    "--format=json",
    "--format=xml",
    "--nope",
];

const ARGUMENTS: &[&str] =
    &["--owner", "--owner=me", "idea", "a.txt", "--all", "--tags", "red", "-f", "json", "-v", "--"];

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(500)
    })]

    #[test]
    fn any_page_can_be_checked(pieces in prop::collection::vec(select(PIECES), 0..40)) {
        invariants::findings_point_into_the_page(format!("```\ntool {}", pieces.concat()).as_bytes());
    }

    #[test]
    fn a_block_is_clean_exactly_if_clap_accepts_it(
        first in select(&["list", "add", "run"][..]),
        rest in prop::collection::vec(select(ARGUMENTS), 0..5),
    ) {
        let words = [&[first][..], &rest].concat();
        let real = program::command().mut_arg("config", |arg| arg.value_parser(clap::value_parser!(String)));
        let result = real.no_binary_name(true).try_get_matches_from(&words);
        let report = report(&format!("```sh\ntool {}\n```", words.join(" ")));
        prop_assert_eq!(report.findings().is_empty(), result.is_ok(), "{}", report);
    }

    #[test]
    fn the_check_agrees_with_clap(words in prop::collection::vec(select(WORDS), 1..4)) {
        let real = program::command().mut_arg("config", |arg| arg.value_parser(clap::value_parser!(String)));
        let error = real.no_binary_name(true).try_get_matches_from(&words).err();
        let is_clean = report(&format!("`tool {}`", words.join(" "))).findings().is_empty();
        match error {
            None => prop_assert!(is_clean),
            Some(error) if error.kind() == ErrorKind::InvalidValue || error.to_string().contains("argument '-") && error.kind() == ErrorKind::UnknownArgument => {
                prop_assert!(!is_clean, "{error}");
            }
            Some(_) => {}
        }
    }
}
