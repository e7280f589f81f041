//! A skill's files as they are written to disk, and the paths in them that installing must correct.

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

use percent_encoding::percent_decode;
use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_write::{WantedFile, WantedFiles};

use crate::skill::resource::as_text;
use crate::skill::{Resource, Skill};

/// The folder of a skill in which its shared files are carried.
const SHARED_DIR: &str = "_shared";

/// Every file in the folder of `skill`, its `SKILL.md` included.
pub fn own_files(skill: &Skill) -> io::Result<WantedFiles<'_>> {
    with_skill_md(skill, skill.resources())
}

/// The files of `skill` that a model may see.
pub(crate) fn served_files(skill: &Skill) -> io::Result<WantedFiles<'_>> {
    with_skill_md(skill, skill.served_resources())
}

fn with_skill_md<'a>(
    skill: &'a Skill,
    resources: impl Iterator<Item = Resource<'a>>,
) -> io::Result<WantedFiles<'a>> {
    let mut files = WantedFiles::from([(SKILL_MD.into(), WantedFile::plain(skill.skill_md()))]);
    for resource in resources {
        if !path::is_writable(resource.path()) {
            let message = format!("{:?} is no path on this system", resource.path());
            return Err(io::Error::new(io::ErrorKind::InvalidInput, message));
        }
        files.insert(resource.path().into(), resource.to_file()?);
    }
    Ok(files)
}

/// A file or a folder that will be somewhere else. Both paths are from the skill's folder.
struct Move<'a> {
    from: &'a str,
    to: String,
    /// The file, if it is a shared one.
    shared: Option<Resource<'a>>,
}

/// A Markdown file whose paths are to be corrected. Both paths are from the skill's folder, and
/// they differ only for a shared file.
struct Page {
    old_path: String,
    new_path: String,
}

/// The files of `skill` as they are installed or packed, where skills lie side by side and nothing
/// is above them. In its Markdown, a path through a category such as `../../web/css` becomes
/// `../css`, and a shared file that it names is carried along in `_shared`.
pub fn portable_files(skill: &Skill) -> io::Result<WantedFiles<'_>> {
    let mut files = served_files(skill)?;
    let moves = moves(skill, &files);
    if moves.is_empty() {
        return Ok(files);
    }
    let mut pending = Vec::new();
    for path in files.keys().filter(|path| path::is_markdown(path)) {
        pending.push(Page { old_path: path.clone(), new_path: path.clone() });
    }
    while let Some(page) = pending.pop() {
        for index in correct_page(skill, &page, &moves, &mut files) {
            let Move { from, to, shared } = &moves[index];
            let Some(shared) = shared else { continue };
            if files.contains_key(to) {
                continue;
            }
            files.insert(to.clone(), shared.to_file()?);
            if path::is_markdown(to) {
                pending.push(Page { old_path: (*from).into(), new_path: to.clone() });
            }
        }
    }
    Ok(files)
}

/// Corrects `page` in `files`, and returns the indexes of the `moves` that it names.
fn correct_page(
    skill: &Skill,
    page: &Page,
    moves: &[Move],
    files: &mut WantedFiles,
) -> BTreeSet<usize> {
    let text = match as_text(&files[&page.new_path].bytes) {
        Some(text) => text,
        // A `SKILL.md` may be in UTF-16.
        None if page.new_path == SKILL_MD => skill.text(),
        None => return BTreeSet::new(),
    };
    let (corrected, named_moves) = correct(text, &spellings(moves, page, files));
    if !named_moves.is_empty()
        && let Some(file) = files.get_mut(&page.new_path)
    {
        file.bytes = corrected.into_bytes().into();
    }
    named_moves
}

