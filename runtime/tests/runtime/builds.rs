//! Real `cargo build`s.

use std::fs;

use crate::scratch::{BUILD_SCRIPT, MAIN, Project, manifest, target_dir};
use crate::support::skill_md;

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn without_a_build_script_it_warns_and_still_follows_what_it_embedded() {
    let project = Project::new("unwatched");
    fs::remove_file(project.path("build.rs")).unwrap();
    project
        .write("skills/notes/a.txt", "same")
        .write("skills/notes/b.txt", "same")
        .write("skills/notes/c.txt", "c");
    let first = project.succeed("run");
    assert!(
        first.stderr.contains("[untracked-dir]")
            && first.stderr.contains(r#"println!("cargo::rerun-if-changed=skills");"#)
    );
    assert!(
        !project.succeed("build").stderr.contains("Compiling"),
        "an unchanged tree rebuilds nothing"
    );

    let output = || project.succeed("run").stdout;
    project.write("skills/notes/SKILL.md", skill_md("notes", "Second.\n"));
    assert!(output().contains("Second."));
    // It was stored as a twin of `a.txt`.
    project.write("skills/notes/b.txt", "edited");
    assert!(output().contains("b.txt 6 \"edited\""));
    fs::rename(project.path("skills/notes/a.txt"), project.path("skills/notes/z.txt")).unwrap();
    assert!(output().contains("z.txt"));
    fs::remove_file(project.path("skills/notes/z.txt")).unwrap();
    assert!(!output().contains("z.txt"));
    project.settings("unwatched", "exclude = ['c.txt']");
    assert!(!output().contains("c.txt"));
}

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn with_the_build_script_additions_rebuild_too() {
    let project = Project::new("watched");
    assert!(!project.succeed("run").stderr.contains("warning"));
    assert!(!project.succeed("build").stderr.contains("Compiling"));
    assert!(
        project
            .write("skills/notes/deep/new.txt", "new")
            .succeed("run")
            .stdout
            .contains("deep/new.txt")
    );
    assert!(
        project
            .write("skills/more/SKILL.md", skill_md("more", "Go.\n"))
            .succeed("run")
            .stdout
            .contains("more")
    );

    project
        .write("extra/other/SKILL.md", skill_md("other", "Go.\n"))
        .settings("watched", "dirs = ['skills', 'extra']");
    assert!(project.succeed("run").stdout.contains("other"));
    let typo = project.settings("watched", "exclued = []").cargo("build");
    assert!(
        !typo.ok && typo.stderr.contains("unknown setting `exclued`; did you mean `exclude`?"),
        "{}",
        typo.stderr
    );
}

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn one_warning_has_every_finding_and_only_the_lints_table_makes_them_fatal() {
    let project = Project::new("warned");
    let links: String = (0..13).map(|index| format!("[a](gone-{index}.md)\n")).collect();
    project.write("skills/notes/SKILL.md", skill_md("notes", &links));
    let run = project.succeed("rustc --bin warned -- -D warnings");
    assert_eq!(run.stderr.matches("[broken-link]").count(), 13, "{}", run.stderr);
    assert_eq!(run.stderr.matches("use of deprecated").count(), 1, "{}", run.stderr);
    assert!(run.stderr.contains("skills/notes/SKILL.md:5:5: [broken-link]"));

    for setting in
        ["lints.empty-body = 'deny'", "overrides.a.empty-body = 'deny'", "profile = 'spec'"]
    {
        let run = project.settings("warned", setting).cargo("build");
        assert!(!run.ok && run.stderr.contains("turn on the `lint` feature"), "{}", run.stderr);
    }

    let denied = project.settings("warned", "lints.broken-link = 'deny'").cargo("build");
    assert!(!denied.ok && denied.stderr.contains("due to 13 previous errors"), "{}", denied.stderr);
}

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn a_build_shows_the_errors_of_an_added_skill_and_not_its_warnings() {
    let project = Project::new("vendored");
    project
        .write("skills/more/SKILL.md", skill_md("more", "[a](theirs.md)\n"))
        .write("skills/notes/SKILL.md", skill_md("notes", "[a](ours.md)\n"))
        .write("skills.lock", r#"{"version": 1, "skills": {"more": {"dir": "skills/more"}}}"#);
    let said = project.succeed("build").stderr;
    assert!(said.contains("ours.md") && !said.contains("theirs.md"), "{said}");

    let denied = project.settings("vendored", "lints.broken-link = 'deny'").cargo("build");
    assert!(!denied.ok && denied.stderr.contains("theirs.md"), "{}", denied.stderr);
}

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn odd_files_keep_their_bytes_and_odd_text_stays_text() {
    let project = Project::new("odd");
    let crlf = skill_md("crlf", "One.\nTwo.\n").replace('\n', "\r\n");
    let marked = format!("\u{feff}{}", skill_md("marked", "Café.\n"));
    let wide: Vec<_> =
        marked.replace("marked", "wide").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let hostile = "---\nname: hostile\ndescription: \"\\\"}; */ \\\\ \\r \\0 \u{202e} {x} ```\\nfail\\n```\"\n---\n\"#\u{202e}\r\n";
    project
        .write("skills/crlf/SKILL.md", &crlf)
        .write("skills/marked/SKILL.md", &marked)
        .write("skills/wide/SKILL.md", &wide);
    project.write("skills/hostile/SKILL.md", hostile).write("skills/hostile/a {b} é.txt", "");
    project.settings("odd", "lints = { hidden-unicode = 'allow', not-plain-utf8 = 'allow' }");
    project.write("src/lib.rs", "#[skills_runtime::skills]\npub enum Builtin {}\n");
    let output = project.succeed("run").stdout;
    for line in [
        format!(r#"crlf "One.\nTwo.\n" {}"#, crlf.len()),
        format!(r#"marked "Café.\n" {}"#, marked.len()),
        format!(r#"wide "Café.\n" {}"#, wide.len()),
        format!(r##"hostile "\"#\u{{202e}}\n" {}"##, hostile.len()),
        r#"a {b} é.txt 0 """#.into(),
    ] {
        assert!(output.lines().any(|own| own == line), "{line} in {output}");
    }
    assert!(project.succeed("test --doc").stdout.contains("running 0 tests"));
}

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn works_in_a_library_of_a_workspace_under_another_name_and_strict_lints() {
    let project = Project::empty();
    project.write("Cargo.toml", "[workspace]\nmembers = ['app', 'library']\nresolver = '2'\n");
    project
        .write("library/Cargo.toml", manifest("library", "renamed", ""))
        .write("library/build.rs", BUILD_SCRIPT);
    project.write("library/skills/notes/SKILL.md", skill_md("notes", "From the library.\n"));
    project.write("library/skills/notes/a.txt", "same").write("library/skills/notes/b.txt", "same");
    project.write(
        "library/skills/err/SKILL.md",
        "---\nname: err\ndescription: Reads CamelCase at https://example.com. Then `more`\n---\n",
    );
    project.write(
        "library/src/lib.rs",
        "//! Skills.\n#![forbid(unsafe_code)]\n#![deny(missing_docs, unused, unused_qualifications, clippy::pedantic, clippy::nursery)]\n\
         /// Skills.\npub static SKILLS: renamed::Skills = renamed::include_skills!(\"skills\");\n\
         /// Names.\n#[renamed::skills(\"skills\", crate = renamed)]\npub enum Builtin {}\n\
         #[renamed::skills(crate = ::renamed)]\nenum Private {}\n\
         /// A name.\n#[must_use]\npub fn name() -> &'static str { Private::Notes.skill().name() }\n",
    );
    project.write(
        "app/Cargo.toml",
        "[package]\nname = 'app'\nedition = '2024'\n[dependencies]\nlibrary.path = '../library'\n",
    );
    project.write("app/src/main.rs", "fn main() { print!(\"{} {}\", library::SKILLS.len(), library::Builtin::Notes.skill().body()); }");
    assert_eq!(project.succeed("run -p app").stdout, "2 From the library.\n");
    project.write("library/skills/more/SKILL.md", skill_md("more", "Go.\n"));
    assert!(project.succeed("run -p app").stdout.starts_with('3'));
    project.succeed("clippy --workspace -- -D warnings");
}

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn a_release_binary_has_each_file_once_compressed_if_asked_and_no_path() {
    let project = Project::new("shipped");
    let text = "A sentence that only this file has. ".repeat(1000);
    project
        .write("skills/notes/a.txt", &text)
        .write("skills/more/b.txt", &text)
        .write("skills/more/SKILL.md", skill_md("more", "Go.\n"));
    let count = |profile: &str, needle: &str| {
        let binary = fs::read(
            target_dir().join(profile).join(format!("shipped{}", std::env::consts::EXE_SUFFIX)),
        )
        .unwrap();
        String::from_utf8_lossy(&binary).matches(needle).count()
    };
    let plain = project.succeed("run --release").stdout;
    assert_eq!(count("release", &text), 1);
    assert_eq!(count("release", "a project "), 0);
    assert_eq!(count("release", "[package.metadata.skills]"), 0);

    project.settings("shipped", "compress = true");
    assert_eq!(project.succeed("run --release").stdout, plain);
    assert_eq!((count("release", &text), count("release", "First.\n")), (0, 1));
    assert!(
        project
            .write("skills/more/b.txt", "edited".repeat(100))
            .succeed("run --release")
            .stdout
            .contains("b.txt 600")
    );
    project.succeed("run");
    assert_eq!(count("debug", &text), 1, "a debug build does not compress");
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn bad_input_is_refused_as_the_command_line_refuses_it() {
    let project = Project::new("refused");
    let pipe = project.path("skills/notes/pipe");
    assert!(std::process::Command::new("mkfifo").arg(pipe).status().unwrap().success());
    portable::symlink("loop", project.path("skills/notes/loop")).unwrap();
    let huge = fs::File::create(project.path("skills/notes/huge.bin")).unwrap();
    huge.set_len((64 << 20) + 1).unwrap();
    project.write("skills/deep/SKILL.md", format!("---\na: {}\n---\n", "[".repeat(50_000)));
    project.write("skills/long/SKILL.md", skill_md("long", &"x".repeat(4 << 20)));
    let stderr = project.cargo("build").stderr;
    let count = |rule| stderr.matches(&format!("error: [{rule}]")).count();
    assert_eq!((count("unreadable"), count("limit-exceeded")), (2, 3), "{stderr}");
    assert!(stderr.contains("due to 5 previous errors"));
}

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn a_screenshot_with_an_odd_space_does_not_rebuild_for_ever() {
    let project = Project::new("odd-space");
    project.write("skills/notes/at 9.41\u{202f}AM.png", "pixels");
    assert!(project.succeed("run").stdout.contains("AM.png 6 \"pixels\""));
    assert!(!project.succeed("build").stderr.contains("Compiling"));
}

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn a_default_gives_way_once_its_variable_is_set() {
    let project = Project::new("defaults");
    project.settings("defaults", "vars.version = '${NOTES_VERSION:-dev}'");
    project.write("skills/notes/SKILL.md", skill_md("notes", "Version {{version}}.\n"));
    assert!(project.succeed("run").stdout.contains("Version dev."));
    assert!(project.succeed("run --config env.NOTES_VERSION='2'").stdout.contains("Version 2."));
}

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn an_ignore_file_is_watched() {
    let project = Project::new("ignoring");
    project.write(".gitignore", "").write("skills/notes/a.log", "1");
    assert!(project.succeed("run").stdout.contains("a.log"));
    let run = project.write(".gitignore", "*.log").succeed("run");
    assert!(!run.stdout.contains("a.log") && run.stderr.contains("[left-out-file]"));
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn the_line_that_a_link_asks_for_makes_cargo_see_it() {
    let project = Project::new("relinked");
    project
        .settings("relinked", "shared = ['docs/C.md']")
        .write("docs/1.md", "")
        .write("docs/2.md", "");
    let point = |link: &str, target: &str| {
        let _ = fs::remove_file(project.path(link));
        portable::symlink(target, project.path(link)).unwrap();
    };
    for version in ["v1", "v2"] {
        project.write(&format!("{version}/more/SKILL.md"), skill_md("more", version));
    }
    point("current", "v1");
    point("skills/more", "../current/more");
    point("docs/C.md", "1.md");
    let said = project.succeed("run").stderr;
    let lines: Vec<_> =
        said.lines().filter_map(|line| line.split_once("`main`: ")).map(|(_, line)| line).collect();
    assert_eq!(lines.len(), 2, "{said}");
    assert!(project.succeed("build").stderr.contains("Compiling"));
    project.write("build.rs", BUILD_SCRIPT.replace("{\n", &format!("{{{}", lines.concat())));
    assert!(!project.succeed("run").stderr.contains("untracked-dir"));
    assert!(!project.succeed("build").stderr.contains("Compiling"));

    point("current", "v2");
    assert!(project.succeed("run").stdout.contains("v2"));
    point("docs/C.md", "2.md");
    assert!(project.succeed("build").stderr.contains("Compiling"));
}

#[test]
#[cfg_attr(wine, ignore = "needs a compiler")]
fn a_member_says_that_it_inherits_and_then_fails_without_its_workspace() {
    let project = Project::empty();
    project.write(
        "Cargo.toml",
        "[workspace]\nmembers = ['member']\nmetadata.skills.exclude = ['drafts']\n",
    );
    project
        .write("member/src/main.rs", MAIN)
        .write("member/skills/notes/SKILL.md", skill_md("notes", "Go.\n"));
    let build = |publish: &str, rest: &str| {
        let manifest = manifest("member", "skills-runtime", rest)
            .replace("edition", &format!("{publish}\nedition"));
        project.write("member/Cargo.toml", manifest).cargo("check")
    };
    let inherits = "[package.metadata.skills]\nworkspace = true";
    assert!(build("", "").stderr.contains("error: [workspace-settings]"));
    assert!(build("publish = false", "").ok && build("", inherits).ok);
    project.write("member/.cargo-checksum.json", "{}");
    assert!(build("", inherits).stderr.contains("no `[workspace.metadata.skills]` was found"));
}
