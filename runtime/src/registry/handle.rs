//! The handle through which a program reads and changes its skills, and which source wins a name.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::fmt;
use std::sync::{Arc, Mutex, PoisonError, RwLock, RwLockReadGuard};

use skills_core::catalog::Format;
use skills_core::tokens;

#[cfg(feature = "fs")]
use super::on_disk::LoadedSource;
use super::snapshot::{SearchHit, Shadowed, Snapshot};
use crate::skill::{Skill, Skills, TokenEstimate};

/// The skills that an agent can use: embedded, made in code, and loaded from disk.
///
/// A clone is another handle to the same registry. It can be changed from any thread, and open
/// conversations see the change on their next call.
///
/// Of two skills with one name, the later in this list wins, and [`shadowed`](Self::shadowed) says
/// so: embedded, [added](Self::add), from a named directory, the user's, the project's,
/// [replaced](Self::replace). Among equals, the one added last wins. A skill that this program
/// installed is passed over, unless that copy was edited or is from a newer version.
///
/// ```
/// use skills_runtime::{Registry, Skill, Skills, include_skills};
///
/// static SKILLS: Skills = include_skills!("skills");
///
/// let registry = Registry::from(&SKILLS);
/// registry.add(Skill::builder("haiku", "Writes haiku. Use when asked for a short poem.").build()?);
/// registry.disable("code-review");
///
/// assert!(registry.get("code-review").is_none());
/// assert_eq!(registry.search("a poem, please", 5)[0].skill().name(), "haiku");
/// # Ok::<(), skills_runtime::InvalidSkill>(())
/// ```
#[derive(Clone, Default)]
pub struct Registry {
    shared: Arc<Shared>,
}

#[derive(Default)]
struct Shared {
    parent: Option<Registry>,
    layers: RwLock<Layers>,
    /// Held while the disk is read, so that an older result cannot overwrite a newer one.
    #[cfg(feature = "fs")]
    loading: std::sync::Mutex<()>,
    #[cfg(feature = "fs")]
    follower: Option<std::sync::Mutex<Box<dyn Follower>>>,
}

impl Registry {
    /// An empty registry.
    #[must_use]
    pub fn new() -> Self {
        Self::default()
    }

    /// Starts a layer on top of this registry, for one user or one project of a server.
    ///
    /// The child has the skills that are in force here, now and later, and copies none of them.
    /// What is added to it, loaded into it or disabled in it wins over those, and this registry does
    /// not see it. A name that is disabled here is hidden there too.
    /// It shares this registry's search index until it has a skill of its own.
    ///
    /// ```
    /// # use skills_runtime::{Registry, Skill};
    /// # static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!("skills");
    /// let server = Registry::from(&SKILLS);
    /// let user = server.child();
    /// user.add(Skill::builder("haiku", "Writes haiku.").build()?);
    /// assert_eq!((server.len(), user.len()), (1, 2));
    /// # Ok::<(), skills_runtime::InvalidSkill>(())
    /// ```
    #[must_use]
    pub fn child(&self) -> Self {
        Self { shared: Arc::new(Shared { parent: Some(self.clone()), ..Shared::default() }) }
    }

    /// Adds a set of embedded skills.
    pub fn add_embedded(&self, skills: &Skills) {
        self.change(|layers| {
            layers.built_in.push(Cow::Borrowed(skills.skills));
            layers.embedded.push(*skills);
        });
    }

    /// Adds a skill that one on disk can still shadow. Returns the one added before by that name.
    pub fn add(&self, skill: Skill) -> Option<Skill> {
        self.change(|layers| layers.added.insert(skill.name().into(), skill))
    }

    /// Puts a skill in place of any other of its name, whatever the source. Returns the
    /// replacement made before by that name.
    pub fn replace(&self, skill: Skill) -> Option<Skill> {
        self.change(|layers| layers.replaced.insert(skill.name().into(), skill))
    }

    /// Undoes [`add`](Self::add) and [`replace`](Self::replace) for `name`, and returns the skill
    /// that they had put in force. To hide a skill of another source, [`disable`](Self::disable) it.
    pub fn remove(&self, name: &str) -> Option<Skill> {
        self.change(|layers| {
            let replacement = layers.replaced.remove(name);
            let added = layers.added.remove(name);
            replacement.or(added)
        })
    }

