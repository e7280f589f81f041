//! The invariants, on generated files and on each input that fuzzing once broke them with.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::invariants::{
    fixes_converge_and_lose_nothing, reading_is_sound, recovery_matches_its_fix,
};

fn check_all(bytes: &[u8]) {
    reading_is_sound(bytes);
    recovery_matches_its_fix(bytes);
    fixes_converge_and_lose_nothing(bytes);
}

/// Files as people get them wrong.
fn untidy_file() -> impl Strategy<Value = String> {
    let piece = select(
        &[
            "Reviews notes",
            " ",
            ": ",
            " #",
            "#",
            "\"",
            "'",
            "`",
            "@",
            "\\",
            "[",
            "]",
            "\n  ",
            "\n",
            "é记",
            "*",
            "- ",
            "|",
            "\t",
            "1.10",
        ][..],
    );
    let value = || prop::collection::vec(piece.clone(), 1..7).prop_map(|pieces| pieces.concat());
    let key = select(
        &["license", "allowed_tools", "compatibility", "metadata:\n  note", "# comment", "tags"][..],
    );
    let line = (key, value()).prop_map(|(key, value)| format!("{key}: {value}\n"));
    let top = select(&["", "", "\u{feff}", "\n", "<!-- ours -->\n"][..]);
    let name = select(&["name: notes\n", "name: Notes # ours\n", "Name: notes\n", ""][..]);
    let body =
        select(&["", "[a](references/Guide.md)\n", "Run scripts/fill, then scripts/FILL.py"][..]);
    (top, name, value(), prop::collection::vec(line, 0..3), body, select(&["\n", "\r\n"][..]))
        .prop_map(|(top, name, description, lines, body, line_end)| {
            format!("{top}---\n{name}description: {description}\n{}---\n{body}", lines.concat())
                .replace('\n', line_end)
        })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn untidy_files(text in untidy_file()) {
        check_all(text.as_bytes());
    }

    #[test]
    fn any_text_survives_being_written_as_a_scalar(text in "(?s).{1,20}") {
        let file = format!("---\nname: notes\ndescription: x\nkey: {}\n---\n", skills_read::syntax::yaml::scalar(&text));
        let skills = crate::invariants::read(file.as_bytes(), &skills_read::config::Settings::default()).skills;
        prop_assert_eq!(skills_core::value::map(&skills[0].frontmatter).get("key").unwrap().as_str(), Some(&*text));
    }
}

#[test]
fn fuzz_findings() {
    const FINDINGS: &[&[u8]] = &[
        // Re-encoding turned a stray line into a key, which broke the YAML.
        b"---\nname: notes\ndescription: Reviews notes\nallow\xd6ed: a\nstray\nb :t: c\n---\n",
        // The first of two descriptions was taken for the text of the second.
        b"---\nname: notes\ndescription: Reviews: notes\ndescription: \n- a list\n---\n",
        // Dropping a quote put a carriage return before a line feed.
        b"---\nname: notes\ndescription: \"Use \"notes\" here\r\"\n  and there\n---\n",
        // The same, where the second has no text of its own.
        b"---\nname: notes\ndescription:Reviews\ndescription: \n- a: b\n---\n\xf2",
        // Either of two repairs, made alone, gave valid YAML that read otherwise.
        b"---\ndescription: Reviews the notes here\nname:0\r-d nam:: 'aame: al:
name:0'''\n---\n",
        // Quoting would have undone the flag.
        b"---\nname: notes\ndescription: Reviews disable-model-invocation: 1\n---\n",
    ];
    for bytes in FINDINGS {
        check_all(bytes);
    }
}