fn moves<'a>(skill: &'a Skill, files: &WantedFiles) -> Vec<Move<'a>> {
    let mut moves = Vec::new();
    for link in skill.links() {
        if link.path.is_empty() || link.path.ends_with("..") {
            continue;
        }
        // A skill that was one file gets a folder.
        let to = if path::is_markdown(link.path) {
            format!("../{}/{SKILL_MD}", link.skill)
        } else {
            format!("../{}", link.skill)
        };
        if link.path != to {
            moves.push(Move { from: link.path, to, shared: None });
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
    starts_at_skill: bool,
    move_index: usize,
}

/// The spellings that `moves` may have in `page`. Those that start at the page's folder come first.
fn spellings(moves: &[Move], page: &Page, files: &WantedFiles) -> Vec<Spelling> {
    let (old_folder, _) = path::split(&page.old_path);
    let (new_folder, _) = path::split(&page.new_path);
    let page_height = path::climbs(&page.old_path);
    let mut spellings = Vec::new();

    // As a link has them: in `references/a.md`, the shared `../style.md` is `../../style.md`.
    for (move_index, Move { from, to, .. }) in moves.iter().enumerate() {
        // The shared page `../../a.md` would reach `../b.md` through a folder whose name is not known.
        if page_height > path::climbs(from) {
            continue;
        }
        let old = path::between(Path::new(old_folder), Path::new(from));
        let new = path::between(Path::new(new_folder), Path::new(to));
        spellings.push(Spelling { old, new, starts_at_skill: false, move_index });
    }

    // As a command has them: `../style.md`, on whichever page of the skill it stands.
    let is_in_skill = page_height == 0;
    for (move_index, Move { from, to, .. }) in moves.iter().enumerate() {
        // In `references/a.md`, the same words may name the skill's own `style.md`.
        if is_in_skill && !files.contains_key(&path::normalize(old_folder, from)) {
            let old = (*from).to_owned();
            spellings.push(Spelling { old, new: to.clone(), starts_at_skill: true, move_index });
        }
    }
    spellings
}

/// `text` with each of `spellings` replaced, and the indexes of the moves that it names.
fn correct(text: &str, spellings: &[Spelling]) -> (String, BTreeSet<usize>) {
    let mut out = String::new();
    let mut named_moves = BTreeSet::new();
    let mut copied = 0;
    for (start, _) in text.char_indices() {
        if start < copied {
            continue;
        }
        let Some((spelling, length)) = spelling_at(text, start, spellings) else { continue };
        out.push_str(&text[copied..start]);
        let written = &text[start..start + length];
        let is_escaped = written.contains('%') && written != spelling.old;
        if is_escaped {
            out.push_str(&path::encode(&spelling.new));
        } else {
            out.push_str(&spelling.new);
        }
        named_moves.insert(spelling.move_index);
        copied = start + length;
    }
    (out + &text[copied..], named_moves)
}

/// The first of `spellings` that a path at `start` in `text` begins with, and its length there.
fn spelling_at<'s>(
    text: &str,
    start: usize,
    spellings: &'s [Spelling],
) -> Option<(&'s Spelling, usize)> {
    let (before, rest) = text.split_at(start);
    let follows_folder_variable = !path::variable_before(before)?.is_empty();
    for spelling in spellings {
        if follows_folder_variable && !spelling.starts_at_skill {
            continue;
        }
        if let Some(length) = length_of(&spelling.old, rest) {
            return Some((spelling, length));
        }
    }
    None
}

/// How many bytes at the start of `text` spell `path`, as it is or with a link's escapes.
fn length_of(path: &str, text: &str) -> Option<usize> {
    let mut rest = text.as_bytes();
    for byte in path.bytes() {
        rest = strip_byte(rest, byte)?;
        while byte == b'/' && rest.starts_with(b"./") {
            rest = &rest[2..];
        }
    }
    let length = text.len() - rest.len();
    let after = text.get(length..)?;
    // A full stop may follow, but no more of a name.
    let is_whole =
        after.starts_with('/') || !after.trim_start_matches('.').starts_with(path::continues_path);
    is_whole.then_some(length)
}

/// The rest of `text`, if it starts with `byte` or with its escape, such as `%20`.
fn strip_byte(text: &[u8], byte: u8) -> Option<&[u8]> {
    if let Some(rest) = text.strip_prefix(&[byte]) {
        return Some(rest);
    }
    let (escape, rest) = text.split_at_checked(3)?;
    percent_decode(escape).eq([byte]).then_some(rest)
}