    /// Hides every skill called `name`, now and after a reload, from the model and the user alike.
    pub fn disable(&self, name: &str) {
        self.change(|layers| layers.disabled.insert(name.into()));
    }

    /// Undoes [`disable`](Self::disable).
    pub fn enable(&self, name: &str) {
        self.change(|layers| layers.disabled.remove(name));
    }

    /// The skill in force under exactly `name`, even if it is hidden from the model.
    #[must_use]
    pub fn get(&self, name: &str) -> Option<Skill> {
        self.snapshot().get(name).cloned()
    }

    /// Every skill in force, sorted by name, those hidden from the model included.
    #[must_use]
    pub fn skills(&self) -> Vec<Skill> {
        self.snapshot().skills().cloned().collect()
    }

    /// The number of skills in force.
    #[must_use]
    pub fn len(&self) -> usize {
        self.snapshot().skills().count()
    }

    /// Whether no skill is in force.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.snapshot().is_empty()
    }

    /// Each skill that a different one of the same name hides. It reads both to compare them.
    #[must_use]
    pub fn shadowed(&self) -> Vec<Shadowed> {
        self.snapshot().shadowed(&|_| true)
    }

    /// The names and descriptions of the skills that a model may load. With one embedded set and
    /// nothing else, it borrows the catalog made at compile time.
    #[must_use]
    pub fn catalog(&self, format: Format) -> Cow<'static, str> {
        self.snapshot().catalog(format)
    }

    /// The `limit` skills that best match `query`, best first, of those that a model may load.
    /// The index is built by the first search after a change.
    #[must_use]
    pub fn search(&self, query: &str, limit: usize) -> Vec<SearchHit> {
        self.snapshot().search(query, limit)
    }

    /// Estimates what the XML catalog, all bodies and all text resources cost. It reads every resource.
    #[must_use]
    pub fn token_estimate(&self) -> TokenEstimate {
        let snapshot = self.snapshot();
        let catalog = tokens::estimate(&snapshot.catalog(Format::Xml));
        let mut total = TokenEstimate { catalog, body: 0, resources: 0 };
        for skill in snapshot.skills() {
            let estimate = skill.token_estimate();
            total.body += estimate.body;
            total.resources += estimate.resources;
        }
        total
    }

    /// The skills as they are now. They are merged again only after a change, here or in a parent.
    pub(crate) fn snapshot(&self) -> Arc<Snapshot> {
        #[cfg(feature = "fs")]
        self.catch_up();
        let parent = self.parent().map(Self::snapshot);
        let layers = self.layers();
        let mut current = layers.snapshot.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(snapshot) = &*current
            && snapshot.is_based_on(parent.as_ref())
        {
            return snapshot.clone();
        }
        let mut embedded = self.parent().map(Self::embedded_sets).unwrap_or_default();
        embedded.extend(&layers.embedded);
        let snapshot = Arc::new(layers.merge(parent, &embedded));
        *current = Some(snapshot.clone());
        snapshot
    }

    pub(crate) fn parent(&self) -> Option<&Self> {
        self.shared.parent.as_ref()
    }

    /// Each embedded set, here and in the parents.
    pub(crate) fn embedded_sets(&self) -> Vec<Skills> {
        let mut sets = self.parent().map(Self::embedded_sets).unwrap_or_default();
        sets.extend(&self.layers().embedded);
        sets
    }

    pub(crate) fn layers(&self) -> RwLockReadGuard<'_, Layers> {
        self.shared.layers.read().unwrap_or_else(PoisonError::into_inner)
    }

    /// Changes the layers, and drops the snapshot that was made from them.
    pub(crate) fn change<T>(&self, change: impl FnOnce(&mut Layers) -> T) -> T {
        let mut layers = self.shared.layers.write().unwrap_or_else(PoisonError::into_inner);
        layers.snapshot = Default::default();
        change(&mut layers)
    }
}

