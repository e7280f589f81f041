//! What a written path names among the files of its own skill, exactly or nearly.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use percent_encoding::percent_decode_str;
use skills_core::name::normalize;
use skills_core::path::{self, encode, folders, resolve, split, split_variable};
use skills_core::spec::SKILL_MD;
use skills_core::suggest::distance;

const SAMPLE_FOLDERS: [&str; 5] = ["assets", "templates", "template", "examples", "example"];

/// What a link names, as far as its own skill shows.
#[derive(Debug)]
pub enum LinkTarget {
    /// A file or a folder of the skill.
    Bundled,
    /// No file at all: a web page, an anchor or a placeholder.
    Unrelated,
    /// Nothing, but nearly this file of the skill.
    Mistyped(Correction),
    /// Nothing in the skill. It may be in another.
    Elsewhere,
}

impl LinkTarget {
    /// The target of a link to `written` from a file in `folder`.
    pub fn of(written: &str, folder: &str, index: &PathIndex) -> Self {
        if written.is_empty() || written.starts_with(['/', '~']) {
            return Self::Unrelated;
        }
        let path = decode(written);
        let with_variable = split_variable(&path);
        let is_bundled = index.finds(folder, &path)
            || with_variable.is_some_and(|(_, rest)| index.finds("", rest));
        if is_bundled {
            return Self::Bundled;
        }
        if has_scheme(written) {
            return Self::Unrelated;
        }

        if let Some((variable, rest)) = with_variable {
            return match index.near("", rest) {
                Some(near) => Self::mistyped(variable, near),
                None if is_placeholder(rest) => Self::Unrelated,
                None => Self::Elsewhere,
            };
        }
        match index.near(folder, &path).or_else(|| index.near("", &path)) {
            Some(near) => Self::mistyped("", near),
            None if is_placeholder(&path) || is_web_page(&path, index) => Self::Unrelated,
            None => Self::Elsewhere,
        }
    }

    /// A link that should be to `near`, after `variable`.
    fn mistyped(variable: &str, near: Correction) -> Self {
        Self::Mistyped(Correction { path: format!("{variable}{}", encode(&near.path)), ..near })
    }
}

/// Whether the Markdown `text`, in `folder`, may have a link that is neither to the web nor plainly
/// to a bundled file. It is far quicker than parsing, and errs only towards `true`.
pub(crate) fn may_have_loose_link(text: &str, folder: &str, index: &PathIndex) -> bool {
    text.match_indices(']').any(|(at, _)| {
        let after = &text[at + 1..];
        let is_link =
            after.starts_with('(') || (after.starts_with(':') && may_define_link(&text[..at]));
        if !is_link {
            return false;
        }
        let destination = after[1..].trim_start_matches([' ', '\t', '\n']);
        if ["https://", "http://", "#"].iter().any(|start| destination.starts_with(start)) {
            return false;
        }
        let is_plain = |c| matches!(c, 'a'..='z' | 'A'..='Z' | '0'..='9' | '_' | '-' | '.' | '/');
        let rest = destination.trim_start_matches(is_plain);
        let path = &destination[..destination.len() - rest.len()];
        let is_whole = rest.starts_with([')', '#', ' ', '\n']);
        !is_whole || !index.finds(folder, path)
    })
}

/// Whether the `]:` after `before` may be that of `[label]: path`, and not of `def f() -> list[int]:`.
fn may_define_link(before: &str) -> bool {
    let before_label = before.trim_end_matches(|c| !matches!(c, '[' | ']' | '\n'));
    match before_label.strip_suffix('[') {
        Some(before_bracket) => !before_bracket.ends_with(|c: char| c.is_ascii_alphanumeric()),
        // The label may have a line break or a `\]` in it.
        None => true,
    }
}

/// Whether the files in `folder` are samples of output, whose links belong to the user's project.
pub fn has_samples(folder: &str) -> bool {
    folder.split('/').any(|part| SAMPLE_FOLDERS.contains(&part))
}

