//! No private file or password gets out, by any way.

use std::io::{Cursor, Read};

use crate::support::{BUILD_SCRIPT, Folder, Run, repository, skill_md};

const MARK: &str = "PLANTED-4f9c";
/// A skill's own `evals/` is embedded for its tests, and is never served, installed or packed.
const ANSWER: &str = "ANSWER-7d1e";

const MAIN: &str = r#"
    static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!();
    fn main() {
        let mut chat = skills_runtime::Registry::from(&SKILLS).conversation().with_cache_dir("out/cache");
        let installer = skills_runtime::install::Installer::new("planted", "out/installed");
        for skill in &SKILLS {
            installer.install(skill).unwrap();
            for (tool, rest) in [("load_skill", ""), ("read_skill_resource", r",'path':'evals/a.json'")] {
                let arguments = format!("{{'name':'{}'{rest}}}", skill.name()).replace('\'', "\"");
                println!("{:?}", chat.call_with_json_text(tool, &arguments).map(|output| output.text().to_owned()));
            }
        }
    }"#;

fn git(folder: &Folder, arguments: &str) {
    assert_eq!(Run::of(folder.program("git").args(arguments.split(' '))).status, 0, "{arguments}");
}

/// Plants `MARK` in the skill in `dir`.
fn plant(folder: &Folder, dir: &str) {
    let key = format!("\u{feff}-----BEGIN {0}-----\n{MARK}\n-----END {0}-----\n", "PRIVATE KEY");
    folder.skill(dir).write(&format!("{dir}/deploy"), &key).write(&format!("{dir}/tls.pem"), &key);
    folder.write(&format!("{dir}/.npmrc"), format!("//host/:_authToken={MARK}"));
    for file in [
        ".aws/credentials",
        ".env-prod",
        ".hg/hgrc",
        ".git/config",
        "SKILL.md.orig",
        "drafts/a.txt",
    ] {
        folder.write(&format!("{dir}/{file}"), MARK);
    }
    folder.write(&format!("{dir}/evals/a.json"), ANSWER);
    std::fs::create_dir(folder.path(&format!("{dir}/pages"))).unwrap();
    for (link, target) in [
        ("cfg.txt", ".git/config"),
        ("hg", ".hg"),
        ("aws.txt", ".aws/credentials"),
        ("draft.txt", "drafts/a.txt"),
        ("answers.json", "evals/a.json"),
        ("tests", "evals"),
        ("pages/evals", "../evals"),
    ] {
        portable::symlink(target, folder.path(&format!("{dir}/{link}"))).unwrap();
    }
}

