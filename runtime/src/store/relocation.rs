//! Makes a skill's paths work where skills lie side by side, and nothing is above them.
//!
//! A path through a category becomes `../NAME`, and a shared file is carried along inside the skill.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use percent_encoding::percent_decode;
use skills_core::path::{self, FOLDER_VARIABLES};
use skills_core::spec::SKILL_MD;
use skills_write::WantedFiles;

use crate::skill::resource::as_text;
use crate::skill::{Resource, Skill};

/// The folder of a skill in which its shared files are carried.
const SHARED_DIR: &str = "_shared";

/// A file or a folder that will be somewhere else. Both paths are from the skill's folder.
struct Move<'a> {
    from: &'a str,
    to: String,
    /// The file, if it is a shared one.
    shared: Option<Resource<'a>>,
}

/// Corrects the Markdown in `files`, which are those of `skill`, and adds the shared files that it names.
pub(super) fn relocate<'a>(skill: &'a Skill, files: &mut WantedFiles<'a>) -> io::Result<()> {
    let moves = moves(skill, files);
    if moves.is_empty() {
        return Ok(());
    }
    // Each page, by where it was and where it will be.
    let own_pages = files.keys().filter(|path| path::is_markdown(path));
    let mut pages: Vec<_> = own_pages.map(|path| (path.clone(), path.clone())).collect();
    while let Some((was, page)) = pages.pop() {
        let decoded = (page == SKILL_MD).then(|| skill.text());
        let Some(text) = as_text(&files[&page].bytes).or(decoded) else { continue };
        let (corrected, used) = correct(text, &spellings(&moves, &was, &page, files));
        if let Some(file) = files.get_mut(&page).filter(|_| !used.is_empty()) {
            file.bytes = corrected.into_bytes().into();
        }
        for Move { from, to, shared } in used.into_iter().map(|index| &moves[index]) {
            if let Some(shared) = shared.filter(|_| !files.contains_key(to)) {
                files.insert(to.clone(), shared.to_file()?);
                pages.extend(path::is_markdown(to).then(|| ((*from).into(), to.clone())));
            }
        }
    }
    Ok(())
}

fn moves<'a>(skill: &'a Skill, files: &WantedFiles) -> Vec<Move<'a>> {
    let mut moves = Vec::new();
    for (via, name) in skill.links().filter(|(via, _)| !via.is_empty() && !via.ends_with("..")) {
        // A skill that was one file gets a folder.
        let to = if path::is_markdown(via) {
            format!("../{name}/{SKILL_MD}")
        } else {
            format!("../{name}")
        };
        if via != to {
            moves.push(Move { from: via, to, shared: None });
        }
    }
    for shared in skill.shared() {
        let mut to = format!("{SHARED_DIR}/{}", shared.path().trim_start_matches("../"));
        while files.contains_key(&to) || moves.iter().any(|other| other.to == to) {
            to.insert(0, '_');
        }
        moves.push(Move { from: shared.path(), to, shared: Some(shared) });
    }
    moves
}

/// One way that a page may write a path which has moved.
struct Spelling {
    old: String,
    new: String,
    /// Whether it starts at the skill's folder, and not at that of the page.
    is_from_top: bool,
    /// The index of its move.
    index: usize,
}

/// The spellings of `moves` in the page that `was` at one path, and `is` at another.
fn spellings(moves: &[Move], was: &str, is: &str, files: &WantedFiles) -> Vec<Spelling> {
    let between =
        |page: &str, target: &str| path::between(Path::new(path::split(page).0), Path::new(target));
    let mut all = Vec::new();
    for (index, Move { from, to, .. }) in moves.iter().enumerate() {
        // From higher up, the way down has folders whose names are not known.
        if path::climbs(was) <= path::climbs(from) {
            all.push(Spelling {
                old: between(was, from),
                new: between(is, to),
                is_from_top: false,
                index,
            });
        }
    }
    for (index, Move { from, to, .. }) in
        moves.iter().enumerate().filter(|_| path::climbs(was) == 0)
    {
        // From the page's own folder, the same words may name a file of the skill.
        if !files.contains_key(&path::normalize(path::split(was).0, from)) {
            all.push(Spelling { old: (*from).into(), new: to.clone(), is_from_top: true, index });
        }
    }
    all
}

/// `text` with each of `spellings` replaced, and the indexes of the moves that it has.
fn correct(text: &str, spellings: &[Spelling]) -> (String, BTreeSet<usize>) {
    let (mut out, mut used, mut copied) = (String::new(), BTreeSet::new(), 0);
    for (start, _) in text.char_indices() {
        let before = text[..start].strip_suffix("./").unwrap_or(&text[..start]);
        let is_rooted =
            before.ends_with('/') && FOLDER_VARIABLES.iter().any(|own| before.ends_with(own));
        if start < copied || (before.ends_with(is_path_character) && !is_rooted) {
            continue;
        }
        let mut possible = spellings.iter().filter(|spelling| spelling.is_from_top || !is_rooted);
        let Some((spelling, length)) =
            possible.find_map(|own| Some((own, length_of(&own.old, &text[start..])?)))
        else {
            continue;
        };
        let is_escaped = length > spelling.old.len();
        out.push_str(&text[copied..start]);
        out.push_str(&if is_escaped {
            path::encode(&spelling.new).into()
        } else {
            Cow::from(&spelling.new)
        });
        used.insert(spelling.index);
        copied = start + length;
    }
    (out + &text[copied..], used)
}

/// How many bytes at the start of `text` spell `path`, as it is or with a link's escapes.
fn length_of(path: &str, text: &str) -> Option<usize> {
    let mut rest = text.as_bytes();
    for byte in path.bytes() {
        let is_escaped = || rest.get(..3).is_some_and(|escape| percent_decode(escape).eq([byte]));
        rest = if rest.first() == Some(&byte) {
            &rest[1..]
        } else if is_escaped() {
            &rest[3..]
        } else {
            return None;
        };
        while byte == b'/' && rest.starts_with(b"./") {
            rest = &rest[2..];
        }
    }
    let after = text.get(text.len() - rest.len()..)?;
    // A full stop may follow, but no more of a name.
    let is_whole =
        after.starts_with('/') || !after.trim_start_matches('.').starts_with(is_path_character);
    is_whole.then_some(text.len() - rest.len())
}

fn is_path_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | '.' | '/')
}
