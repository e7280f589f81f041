//! Checks uv's manual against uv's command line, and then again with words misspelled, dropped
//! and added.
//!
//! The words are chosen without the product's extractor, and uv's own parser says which of the
//! changes are faults.

use std::error::Error;
use std::path::Path;
use std::{fs, thread};

use clap::error::ErrorKind;
use clap::{Command, CommandFactory};
use skills_runtime::Skill;

const MISSPELLINGS: usize = 200;
const SEED: u64 = 12;

type Page = (String, String);

/// A subcommand or long flag in a command that uv accepts.
struct Site {
    page: usize,
    line: usize,
    command: String,
    word: String,
}

fn main() {
    // `Cli::command()` alone overflows a small stack in a debug build.
    let worker = thread::Builder::new().stack_size(64 << 20).spawn(|| measure().unwrap());
    worker.unwrap().join().unwrap();
}

fn measure() -> Result<(), Box<dyn Error>> {
    let mut uv = uv_cli::Cli::command();
    let pages = pages(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/uv-docs"))?;
    let report = skills_clap::check([&skill(&pages)?], uv.clone());
    println!("{report}");
    assert!(report.checked() >= 650 && report.findings().len() <= 2);

    let mut random = fastrand::Rng::with_seed(SEED);
    let mut sites = sites(&pages, &mut uv);
    println!("{} subcommands and flags to choose from", sites.len());
    random.shuffle(&mut sites);
    let mut refused = 0;
    let mut found = 0;
    let mut false_alarms = 0;
    for Site { page, line, command, word } in &sites[..MISSPELLINGS] {
        let typo = misspell(word, &mut random);
        let wrong = command.replacen(&format!(" {word}"), &format!(" {typo}"), 1);
        let (path, text) = &pages[*page];
        let mut lines: Vec<_> = text.lines().map(String::from).collect();
        lines[*line] = lines[*line].replacen(command, &wrong, 1);
        let report = skills_clap::check([&skill(&[(path.clone(), lines.join("\n"))])?], uv.clone());
        let is_found = report.findings().iter().any(|found| found.line() == line + 1);
        if is_refused(&mut uv, &wrong) {
            refused += 1;
            found += usize::from(is_found);
            if !is_found {
                println!("missed {path}:{}: {wrong}", line + 1);
            }
        } else if is_found {
            false_alarms += 1;
            println!("false alarm {path}:{}: {wrong}", line + 1);
        }
    }
    println!(
        "Of {MISSPELLINGS} misspellings uv refuses {refused}. Found {found}, and {false_alarms} others."
    );
    assert!(refused > MISSPELLINGS / 2 && found * 100 >= refused * 98);

    for (kind, change) in [("dropped", drop_last as Change), ("added", add_one)] {
        let (refused, found) = change_arguments(&pages, &mut uv, change)?;
        println!("With an argument {kind}, uv refuses {refused} commands. Found {found}.");
        assert!(refused >= 20 && found * 100 >= refused * 90);
    }
    let (misspelled, found) = misspell_lone_flags(&pages, &uv)?;
    println!("Of {misspelled} flags that stand alone and are misspelled, found {found}.");
    Ok(())
}

/// Adds letters to every tenth flag that is alone in backticks. Returns how many, and how many are found.
fn misspell_lone_flags(pages: &[Page], uv: &Command) -> Result<(usize, usize), Box<dyn Error>> {
    let mut seen = 0;
    let mut changed = Vec::new();
    for (path, text) in pages {
        let mut parts = text.split("`--");
        let mut new = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let is_flag = part.starts_with(|c: char| c.is_ascii_lowercase());
            seen += usize::from(is_flag);
            new += if is_flag && seen % 10 == 0 { "`--qq" } else { "`--" };
            new += part;
        }
        changed.push((path.clone(), new));
    }
    let report = skills_clap::check([&skill(&changed)?], uv.clone());
    Ok((
        seen / 10,
        report.findings().iter().filter(|found| found.message().contains("--qq")).count(),
    ))
}

type Change = fn(&str) -> Option<String>;

fn drop_last(command: &str) -> Option<String> {
    let (kept, last) = command.rsplit_once(' ')?;
    (kept.contains(' ') && !last.contains(['"', '\''])).then(|| kept.into())
}

fn add_one(command: &str) -> Option<String> {
    Some(format!("{command} extra.txt"))
}