/// The path that a link's destination stands for.
pub fn decode(written: &str) -> Cow<'_, str> {
    percent_decode_str(written).decode_utf8().unwrap_or(written.into())
}

/// Whether `path` reads as a page of some site, such as `wiki/runbook`: it has no extension, and
/// starts in no folder that a skill has or usually has.
fn is_web_page(path: &str, index: &PathIndex) -> bool {
    let Some((top, rest)) = path.split_once('/') else { return false };
    !path.contains('.') && !rest.is_empty() && !is_usual_folder(top) && !index.has(top)
}

/// Whether the specification suggests a folder of this name for a skill's files.
pub fn is_usual_folder(name: &str) -> bool {
    matches!(name, "references" | "scripts" | "assets")
}

fn has_scheme(path: &str) -> bool {
    let first = path.split('/').next().unwrap_or_default();
    let is_host = first.starts_with("www.")
        || [".com", ".org", ".net", ".edu", ".gov", ".io", ".dev", ".ai", ".app", ".co", ".cn"]
            .iter()
            .any(|end| first.ends_with(end));
    first.contains([':', '@']) || is_host
}

/// Whether `path` is written as a pattern, or as a gap to fill.
pub fn is_placeholder(path: &str) -> bool {
    // As in `[title](url)`.
    let is_bare_word = !path.contains(['.', '/']) && !matches!(path, "LICENSE" | "LICENCE");
    is_bare_word
        || path.contains(['{', '}', '<', '>', '$', '*', '[', '|', '…', ',', '='])
        || path.contains("...")
        || path.contains("path/to/")
        || path.split(['/', '.', '-', '_']).any(is_filler)
}

/// As in `xxx.md` and `YYYY-MM-DD.md`.
fn is_filler(word: &str) -> bool {
    let repeats = |letter: u8| word.bytes().all(|byte| byte.to_ascii_lowercase() == letter);
    word.len() > 2 && (repeats(b'x') || repeats(b'y') || repeats(b'n'))
}

/// What follows `skills/…/NAME/` in a path to an installed skill or into its repository, if `NAME`
/// is one of `names`.
pub fn installed_path<'a>(written: &'a str, names: &[&str]) -> Option<&'a str> {
    if written.starts_with("../") || has_scheme(written) {
        return None;
    }
    let skills = path::folders(written).find(|folder| path::split(folder).1 == "skills")?;
    let own = path::folders(written)
        .find(|folder| folder.len() > skills.len() && names.contains(&path::split(folder).1))?;
    path::inside(own, written)
}

/// In a larger folder, some name is one edit from anything.
const MAX_SIBLINGS: usize = 100;
/// How many paths are looked through for one word.
const MAX_SEARCHED: usize = 1000;
/// Shorter names are one edit from other real words.
const MIN_TYPO_LENGTH: usize = 6;
/// Files that are run or read by their whole name. A module is imported without its extension.
const NEEDED_EXTENSIONS: [&str; 7] = [".py", ".sh", ".md", ".rb", ".pl", ".ps1", ".bash"];

/// What a wrong path was meant to be.
#[derive(Clone, Debug)]
pub struct Correction {
    /// What to write instead.
    pub path: String,
    /// Whether nothing else can have been meant, as with `Guide.md` for `guide.md`.
    pub is_certain: bool,
}

/// The paths of the files in one skill.
pub struct PathIndex {
    /// Sorted.
    paths: Vec<String>,
    /// Each first letter and length that a name like a resource's can have.
    shapes: BTreeSet<(u8, usize)>,
    /// Each file and folder, by its folded form. Made on the first miss.
    folded: OnceCell<HashMap<String, String>>,
}

