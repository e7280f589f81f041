//! The paths in a skill, looked up exactly or nearly.

use std::cell::OnceCell;

use crate::name::normalize;
use crate::skill::File;
use crate::spec::SKILL_MD;
use crate::suggest::distance;

/// In a larger folder, some name is one edit from anything.
const MAX_SIBLINGS: usize = 100;
/// How many paths are looked through for one word.
const MAX_SEARCHED: usize = 1000;
/// Shorter names are one edit from other real words.
const MIN_TYPO_LENGTH: usize = 6;
/// Files that are run or read by their whole name. A module is imported without its extension.
const NEEDED_EXTENSIONS: [&str; 7] = [".py", ".sh", ".md", ".rb", ".pl", ".ps1", ".bash"];

/// The bundled file that a wrong path was meant to be.
#[derive(Debug)]
pub(crate) struct Near {
    /// What to write instead.
    pub path: String,
    /// Whether the two differ only in case, Unicode form or kind of slash.
    pub is_certain: bool,
}

pub(crate) struct Index {
    /// Sorted.
    paths: Vec<String>,
    /// For each first letter, a bit for each length that a name like a bundled file's can have.
    shapes: [u64; 32],
    /// The folded form of each path with its index, sorted. Made on the first miss.
    folded: OnceCell<Vec<(String, usize)>>,
}

impl Index {
    pub fn new(files: &[File]) -> Self {
        let mut paths: Vec<_> = files.iter().map(|file| file.path.clone()).collect();
        let mut shapes = [0; 32];
        for path in &paths {
            let name = split(path).1.as_bytes();
            let stem = name.iter().rposition(|&byte| byte == b'.').unwrap_or(name.len());
            for length in [name.len() - 1, name.len(), name.len() + 1, stem] {
                shapes[usize::from(name[0] & 31)] |= 1 << (length & 63);
            }
        }
        paths.insert(paths.partition_point(|path| path.as_str() < SKILL_MD), SKILL_MD.into());
        Self { paths, shapes, folded: OnceCell::new() }
    }

    /// A quick test that rules out most words: could a name that starts so be near a resource's?
    pub fn may_resemble(&self, first: u8, length: usize) -> bool {
        self.shapes[(first & 31) as usize] & (1 << (length & 63)) != 0
    }

    /// Whether `path` is a file or a folder of the skill.
    pub fn has(&self, path: &str) -> bool {
        path.is_empty()
            || self.paths.binary_search_by(|known| known.as_str().cmp(path)).is_ok()
            || self.under(&format!("{path}/")).next().is_some()
    }

    /// Whether some file is called `name`, in whatever folder.
    pub fn has_name(&self, name: &str) -> bool {
        self.paths.iter().any(|path| split(path).1 == name)
    }

    /// What `written`, which names nothing when read from `folder`, was meant to be.
    pub fn near(&self, folder: &str, written: &str) -> Option<Near> {
        let slashed = written.replace('\\', "/");
        let path = resolve(folder, &slashed)?;
        let (found, is_certain) = match self.same_but_for_case(&path) {
            Some(found) => (found, true),
            None => (self.similar(&path)?, false),
        };
        // Only the parts that were written are replaced, so that `./` and `../` stay.
        let tail = slashed.trim_start_matches("./").trim_start_matches("../");
        let parts = tail.trim_end_matches('/').split('/').count();
        let kept = found.rmatch_indices('/').nth(parts - 1).map_or(0, |(slash, _)| slash + 1);
        let lead = &slashed[..slashed.len() - tail.len()];
        let path =
            format!("{lead}{}{}", &found[kept..], if tail.ends_with('/') { "/" } else { "" });
        (resolve(folder, &path).as_deref() == Some(found)).then_some(Near { path, is_certain })
    }

    /// The one file that is `written`, a path under `references/` or `scripts/`, but for its folder.
    pub fn moved(&self, written: &str) -> Option<Near> {
        let own = ["references/", "scripts/"].into_iter().find(|own| written.starts_with(own))?;
        // A file of that name among the templates is meant to be copied to the user's `scripts/`.
        let is_candidate = |path: &&String| {
            split(path).1 == split(written).1 && (path.starts_with(own) || !path.contains('/'))
        };
        let mut candidates = self.paths.iter().take(MAX_SEARCHED).filter(is_candidate);
        let first = candidates.next().filter(|path| *path != SKILL_MD)?;
        candidates.next().is_none().then(|| Near { path: first.clone(), is_certain: false })
    }