#[cfg(feature = "fs")]
impl Registry {
    /// Keeps other threads from reading the disk until the result is dropped.
    pub(crate) fn lock_loading(&self) -> std::sync::MutexGuard<'_, ()> {
        self.shared.loading.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A registry of `skills`, which `follower` keeps up to date.
    pub(crate) fn following(skills: &Skills, follower: Box<dyn Follower>) -> Self {
        let shared = Shared { follower: Some(follower.into()), ..Shared::default() };
        let registry = Self { shared: Arc::new(shared) };
        registry.add_embedded(skills);
        registry.catch_up();
        registry
    }

    /// Locks the follower, which only a live registry has.
    pub(crate) fn follower(&self) -> Option<std::sync::MutexGuard<'_, Box<dyn Follower>>> {
        let follower = self.shared.follower.as_ref()?;
        Some(follower.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Takes over any change that the follower has seen.
    pub(crate) fn catch_up(&self) {
        let Some(mut follower) = self.follower() else { return };
        if let Some(skills) = follower.changed() {
            self.change(|layers| layers.built_in[0] = Cow::Owned(skills));
        }
    }
}

impl From<&Skills> for Registry {
    fn from(skills: &Skills) -> Self {
        let registry = Self::new();
        registry.add_embedded(skills);
        registry
    }
}

impl FromIterator<Skill> for Registry {
    /// [Adds](Self::add) each skill to a new registry.
    fn from_iter<I: IntoIterator<Item = Skill>>(skills: I) -> Self {
        let registry = Self::new();
        for skill in skills {
            registry.add(skill);
        }
        registry
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.snapshot().skills()).finish()
    }
}

/// Each source's skills, kept apart so that any can change alone. Of two skills with one name, the
/// one in the later field wins.
#[derive(Default)]
pub(crate) struct Layers {
    /// An embedded set is borrowed. One that was read at run time, from its source folders or from
    /// an `include_dir::Dir`, is owned.
    pub built_in: Vec<Cow<'static, [Skill]>>,
    pub added: HashMap<String, Skill>,
    #[cfg(feature = "fs")]
    pub disk: Vec<LoadedSource>,
    /// Each embedded set as it was compiled, even one that is now followed on disk.
    pub embedded: Vec<Skills>,
    pub replaced: HashMap<String, Skill>,
    pub disabled: HashSet<String>,
    /// Made when it is next needed, so that many changes in a row cost one merge.
    pub snapshot: Mutex<Option<Arc<Snapshot>>>,
}

/// Keeps the first built-in set up to date with its source.
#[cfg(feature = "fs")]
pub(crate) trait Follower: Send {
    /// All the skills of the set, if they may have changed.
    fn changed(&mut self) -> Option<Vec<Skill>>;

    /// Has the next call of `changed` look at the source, however recent the last look was.
    fn forget_last_look(&mut self);

    /// What was wrong at the last look.
    fn findings(&self) -> Vec<crate::finding::Finding>;
}

impl Layers {
    /// The skills in force, on top of the snapshot of a `parent`. `embedded` has the parent's sets too.
    #[cfg_attr(not(feature = "fs"), allow(unused_variables))]
    fn merge(&self, parent: Option<Arc<Snapshot>>, embedded: &[Skills]) -> Snapshot {
        let mut weakest_first = Vec::new();
        for set in &self.built_in {
            weakest_first.extend(set.iter());
        }
        weakest_first.extend(self.added.values());
        #[cfg(feature = "fs")]
        for found in self.disk.iter().flat_map(|loaded| &loaded.skills) {
            if !found.is_own_copy(embedded) {
                weakest_first.push(&found.skill);
            }
        }
        weakest_first.extend(self.replaced.values());

        // The catalogs that were made at compile time hold while nothing is added or disabled.
        let only_set = match (&parent, &self.built_in[..]) {
            (Some(parent), _) if weakest_first.is_empty() => parent.precomputed,
            (None, [Cow::Borrowed(set)]) if set.len() == weakest_first.len() => {
                self.embedded.first().copied()
            }
            _ => None,
        };
        let precomputed =
            only_set.filter(|set| self.disabled.iter().all(|name| set.get(name).is_none()));
        Snapshot::new(weakest_first, &self.disabled, precomputed, parent)
    }
}