impl PathIndex {
    /// Indexes a `SKILL.md` with the resources at `paths`, which are sorted.
    pub fn new(mut paths: Vec<String>) -> Self {
        let mut shapes = BTreeSet::new();
        for path in &paths {
            let name = split(path).1;
            let stem = name.rfind('.').unwrap_or(name.len());
            let lengths = [name.len() - 1, name.len(), name.len() + 1, stem];
            shapes.extend(lengths.map(|length| (initial(name), length)));
        }
        paths.insert(paths.partition_point(|path| path.as_str() < SKILL_MD), SKILL_MD.into());
        Self { paths, shapes, folded: OnceCell::new() }
    }

    /// Whether `name` could be near a resource's. It rules out most words before the real search.
    pub fn may_resemble(&self, name: &str) -> bool {
        self.shapes.contains(&(initial(name), name.len()))
    }

    /// Whether `written` names a file or a folder of the skill when it is read from `folder`.
    /// Agents also resolve a path from the folder of a `SKILL.md` above, wherever it is written.
    pub fn finds(&self, folder: &str, written: &str) -> bool {
        let finds_from = |folder| resolve(folder, written).is_some_and(|path| self.has(&path));
        let is_inner_skill = |above: &&str| self.has(&format!("{above}/{SKILL_MD}"));
        finds_from(folder)
            || (!folder.is_empty() && finds_from(""))
            || folders(folder).filter(is_inner_skill).any(finds_from)
    }

    /// Whether `path` is a file or a folder of the skill.
    pub fn has(&self, path: &str) -> bool {
        has_path(&self.paths, path)
    }

    /// Whether the skill has a file in `folder` whose name ends in `.extension`.
    pub fn has_kind(&self, folder: &str, extension: &str) -> bool {
        let mut inside = self.under(folder).take(MAX_SEARCHED);
        inside.any(|path| path.rsplit_once('.').is_some_and(|(_, own)| own == extension))
    }

    /// Whether some file is called `name`, in whatever folder.
    pub fn has_name(&self, name: &str) -> bool {
        self.paths.iter().any(|path| split(path).1 == name)
    }

    /// What `written`, which names nothing when read from `folder`, was meant to be.
    pub fn near(&self, folder: &str, written: &str) -> Option<Correction> {
        let slashed = written.replace('\\', "/");
        let path = resolve(folder, &slashed)?;
        let (found, is_certain) = match self.same_but_for_case(&path) {
            Some(found) => (found, true),
            None => (self.similar(&path)?, false),
        };
        let corrected = written_like(&slashed, found);
        let leads_there = resolve(folder, &corrected).as_deref() == Some(found);
        leads_there.then_some(Correction { path: corrected, is_certain })
    }

    /// The one file that is `written`, a path under `references/` or `scripts/`, but for its folder.
    pub fn moved(&self, written: &str) -> Option<Correction> {
        let top = ["references/", "scripts/"].into_iter().find(|top| written.starts_with(top))?;
        let (_, name) = split(written);
        // A file of that name among the templates is meant to be copied to the user's `scripts/`.
        let fits = |path: &&String| {
            split(path).1 == name && (path.starts_with(top) || !path.contains('/'))
        };
        let mut fitting = self.paths.iter().take(MAX_SEARCHED).filter(fits);
        let only = fitting.next()?;
        if only == SKILL_MD || fitting.next().is_some() {
            return None;
        }
        Some(Correction { path: only.clone(), is_certain: false })
    }

