//! The paths in a skill, looked up exactly or nearly.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use skills_core::name::normalize;
use skills_core::path::{folders, resolve, split};
use skills_core::spec::SKILL_MD;
use skills_core::suggest::distance;

/// In a larger folder, some name is one edit from anything.
const MAX_SIBLINGS: usize = 100;
/// How many paths are looked through for one word.
const MAX_SEARCHED: usize = 1000;
/// Shorter names are one edit from other real words.
const MIN_TYPO_LENGTH: usize = 6;
/// Files that are run or read by their whole name. A module is imported without its extension.
const NEEDED_EXTENSIONS: [&str; 7] = [".py", ".sh", ".md", ".rb", ".pl", ".ps1", ".bash"];

/// The bundled file that a wrong path was meant to be.
#[derive(Clone, Debug)]
pub struct NearPath {
    /// What to write instead.
    pub path: String,
    /// Whether the two differ only in case, Unicode form or kind of slash.
    pub is_certain: bool,
}

/// The paths of the files in one skill.
pub struct PathIndex {
    /// Sorted.
    paths: Vec<String>,
    /// Each first letter and length that a name like a resource's can have.
    shapes: BTreeSet<(u8, usize)>,
    /// The folded form of each path with its index, sorted. Made on the first miss.
    folded: OnceCell<Vec<(String, usize)>>,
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
        path.is_empty()
            || self.paths.binary_search_by(|known| known.as_str().cmp(path)).is_ok()
            || self.under(&format!("{path}/")).next().is_some()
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
    pub fn near(&self, folder: &str, written: &str) -> Option<NearPath> {
        let slashed = written.replace('\\', "/");
        let path = resolve(folder, &slashed)?;
        let (found, is_certain) = match self.same_but_for_case(&path) {
            Some(found) => (found, true),
            None => (self.similar(&path)?, false),
        };
        let corrected = written_like(&slashed, found);
        let leads_there = resolve(folder, &corrected).as_deref() == Some(found);
        leads_there.then_some(NearPath { path: corrected, is_certain })
    }

    /// The one file that is `written`, a path under `references/` or `scripts/`, but for its folder.
    pub fn moved(&self, written: &str) -> Option<NearPath> {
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
        Some(NearPath { path: only.clone(), is_certain: false })
    }

    fn under<'a>(&'a self, prefix: &str) -> impl Iterator<Item = &'a String> {
        let first = self.paths.partition_point(|path| path.as_str() < prefix);
        self.paths[first..].iter().take_while(move |path| path.starts_with(prefix))
    }

    /// The file or folder that differs from `path` only in case or Unicode form.
    fn same_but_for_case(&self, path: &str) -> Option<&str> {
        let folded = fold(path);
        if let Some((next, file)) = self.first_folded_from(&folded)
            && next == folded
        {
            return Some(file);
        }
        // Only files are listed, so a folder is cut from the path of a file in it.
        let as_folder = format!("{folded}/");
        let (next, file) = self.first_folded_from(&as_folder)?;
        if !next.starts_with(&as_folder) {
            return None;
        }
        folders(file).nth(folded.matches('/').count())
    }

    /// The first folded path that does not sort before `key`, and that path as it really is.
    fn first_folded_from(&self, key: &str) -> Option<(&str, &str)> {
        let all = self.folded.get_or_init(|| {
            let mut all: Vec<_> = self.paths.iter().map(|path| fold(path)).zip(0..).collect();
            all.sort();
            all
        });
        let (folded, index) = all.get(all.partition_point(|(folded, _)| folded.as_str() < key))?;
        Some((folded, &self.paths[*index]))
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
