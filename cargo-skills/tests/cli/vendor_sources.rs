//! `add` and `update` take the skill that was meant, whole, from any kind of repository.

use std::fs;

use crate::support::skill_md;
use crate::world::World;

fn write_skill(world: &World, dir: &str, body: &str) {
    world.0.write(&format!("{dir}/SKILL.md"), skill_md(dir.rsplit('/').next().unwrap(), "", body));
}

#[track_caller]
fn succeeds(world: &World, arguments: &str) -> String {
    let run = world.run(arguments);
    assert_eq!(run.status, 0, "{arguments}: {}{}", run.stdout, run.stderr);
    run.stdout + &run.stderr
}

/// Has git fetch `url` from the repository `source`.
fn serve_as(world: &World, url: &str) {
    let config =
        format!("[url \"file://{}\"]\ninsteadOf = {url}\n", world.0.path("source").display());
    world.0.write("gitconfig", config);
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_namesake_is_never_taken_in_silence() {
    for source in ["URL", "../source"] {
        let world = World::new();
        for dir in ["examples/rules", "examples/seeds", "tests/fixtures/seeds"] {
            write_skill(&world, &format!("source/{dir}"), dir);
        }
        world.commit();
        world.refuses(
            &format!("add {source} --skill seeds"),
            "`examples/seeds`, `tests/fixtures/seeds`",
        );
        succeeds(&world, &format!("add {source} --skill tests/fixtures/seeds --skill notes"));
        assert!(
            succeeds(&world, &format!("add {source} --skill rules"))
                .contains("this takes `skills/rules`")
        );
        assert_eq!(world.lock()["skills"]["rules"]["path"], "skills/rules");
        assert_eq!(world.lock()["skills"]["seeds"]["path"], "tests/fixtures/seeds");

        fs::remove_dir_all(world.0.path("source/tests")).unwrap();
        world.commit();
        world.refuses("update seeds", "if it has moved to examples/seeds");
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn an_update_follows_a_move_and_mentions_a_new_skill_once() {
    let world = World::new();
    world.0.skill("source/skills/unwanted");
    world.commit();
    succeeds(&world, "add URL --skill rules");
    world.0.skill("source/skills/house/fresh");
    world.git("mv skills/rules skills/house/rules");
    world.commit();
    let said = succeeds(&world, "update");
    assert!(
        said.contains("has moved to skills/house/rules")
            && said.contains("not added: skills/house/fresh\n"),
        "{said}"
    );
    assert!(!succeeds(&world, "update").contains("note:"));
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_required_skill_keeps_its_source_and_its_pin() {
    let world = World::new();
    world.git("tag v1");
    succeeds(&world, "add URL#v1 --skill rules");
    world.0.write("source/skills/rules/new.md", "New.\n");
    world.commit();
    for arguments in ["add URL --skill notes --force", "update --force"] {
        succeeds(&world, arguments);
        assert_eq!(
            (
                &world.lock()["skills"]["rules"]["ref"],
                world.0.path("app/skills/rules/new.md").exists()
            ),
            (&"v1".into(), false)
        );
    }

    for (source, name) in [("one", "first"), ("two", "second")] {
        write_skill(&world, &format!("{source}/{name}"), "Go.\n");
        succeeds(&world, &format!("add ../{source}"));
        write_skill(&world, &format!("{source}/{name}"), "Read `../common/SKILL.md`.\n");
        write_skill(&world, &format!("{source}/common"), source);
    }
    assert_eq!(world.run("update --force").status, 1);
    assert!(
        world.0.read("app/skills/common/SKILL.md").ends_with("one")
            && world.0.read("app/skills/second/SKILL.md").ends_with("Go.\n")
    );
    world.refuses("add ../two --skill second --force", "it was added from ../one");
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn each_part_of_a_url_counts() {
    for (repository, rest, reference) in [
        (
            "https://dev.azure.com/o/p/_git/r",
            "?path=/skills/seeds&version=GBfix/seeds",
            "fix/seeds",
        ),
        ("https://git.example/r", "/-/tree/fix/seeds/skills/seeds", "fix/seeds"),
        ("https://git.example/r", "/-/tree/fix%2Fseeds/skills/seeds", "fix/seeds"),
        ("https://git.example/r", "#seeds@1.2.0@seeds", "seeds@1.2.0"),
        ("https://git.example/r", "/-/blob/seeds@1.2.0/skills/seeds/SKILL.md", "seeds@1.2.0"),
    ] {
        let world = World::new();
        serve_as(&world, repository);
        world.git("switch --create fix/seeds");
        world.0.skill("source/skills/seeds");
        world.commit();
        world.git("tag seeds@1.2.0");
        world.git("switch main");
        succeeds(&world, &format!("add {repository}{rest}"));
        assert!(succeeds(&world, "update").starts_with("seeds: up to date\nNothing"));
        assert_eq!(world.lock()["skills"]["seeds"]["ref"], reference);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn the_users_git_settings_and_the_hash_of_the_repository_do_not_matter() {
    for format in ["sha1", "sha256"] {
        let world = World::new();
        fs::remove_dir_all(world.0.path("source/.git")).unwrap();
        world.git(&format!("init --object-format={format}"));
        world.0.write("source/common/forms/a.md", "Form.\n");
        portable::symlink("../../common/forms", world.0.path("source/skills/rules/forms")).unwrap();
        let commit = world.commit();
        world
            .0
            .write("gitconfig", "[core]\nsymlinks = false\n[init]\ndefaultObjectFormat = sha256\n");
        succeeds(&world, "add URL --skill rules");
        assert_eq!(
            (
                &*world.0.read("app/skills/rules/forms/a.md"),
                &world.lock()["skills"]["rules"]["commit"]
            ),
            ("Form.\n", &commit.into())
        );
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_required_skill_with_a_translation_is_fetched_whole() {
    let world = World::new();
    world.0.write("source/skills/rules/SKILL.de.md", "Los.\n");
    world.commit();
    succeeds(&world, "add URL --skill notes");
    assert_eq!(world.0.read("app/skills/rules/SKILL.de.md"), "Los.\n");
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_server_without_shallow_fetches_works() {
    let world = World::new();
    world.git("update-server-info");
    let address = crate::world::serve_files(world.0.path("source/.git"));
    succeeds(&world, &format!("add http://{address}/"));
    assert_eq!(world.0.read("app/skills/notes/old.md"), "Old.\n");
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_pointer_or_a_submodule_is_refused_with_the_cause() {
    let world = World::new();
    world.0.write("source/skills/rules/logo.png", "version https://git-lfs.github.com/spec/v1\n");
    let commit = world.commit();
    world.refuses("add URL", "Git LFS pointer");
    world.git("rm skills/rules/logo.png");
    for (path, is_needed) in
        [("vendor/library", false), ("skills/theirs", true), ("skills/rules/data", true)]
    {
        world.git(&format!("update-index --add --cacheinfo 160000,{commit},{path}"));
        world.git("commit --message submodule");
        if is_needed {
            world.refuses("add URL", "this submodule is empty");
        } else {
            succeeds(&world, "add URL --dry-run");
        }
        world.git(&format!("update-index --force-remove {path}"));
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn only_what_the_skills_need_is_fetched() {
    let world = World::new();
    world
        .0
        .skill("source/skills/other")
        .write("source/skills/other/large.bin", "1")
        .write("source/video.bin", "2");
    world.commit();
    world.git("config uploadpack.allowFilter true");
    // The server fails if it is asked for one of these.
    for file in ["skills/other/large.bin", "video.bin"] {
        let id = world.git(&format!("rev-parse HEAD:{file}"));
        fs::remove_file(world.0.path(&format!("source/.git/objects/{}/{}", &id[..2], &id[2..])))
            .unwrap();
    }
    assert_ne!(world.run("add URL --skill other").status, 0);
    serve_as(&world, "https://git.example/r");
    for arguments in [
        "add https://git.example/r/-/tree/main/skills/notes",
        "update",
        "add https://git.example/r --skill notes",
    ] {
        assert!(succeeds(&world, arguments).contains("rules: "));
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn the_licence_above_is_copied_and_only_committed_files_have_a_commit() {
    for source in ["URL", "../source/skills", "../source/skills/notes"] {
        let world = World::new();
        world
            .0
            .write("source/LICENSE", "MIT License\n")
            .write("source/NOTICE", "Ours.\n")
            .write("source/license.key", "1");
        let commit = world.commit();
        assert!(!succeeds(&world, &format!("add {source}")).contains("no licence"));
        for name in ["notes", "rules"] {
            assert_eq!(world.0.read(&format!("app/skills/{name}/LICENSE")), "MIT License\n");
            assert_eq!(world.lock()["skills"][name]["commit"], commit.as_str());
        }
        assert!(
            world.0.path("app/skills/rules/NOTICE").exists()
                && !world.0.path("app/skills/rules/license.key").exists()
        );

        world.0.write("source/skills/notes/old.md", "Not committed.\n");
        succeeds(&world, "update");
        assert_eq!(world.lock()["skills"]["notes"]["commit"].is_null(), source != "URL");
        assert_eq!(world.lock()["skills"]["rules"]["commit"], commit.as_str());
    }
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_password_that_an_earlier_release_stored_leaves_the_lock() {
    let world = World::new();
    succeeds(&world, "add URL");
    world.0.write(
        "app/skills.lock",
        world.0.read("app/skills.lock").replace("file://", "file://me:TOKEN@"),
    );
    assert!(!(succeeds(&world, "update") + &world.0.read("app/skills.lock")).contains("TOKEN"));
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn a_skill_is_fetched_with_all_that_it_needs_however_its_paths_are_written() {
    let world = World::new();
    write_skill(&world, "source/tools/a", "[k](../c++/k/SKILL.md) [s](../my%20dir/s/SKILL.md)");
    for dir in ["source/tools/c++/k", "source/tools/my dir/s"] {
        world.0.skill(dir).write(&format!("{dir}/more.md"), "More.");
    }
    world.0.write("source/legal/LICENSE", "MIT License");
    portable::symlink("legal/LICENSE", world.0.path("source/LICENSE")).unwrap();
    world.commit();
    succeeds(&world, "add URL --skill ./tools/a");
    assert_eq!(world.0.read("app/skills/a/LICENSE"), "MIT License");
    let lock = world.lock();
    assert_eq!(lock["skills"].as_object().unwrap().keys().collect::<Vec<_>>(), ["a", "k", "s"]);
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_namesake_in_the_same_source_replaces_nothing_unasked() {
    let world = World::new();
    write_skill(&world, "source/examples/demo", "Read `../rules/SKILL.md`.");
    write_skill(&world, "source/examples/rules", "Other rules.");
    world.commit();
    succeeds(&world, "add URL --skill notes");
    for arguments in ["demo", "demo --force", "examples/rules"] {
        world.refuses(&format!("add URL --skill {arguments}"), "it was added from skills/rules");
    }
    succeeds(&world, "add URL --skill examples/rules --force");
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_pin_is_not_dropped_in_silence() {
    let world = World::new();
    world.git("tag v1");
    succeeds(&world, "add URL#v1 --skill rules");
    assert!(succeeds(&world, "add URL").contains("`rules` was pinned to `v1`"));
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_clean_checkout_with_crlf_has_its_commit() {
    let world = World::new();
    world.git("clone --config core.autocrlf=true . ../clone");
    succeeds(&world, "add ../clone --skill rules");
    assert_eq!(world.lock()["skills"]["rules"]["commit"], world.git("rev-parse HEAD"));
}

#[test]
#[cfg_attr(wine, ignore = "needs git")]
fn a_skill_that_is_declared_comes_along_and_one_that_is_only_mentioned_does_not() {
    for source in ["URL", "../source"] {
        let world = World::new();
        let requires = "metadata:\n  requires-skills: check-list mine\n";
        let text = skill_md("plan", requires, "You must use the `rules` skill.\n");
        world.0.write("source/skills/work/plan/SKILL.md", text);
        write_skill(&world, "source/skills/home/check-list", "Tick each of `items.txt`.\n");
        world.0.write("source/skills/home/check-list/items.txt", "One.\n");
        world.commit();
        world.refuses(&format!("add {source} --skill plan"), "missing-requirement");
        write_skill(&world, "app/skills/mine", "Go.\n");
        let said = succeeds(&world, &format!("add {source} --skill plan"));
        assert!(!said.contains("link"), "{said}");
        assert_eq!(world.0.read("app/skills/check-list/items.txt"), "One.\n");
        assert_eq!(world.lock()["skills"].as_object().unwrap().len(), 2);
        world.refuses("remove check-list", "plan");
        succeeds(&world, "update");

        std::fs::remove_dir_all(world.0.path("source/skills/home")).unwrap();
        let renamed = skill_md("ticks", "metadata:\n  renamed-from: check-list\n", "Tick.\n");
        let text = skill_md("plan", "metadata:\n  requires-skills: ticks\n", "Go.\n");
        world
            .0
            .write("source/skills/ticks/SKILL.md", renamed)
            .write("source/skills/work/plan/SKILL.md", text);
        world.commit();
        world.refuses("update plan", "remove check-list");
        succeeds(&world, "remove --force check-list");
        succeeds(&world, "update plan");
        succeeds(&world, "check -A untracked-dir");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn links_of_a_commit_are_followed_name_by_name_and_a_loop_is_refused() {
    let world = World::new();
    world
        .0
        .write("source/skills/rules/deep/er/a.md", "A.")
        .write("source/skills/rules/deep/b.md", "B.");
    for (target, link) in [
        ("skills", "everything"),
        ("/etc/hostname", "absolute"),
        ("deep/er", "skills/rules/short"),
        ("short/../b.md", "skills/rules/b.md"),
        ("round/x", "skills/notes/round"),
    ] {
        portable::symlink(target, world.0.path("source").join(link)).unwrap();
    }
    world.commit();
    let refused = world.run("add URL --skill notes");
    assert!(refused.status > 0 && refused.stdout.contains("notes/round"), "{}", refused.stdout);
    assert_eq!(world.run("add URL --skill rules").status, 0);
    let added =
        ["b.md", "short/a.md"].map(|file| world.0.read(&format!("app/skills/rules/{file}")));
    assert_eq!(added, ["B.", "A."]);
}

#[test]
#[cfg_attr(windows, ignore = "needs links")]
fn a_linked_skill_is_found_by_its_name_and_has_the_licence_of_its_real_folder() {
    let world = World::new();
    world.0.skill("source/node_modules/x/a").write("source/node_modules/x/a/more.md", "More.");
    world.0.write("source/node_modules/x/LICENSE", "Theirs").write("source/LICENSE", "Ours");
    let page = skill_md("b", "", "Read [the rules](../rules/SKILL.md).");
    world.0.write("source/docs/page.md", page).write("source/skills/b/.gitkeep", "");
    for (target, link) in [("../node_modules/x/a", "a"), ("../../docs/page.md", "b/SKILL.md")] {
        portable::symlink(target, world.0.path("source/skills").join(link)).unwrap();
    }
    world.commit();
    for skill in ["./skills/a", "b"] {
        let run = world.run(&format!("add URL --skill {skill}"));
        assert!(
            run.status == 0 && !run.stdout.contains("broken-link"),
            "{}{}",
            run.stdout,
            run.stderr
        );
    }
    assert_eq!(world.0.read("app/skills/a/LICENSE"), "Theirs");
    assert!(world.0.path("app/skills/rules/SKILL.md").exists());
}
