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
pub(crate) struct Near {
    /// What to write instead.
    pub path: String,
    /// Whether the two differ only in case, Unicode form or kind of slash.
    pub is_certain: bool,
}

pub(crate) struct Index {
    /// Sorted.
    paths: Vec<String>,
    /// Each first letter and length that a name like a resource's can have.
    shapes: BTreeSet<(u8, usize)>,
    /// The folded form of each path with its index, sorted. Made on the first miss.
    folded: OnceCell<Vec<(String, usize)>>,
}

impl Index {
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
            || self.has_folder(&format!("{path}/"))
    }

    /// Whether the skill has a file in `folder`, which ends in `/`.
    pub fn has_folder(&self, folder: &str) -> bool {
        self.under(folder).next().is_some()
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
            folded.sort();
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

fn initial(name: &str) -> u8 {
    name.bytes().next().unwrap_or_default().to_ascii_lowercase()
}

fn fold(path: &str) -> String {
    normalize(path).to_lowercase()
}