    fn under<'a>(&'a self, prefix: &str) -> impl Iterator<Item = &'a String> {
        let first = self.paths.partition_point(|path| path.as_str() < prefix);
        self.paths[first..].iter().take_while(move |path| path.starts_with(prefix))
    }

    /// The file or folder that differs from `path` only in case or Unicode form.
    fn same_but_for_case(&self, path: &str) -> Option<&str> {
        let by_folded = self.folded.get_or_init(|| {
            let mut by_folded = HashMap::new();
            let mut seen = HashSet::new();
            for file in &self.paths {
                // A folder that was seen came with all those above it.
                let new_folders = folders(file).rev().take_while(|folder| seen.insert(*folder));
                for path in [file.as_str()].into_iter().chain(new_folders) {
                    by_folded.entry(fold(path)).or_insert_with(|| path.to_owned());
                }
            }
            by_folded
        });
        by_folded.get(&fold(path)).map(String::as_str)
    }

    fn similar(&self, path: &str) -> Option<&str> {
        let mut guesses = other_spellings(path).into_iter().filter(|guess| guess != path);
        guesses.find_map(|guess| self.same_but_for_case(&guess)).or_else(|| self.mistyped(path))
    }

    /// The file beside `path` whose name is one edit from its name.
    fn mistyped(&self, path: &str) -> Option<&str> {
        let (folder, name) = split(path);
        let (stem, extension) = name.rsplit_once('.')?;
        if folder.is_empty()
            || stem.len() < MIN_TYPO_LENGTH
            || self.under(folder).nth(MAX_SIBLINGS).is_some()
        {
            return None;
        }
        for sibling in self.under(folder) {
            if let Some((sibling_stem, sibling_extension)) =
                sibling[folder.len()..].rsplit_once('.')
                && sibling_extension == extension
                && is_typo_of(stem, sibling_stem)
            {
                return Some(sibling);
            }
        }
        None
    }
}

/// Whether `path` is one of the `sorted` files, or a folder that has one. The empty path is the top.
pub(super) fn has_path(sorted: &[String], path: &str) -> bool {
    let first_from = |key: &str| sorted.get(sorted.partition_point(|own| own.as_str() < key));
    let folder = format!("{path}/");
    path.is_empty()
        || first_from(path).is_some_and(|own| own == path)
        || first_from(&folder).is_some_and(|own| own.starts_with(&folder))
}

/// `written`, with each of its names taken from the end of `found`. Its `./`, `../` and last `/` stay.
/// So `./Guide.md` and `references/guide.md` give `./guide.md`.
fn written_like(written: &str, found: &str) -> String {
    let names = written.trim_start_matches("./").trim_start_matches("../");
    let lead = &written[..written.len() - names.len()];
    let end = if names.ends_with('/') { "/" } else { "" };

    let count = names.trim_end_matches('/').split('/').count();
    let found_names: Vec<_> = found.split('/').collect();
    let last_names = &found_names[found_names.len().saturating_sub(count)..];
    format!("{lead}{}{end}", last_names.join("/"))
}

/// The paths that people most often mean when they write `path`, the likeliest first.
fn other_spellings(path: &str) -> Vec<String> {
    let (folder, name) = split(path);
    let mut spellings = vec![path.replace('_', "-"), format!("{folder}{}", name.replace('-', "_"))];
    if !name.contains('.') {
        spellings.extend(NEEDED_EXTENSIONS.map(|extension| format!("{path}{extension}")));
    }
    spellings.push(path.replace(".yml", ".yaml"));
    spellings.push(path.replace(".yaml", ".yml"));
    // `reference/` for `references/`, and the reverse.
    if let Some((top, rest)) = path.split_once('/') {
        spellings.push(match top.strip_suffix('s') {
            Some(singular) => format!("{singular}/{rest}"),
            None => format!("{top}s/{rest}"),
        });
    }
    spellings
}

fn is_typo_of(written: &str, known: &str) -> bool {
    known.len().abs_diff(written.len()) < 2
        && labels(known) == labels(written)
        && distance(known, written) == 1
}

/// The short words and digits of a name. `step-1` is no typo of `step-2`, nor `option-a` of `option-b`.
fn labels(stem: &str) -> String {
    let short_words = stem.split(['-', '_', '.']).filter(|word| word.len() < 4);
    short_words.chain(stem.matches(char::is_numeric)).collect()
}

fn initial(name: &str) -> u8 {
    name.bytes().next().unwrap_or_default().to_ascii_lowercase()
}

fn fold(path: &str) -> String {
    normalize(path).to_lowercase()
}