/// `bytes`, and what is in them if they are a zip.
fn unpacked(bytes: &[u8]) -> String {
    let mut all = bytes.to_vec();
    if let Ok(mut zip) = zip::ZipArchive::new(Cursor::new(bytes)) {
        for index in 0..zip.len() {
            zip.by_index(index).unwrap().read_to_end(&mut all).unwrap();
        }
    }
    String::from_utf8_lossy(&all).into()
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn a_planted_secret_is_in_no_binary_archive_plugin_index_install_lock_or_message() {
    let folder = Folder::new();
    let runtime = repository().join("runtime");
    let rest = format!(
        "repository = 'https://me:{MARK}@git.example/r'\n[package.metadata.skills]\nexclude = ['drafts']\n\
         [dependencies]\nskills-runtime = {{ path = {runtime:?}, features = ['extract'] }}\n"
    );
    folder
        .package(".", "planted", &rest)
        .write("src/main.rs", MAIN)
        .write("build.rs", BUILD_SCRIPT);
    folder.package("out/user", "user", "[workspace]").write(".gitignore", "token.json\n");
    git(&folder, "init --quiet");
    for name in ["notes", "tools"] {
        plant(&folder, &format!("skills/{name}"));
    }
    for (file, link) in
        [("notes/token.json", "notes/t.txt"), ("tools/.private/a.txt", "tools/p.txt")]
    {
        folder.write(&format!("skills/{file}"), MARK);
        portable::symlink(file.split_once('/').unwrap().1, folder.path(&format!("skills/{link}")))
            .unwrap();
    }

    let mut runs = vec![folder.cargo("run --quiet")];
    for kind in ["skill", "plugin", "well-known"] {
        runs.push(folder.run(&format!("pack --as {kind} --out out/{kind}")));
    }
    runs.extend(["check", "list", "show notes"].map(|arguments| folder.run(arguments)));
    // `exclude` is the package's own setting, so a source that is only a folder has none.
    for name in ["notes", "tools"] {
        folder.write(&format!("skills/{name}/drafts/a.txt"), "");
    }
    runs.push(folder.run("add ./skills --manifest-path out/user/Cargo.toml"));
    for run in &runs {
        assert_eq!(run.status, 0, "{}{}", run.stdout, run.stderr);
    }
    for command in ["add URL", "init --git URL"] {
        for url in [
            "file://me:SECRET@/r",
            "ssh://me:SECRET@git.example/r",
            "https://git.example/r?token=SECRET",
        ] {
            let arguments = command.replace("URL", &url.replace("SECRET", MARK));
            runs.push(folder.run(&format!("{arguments} --manifest-path out/user/Cargo.toml")));
            assert_eq!(runs.last().unwrap().status, 2);
        }
    }

    let messages: String = runs.iter().flat_map(|run| [&*run.stdout, &run.stderr]).collect();
    assert!(!messages.contains(MARK) && !messages.contains(ANSWER), "{messages}");
    let binary = unpacked(&std::fs::read(Folder::built("planted")).unwrap());
    assert!(binary.contains(ANSWER) && !binary.contains(MARK));
    let written: Vec<_> = folder
        .tree()
        .into_iter()
        .filter(|(path, _)| path.starts_with(folder.path("out")))
        .collect();
    assert!(written.iter().filter(|(path, _)| path.ends_with("SKILL.md")).count() >= 10);
    for (path, bytes) in written {
        let text = unpacked(&bytes);
        let is_added_eval =
            path.starts_with(folder.path("out/user")) && path.ends_with("evals/a.json");
        assert!(
            !text.contains(MARK) && (is_added_eval || !text.contains(ANSWER)),
            "{}",
            path.display()
        );
    }
}

#[test]
fn the_ignore_files_above_a_published_crate_do_not_count() {
    let folder = Folder::new();
    folder
        .package("vendor", "app", "")
        .skill("vendor/skills/notes")
        .write("vendor/.gitignore", "*.log");
    for file in ["skills/notes/dist/app.js", "skills/notes/a.log", "Cargo.toml.orig"] {
        folder.write(&format!("vendor/{file}"), "1");
    }
    let resources = || {
        let listed = folder.run("list --format json --manifest-path vendor/Cargo.toml").json();
        listed["skills"][0]["resources"].to_string()
    };
    folder.write(".gitignore", "dist/");
    assert_eq!(resources(), "[]");
    folder.write("vendor/.cargo-checksum.json", "{}");
    assert_eq!(resources(), r#"["dist/app.js"]"#);
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_file_that_the_text_names_is_never_left_out_in_silence() {
    for (body, expected) in [
        ("Run `scripts/local.py`, and [read it](scripts/local.py).", "0 warning:broken-link"),
        ("Read [the answers](evals/a.json).", "0 warning:broken-link"),
        ("Save it to `token.json`. The user's `config/token.json` is another.", "0"),
    ] {
        let folder = Folder::new();
        folder
            .write("notes/SKILL.md", skill_md("notes", "", body))
            .write("notes/.gitignore", "token.json\nlocal.py\n");
        for file in ["token.json", "scripts/local.py", "scripts/run.py", "evals/a.json"] {
            folder.write(&format!("notes/{file}"), "{}");
        }
        git(&folder, "init --quiet");
        assert_eq!(folder.check("notes"), expected, "{body}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn a_shared_link_is_judged_by_its_target() {
    for target in ["token.json", "skills/notes/evals/a.json", ".git/description", "clone/a.md"] {
        let folder = Folder::new();
        folder.package(".", "app", "[package.metadata.skills]\nshared = ['GUIDE.md']\n");
        folder.write("skills/notes/SKILL.md", skill_md("notes", "", "Read `../../GUIDE.md`."));
        git(&folder, "init --quiet");
        git(&folder, "init --quiet clone");
        folder.write(".gitignore", "token.json\nclone/").write(target, MARK);
        portable::symlink(target, folder.path("GUIDE.md")).unwrap();
        assert!(folder.check("").contains("left-out-file"), "{target}");
        assert_eq!(folder.run("pack --as skill --out dist").status, 0);
        let archive = std::fs::read(folder.path("dist/notes.skill")).unwrap();
        assert!(!unpacked(&archive).contains(MARK), "{target}");
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_source_deep_in_an_ignored_folder_ships() {
    let folder = Folder::new();
    folder.skill("made/x/skills/notes").write(".gitignore", "made");
    git(&folder, "init --quiet");
    assert_eq!(folder.check("made/x/skills"), "0");
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn a_clone_in_a_folder_that_is_left_out_stays_out() {
    for (clone, is_in_git) in [("private", true), (".private", false)] {
        let folder = Folder::new();
        folder.package(".", "app", "[package.metadata.skills]\ninclude = ['wanted.txt']\n");
        folder.skill("skills/notes").write(&format!("skills/notes/{clone}/a.txt"), MARK);
        folder.write(&format!("skills/notes/{clone}/wanted.txt"), "Wanted.");
        git(&folder, &format!("init --quiet skills/notes/{clone}"));
        if is_in_git {
            git(folder.write(".gitignore", "private/\n"), "init --quiet");
        }
        portable::symlink(format!("{clone}/a.txt"), folder.path("skills/notes/b.txt")).unwrap();
        assert_eq!(folder.run("pack --as skill --out dist").status, 0);
        let packed = unpacked(&std::fs::read(folder.path("dist/notes.skill")).unwrap());
        assert!(packed.contains("Wanted.") && !packed.contains(MARK), "{clone}");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn a_shared_link_to_a_hidden_file_stays_out() {
    let folder = Folder::new();
    folder.package(".", "app", "[package.metadata.skills]\nshared = ['GUIDE.md']\n");
    folder.write("skills/notes/SKILL.md", skill_md("notes", "", "Read `../../GUIDE.md`."));
    portable::symlink(".private/a.md", folder.write(".private/a.md", MARK).path("GUIDE.md"))
        .unwrap();
    assert_eq!(folder.run("pack --as skill --out dist").status, 0);
    assert!(!unpacked(&std::fs::read(folder.path("dist/notes.skill")).unwrap()).contains(MARK));
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn a_hidden_file_that_is_shared_under_its_own_name_ships() {
    let folder = Folder::new();
    folder.package("app", "app", "[package.metadata.skills]\nshared = ['.editorconfig']\n");
    folder.write("app/skills/notes/SKILL.md", skill_md("notes", "", "Read `../../.editorconfig`."));
    portable::symlink(
        "../.editorconfig",
        folder.write(".editorconfig", "Wanted.").path("app/.editorconfig"),
    )
    .unwrap();
    let run = folder.run("pack --manifest-path app/Cargo.toml --as skill --out dist");
    assert_eq!(run.status, 0, "{}", run.stderr);
    assert!(unpacked(&std::fs::read(folder.path("dist/notes.skill")).unwrap()).contains("Wanted."));
}