    fn under<'a>(&'a self, prefix: &str) -> impl Iterator<Item = &'a String> {
        let first = self.paths.partition_point(|path| path.as_str() < prefix);
        self.paths[first..].iter().take_while(move |path| path.starts_with(prefix))
    }

    fn same_but_for_case(&self, path: &str) -> Option<&str> {
        let folded = self.folded.get_or_init(|| {
            let mut folded: Vec<_> = self.paths.iter().map(|path| fold(path)).zip(0..).collect();
            crate::sort::by(&mut folded, Ord::cmp);
            folded
        });
        let first_from =
            |key: &str| folded.get(folded.partition_point(|(path, _)| path.as_str() < key));
        let key = fold(path);
        if let Some(&(_, index)) = first_from(&key).filter(|(path, _)| *path == key) {
            return Some(&self.paths[index]);
        }
        let prefix = format!("{key}/");
        let &(_, inside) = first_from(&prefix).filter(|(path, _)| path.starts_with(&prefix))?;
        let (end, _) = self.paths[inside].match_indices('/').nth(key.matches('/').count())?;
        Some(&self.paths[inside][..end])
    }

    fn similar(&self, path: &str) -> Option<&str> {
        let (folder, name) = split(path);
        let respelled = [path.replace('_', "-"), format!("{folder}{}", name.replace('-', "_"))];
        let lacking = NEEDED_EXTENSIONS.iter().filter(|_| !name.contains('.'));
        let extended = lacking.map(|extension| format!("{path}{extension}"));
        let yaml = [path.replace(".yml", ".yaml"), path.replace(".yaml", ".yml")];
        // `reference/` for `references/`, and the reverse.
        let renumbered = path.split_once('/').map(|(top, rest)| match top.strip_suffix('s') {
            Some(singular) => format!("{singular}/{rest}"),
            None => format!("{top}s/{rest}"),
        });
        let guesses = respelled.into_iter().chain(extended).chain(yaml).chain(renumbered);
        guesses
            .filter(|guess| guess != path)
            .find_map(|guess| self.same_but_for_case(&guess))
            .or_else(|| self.mistyped(folder, name))
    }

    fn mistyped(&self, folder: &str, name: &str) -> Option<&str> {
        let (stem, extension) = name.rsplit_once('.')?;
        if folder.is_empty()
            || stem.len() < MIN_TYPO_LENGTH
            || self.under(folder).nth(MAX_SIBLINGS).is_some()
        {
            return None;
        }
        // `step-1` is no typo of `step-2`, nor `option-a` of `option-b`.
        let labels = |stem: &str| {
            let words = stem.split(['-', '_', '.']).filter(|word| word.len() < 4);
            words.chain(stem.matches(char::is_numeric)).collect::<String>()
        };
        let is_typo = |known: &str| {
            known.len().abs_diff(stem.len()) < 2
                && labels(known) == labels(stem)
                && distance(known, stem) == 1
        };
        let mut siblings = self.under(folder).map(String::as_str);
        siblings.find(|path| {
            path[folder.len()..]
                .rsplit_once('.')
                .is_some_and(|(known, same)| same == extension && is_typo(known))
        })
    }
}

/// The path inside the skill that `written` names from `folder`, or `None` if it leaves the skill.
pub(super) fn resolve(folder: &str, written: &str) -> Option<String> {
    let mut path = folder.to_owned();
    for part in written.split('/') {
        match part {
            "" | "." => {}
            ".." => path.truncate(split(path.strip_suffix('/')?).0.len()),
            _ => {
                path.push_str(part);
                path.push('/');
            }
        }
    }
    path.pop();
    Some(path)
}

/// A path's folder, with its slash, and its name.
fn split(path: &str) -> (&str, &str) {
    path.split_at(path.rfind('/').map_or(0, |slash| slash + 1))
}

fn fold(path: &str) -> String {
    normalize(path).to_lowercase()
}