/// Changes a seeded sample of the whole commands that uv accepts. Returns how many of them uv then
/// refuses, and how many of those the check finds.
fn change_arguments(
    pages: &[Page],
    uv: &mut Command,
    change: Change,
) -> Result<(usize, usize), Box<dyn Error>> {
    let mut changed = Vec::new();
    for (path, text) in pages {
        for (line, written) in text.lines().enumerate() {
            let Some(command) = written.trim_start().strip_prefix("$ ") else { continue };
            let is_simple =
                command.starts_with("uv ") && !command.contains(['\\', '|', '&', '#', '>', '<']);
            if let Some(wrong) = change(command)
                && is_simple
                && uv.try_get_matches_from_mut(words(command)).is_ok()
                && uv.try_get_matches_from_mut(words(&wrong)).is_err()
            {
                changed.push((path, text, line, written.replace(command, &wrong)));
            }
        }
    }
    fastrand::Rng::with_seed(SEED).shuffle(&mut changed);
    changed.truncate(MISSPELLINGS / 2);
    let mut found = 0;
    for (path, text, line, wrong) in &changed {
        let mut lines: Vec<_> = text.lines().collect();
        lines[*line] = wrong;
        let report =
            skills_clap::check([&skill(&[(path.to_string(), lines.join("\n"))])?], uv.clone());
        if report.findings().iter().any(|finding| finding.line() == line + 1) {
            found += 1;
        } else {
            println!("missed {path}:{}: {wrong}", line + 1);
        }
    }
    Ok((changed.len(), found))
}

fn pages(dir: &Path) -> Result<Vec<Page>, Box<dyn Error>> {
    let mut pages = Vec::new();
    for entry in walkdir::WalkDir::new(dir).sort_by_file_name() {
        let path = entry?.into_path();
        if path.extension().is_some_and(|extension| extension == "md") {
            pages.push((path.strip_prefix(dir)?.display().to_string(), fs::read_to_string(&path)?));
        }
    }
    Ok(pages)
}

fn skill(pages: &[Page]) -> Result<Skill, Box<dyn Error>> {
    let empty = Skill::builder("uv", "The manual of uv.");
    let full = pages
        .iter()
        .fold(empty, |skill, (path, text)| skill.resource(path, text.clone().into_bytes()));
    Ok(full.build()?)
}

/// Commands are what follows `$ ` at the start of a line, or lies between two backticks.
fn sites(pages: &[Page], uv: &mut Command) -> Vec<Site> {
    let mut sites = Vec::new();
    for (page, (_, text)) in pages.iter().enumerate() {
        for (line, text) in text.lines().enumerate() {
            let candidates = text
                .trim_start()
                .strip_prefix("$ ")
                .into_iter()
                .chain(text.split('`').skip(1).step_by(2));
            for command in candidates.filter(|command| command.starts_with("uv ")) {
                if !is_refused(uv, command) {
                    let words = names(uv, command).into_iter();
                    sites.extend(words.map(|word| Site {
                        page,
                        line,
                        command: command.into(),
                        word,
                    }));
                }
            }
        }
    }
    sites
}

fn names(uv: &Command, command: &str) -> Vec<String> {
    let mut current = uv;
    let words = words(command).into_iter().skip(1).filter_map(|word| {
        if let Some(sub) = current.find_subcommand(&word) {
            current = sub;
            return Some(word);
        }
        (word.starts_with("--") && word.len() > 3).then(|| word.split('=').next().unwrap().into())
    });
    words.collect()
}

/// The words up to the first operator.
fn words(command: &str) -> Vec<String> {
    let words = shlex::split(command).unwrap_or_default().into_iter();
    words.take_while(|word| !["|", "&&", ">", "<<EOF"].contains(&word.as_str())).collect()
}

fn is_refused(uv: &mut Command, command: &str) -> bool {
    let kind = uv.try_get_matches_from_mut(words(command)).err().map(|error| error.kind());
    matches!(kind, Some(ErrorKind::UnknownArgument | ErrorKind::InvalidSubcommand))
}

/// Drops, doubles or replaces one letter.
fn misspell(word: &str, random: &mut fastrand::Rng) -> String {
    let mut typo = word.to_owned();
    let at = random.usize(word.len() - word.trim_start_matches('-').len()..word.len());
    let letter = typo.remove(at);
    match random.u8(..3) {
        0 => {}
        1 => typo.insert_str(at, &letter.to_string().repeat(2)),
        _ => typo.insert(at, if letter == 'q' { 'z' } else { 'q' }),
    }
    typo
}
