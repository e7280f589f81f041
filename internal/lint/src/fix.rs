//! Works out what the fixes would make of each file: applies them in memory, checks again, and
//! repeats until none is left. It writes nothing.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use skills_core::delimiters::Delimiters;
use skills_core::value::ValueKind;
use skills_core::vars::{self, Vars};
use skills_read::config::Settings;
use skills_read::diagnostic::{Diagnostic, Edit, FixAction, Safety};
use skills_read::fs::{Bytes, EntryKind, FileSystem, IgnoredByGit, Metadata};
use skills_read::syntax::frontmatter::Frontmatter;
use skills_read::syntax::invocation::{FROM_MODEL, FROM_USER, Restriction};
use skills_read::text_file::{Encoding, TextFile, line_end};

/// One fix can uncover another, as re-encoding does. Real chains are three or four long.
const MAX_ROUNDS: usize = 64;

/// Every change that the fixes make.
#[derive(Debug, Default)]
pub struct FixPlan {
    /// The files that change.
    pub files: BTreeMap<PathBuf, FileChange>,
    /// Whether fixes were left for another run.
    pub is_cut_short: bool,
}

impl FixPlan {
    /// Plans the fixes up to `safety` for the `findings` in `fs`. After each round that changes a
    /// file, `check_again` gives the findings in the changed files.
    pub fn new(
        fs: &dyn FileSystem,
        settings: &Settings,
        safety: Safety,
        mut findings: Vec<Diagnostic>,
        check_again: impl Fn(&dyn FileSystem) -> Vec<Diagnostic>,
    ) -> io::Result<Self> {
        let mut plan = Self { is_cut_short: true, ..Self::default() };
        for _ in 0..MAX_ROUNDS {
            if !plan.apply_round(fs, settings, safety, findings)? {
                plan.is_cut_short = false;
                break;
            }
            findings = check_again(&Overlay { base: fs, edited: &plan.files });
        }
        plan.files.retain(|_, file| file.fixed > 0);
        Ok(plan)
    }

    /// Applies the fixes of `findings` once. Returns whether the bytes of an existing file changed.
    fn apply_round(
        &mut self,
        fs: &dyn FileSystem,
        settings: &Settings,
        safety: Safety,
        findings: Vec<Diagnostic>,
    ) -> io::Result<bool> {
        let mut actions_by_file = BTreeMap::<PathBuf, Vec<FixAction>>::new();
        for found in findings {
            let Some(fix) = found.fix else { continue };
            if fix.safety > safety {
                continue;
            }
            if let FixAction::Create { path, text } = fix.change {
                let created = FileChange { after: text.into(), fixed: 1, ..FileChange::default() };
                self.files.insert(path, created);
            } else {
                actions_by_file.entry(found.location.path().into()).or_default().push(fix.change);
            }
        }

        let mut has_changed = false;
        for (path, actions) in actions_by_file {
            let file = match self.files.entry(path.clone()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(FileChange::of(fs.read_all(&path)?.into())),
            };
            has_changed |= apply(file, &actions, &settings.vars);
        }
        Ok(has_changed)
    }

    /// Whether it makes or renames a file.
    pub fn changes_names(&self) -> bool {
        self.files.values().any(|file| file.before.is_none() || file.rename.is_some())
    }
}

/// A file system with the edits of a plan, which are not written yet.
struct Overlay<'a> {
    base: &'a dyn FileSystem,
    edited: &'a BTreeMap<PathBuf, FileChange>,
}

impl FileSystem for Overlay<'_> {
    fn entries(&self, dir: &Path) -> io::Result<Vec<(OsString, EntryKind)>> {
        self.base.entries(dir)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let found = self.base.metadata(path)?;
        let size = self.edited.get(path).map_or(found.size, |file| file.after.len() as u64);
        Ok(Metadata { size, ..found })
    }

    fn link_text(&self, path: &Path) -> Option<PathBuf> {
        self.base.link_text(path)
    }

    fn resolve(&self, path: &Path) -> io::Result<PathBuf> {
        self.base.resolve(path)
    }

    fn ignored_by_git(&self, top: &Path, dir: &Path) -> IgnoredByGit {
        self.base.ignored_by_git(top, dir)
    }

    fn read(&self, path: &Path, length: u64) -> io::Result<Bytes> {
        let Some(file) = self.edited.get(path) else { return self.base.read(path, length) };
        let head = file.after.get(..usize::try_from(length).map_err(io::Error::other)?);
        Ok(head.ok_or(io::ErrorKind::UnexpectedEof)?.to_vec().into())
    }
}

/// Takes back each fix that a plan would try and then drop, so that none is promised in vain.
pub fn withdraw_unworkable(
    fs: &dyn FileSystem,
    settings: &Settings,
    diagnostics: &mut [Diagnostic],
) {
    for in_file in diagnostics.chunk_by_mut(|a, b| a.location.path() == b.location.path()) {
        let has_fix = in_file.iter().any(|found| found.fix.is_some());
        if has_fix && let Ok(bytes) = fs.read_all(in_file[0].location.path()) {
            withdraw_in_file(&bytes, settings, in_file);
        }
    }
}

/// `diagnostics` are all about the file that has these `bytes`.
fn withdraw_in_file(bytes: &[u8], settings: &Settings, diagnostics: &mut [Diagnostic]) {
    let works =
        |actions: &[FixAction]| apply(&mut FileChange::of(bytes.to_vec()), actions, &settings.vars);
    // A plan tries all the repairs together, and all the fixes to the body too.
    let mut repairs = Vec::new();
    let mut body_fixes = Vec::new();
    for fix in diagnostics.iter().filter_map(|found| found.fix.as_ref()) {
        match fix.change {
            FixAction::Repair(_) => repairs.push(fix.change.clone()),
            FixAction::Body(_) => body_fixes.push(fix.change.clone()),
            _ => {}
        }
    }
    let repairs_work = works(&repairs);
    let body_fixes_work = works(&body_fixes);

    for found in diagnostics {
        let Some(fix) = &found.fix else { continue };
        let is_workable = match fix.change {
            FixAction::Repair(_) => repairs_work,
            FixAction::Body(_) => body_fixes_work,
            FixAction::Fields { .. } => works(std::slice::from_ref(&fix.change)),
            FixAction::ToUtf8 | FixAction::Rename(_) | FixAction::Create { .. } => true,
        };
        if !is_workable {
            found.fix = None;
        }
    }
}

/// What is to become of one file.
#[derive(Clone, Debug, Default)]
pub struct FileChange {
    /// Its bytes now, or `None` if it is to be created.
    pub before: Option<Vec<u8>>,
    /// Its bytes afterwards.
    pub after: Vec<u8>,
    /// Its new name, in the same folder.
    pub rename: Option<&'static str>,
    /// How many findings this fixes.
    pub fixed: usize,
}

impl FileChange {
    fn of(bytes: Vec<u8>) -> Self {
        Self { before: Some(bytes.clone()), after: bytes, ..Self::default() }
    }
}

/// Applies the `actions` that do not overlap and pass verification. Returns whether the file's
/// bytes changed.
fn apply(file: &mut FileChange, actions: &[FixAction], vars: &Vars) -> bool {
    for action in actions {
        if let FixAction::Rename(name) = action
            && file.rename.is_none()
        {
            file.rename = Some(name);
            file.fixed += 1;
        }
    }
    let before = TextFile::decode("", &file.after);
    if actions.iter().any(|action| matches!(action, FixAction::ToUtf8)) {
        file.after = before.as_typed().into();
        file.fixed += 1;
        return true;
    }
    if !before.is_editable() {
        return false;
    }
    // Only the first sound group is applied. The other fixes come back in the next round.
    for group in groups(actions) {
        if let Some(bytes) = try_group(&before, &group, vars) {
            file.after = bytes;
            file.fixed += group.len();
            return true;
        }
    }
    false
}

/// The `actions` that edit text, in the groups and the order in which they are tried.
fn groups(actions: &[FixAction]) -> Vec<Vec<&FixAction>> {
    let mut repairs = Vec::new();
    let mut of_fields = Vec::new();
    let mut of_body = Vec::new();
    for action in actions {
        match action {
            FixAction::Repair(_) => repairs.push(action),
            FixAction::Fields { .. } => of_fields.push(action),
            FixAction::Body(_) if of_body.last().is_some_and(|&last| touches(last, action)) => {}
            FixAction::Body(_) => of_body.push(action),
            FixAction::ToUtf8 | FixAction::Rename(_) | FixAction::Create { .. } => {}
        }
    }
    // Repairs go together first, as they were recovered: one alone may parse as something else.
    let mut groups = vec![repairs.clone()];
    // Other fixes to the frontmatter are proved one at a time.
    groups.extend(repairs.into_iter().chain(of_fields).map(|action| vec![action]));
    groups.push(of_body);
    groups
}

/// Whether `next` starts no later than `last` ends.
fn touches(last: &FixAction, next: &FixAction) -> bool {
    let ends = edits_of(last).last().zip(edits_of(next).first());
    ends.is_some_and(|(last, next)| next.span.start <= last.span.end)
}

fn edits_of(action: &FixAction) -> &[Edit] {
    match action {
        FixAction::Repair(edit) | FixAction::Fields { edit, .. } => std::slice::from_ref(edit),
        FixAction::Body(edits) => edits,
        FixAction::ToUtf8 | FixAction::Rename(_) | FixAction::Create { .. } => &[],
    }
}

/// The file's bytes after a `group` of fixes of one kind, if they change something, and only what
/// that kind may change.
fn try_group(before: &TextFile, group: &[&FixAction], vars: &Vars) -> Option<Vec<u8>> {
    let kind = group.first()?;
    let edits = group.iter().flat_map(|action| edits_of(action));
    let mut saved = splice(&before.as_typed(), edits)?;
    if before.encoding == Encoding::Utf8Bom {
        saved.insert(0, '\u{feff}');
    }
    let after = TextFile::decode("", saved.as_bytes());
    // Edits are verified on the text as it is embedded, since YAML reads `{{name}}` as a map.
    let (filled_before, _) = vars::fill(&before.text, vars);
    let (filled_after, _) = vars::fill(&after.text, vars);
    let is_sound = after.text != before.text
        && after.damage.is_none()
        && stays_hidden(&filled_before, &filled_after)
        && keeps_the_rest(&filled_before, &filled_after, kind);
    is_sound.then_some(saved.into_bytes())
}

/// Makes `edits`, whose spans count a CRLF as one byte, in text that has its own line ends.
///
/// It is `None` if a span does not fit, which can happen only if the file changed after it was
/// checked.
fn splice<'a>(typed: &str, edits: impl Iterator<Item = &'a Edit>) -> Option<String> {
    let line_end = line_end(typed);
    let dropped = dropped_returns(typed);
    let typed_offset = |offset: usize| offset + dropped.partition_point(|&at| at < offset);
    let mut out = String::with_capacity(typed.len());
    let mut copied = 0;
    for Edit { span, text } in edits {
        out.push_str(typed.get(copied..typed_offset(span.start))?);
        out.push_str(&text.replace('\n', line_end));
        copied = typed_offset(span.end);
    }
    out.push_str(typed.get(copied..)?);
    Some(out)
}

/// For each carriage return that the checked text lacks, where that text has the line feed after it.
fn dropped_returns(typed: &str) -> Vec<usize> {
    let mut dropped = Vec::new();
    for (at, _) in typed.match_indices('\n') {
        let returns = at - typed[..at].trim_end_matches('\r').len();
        let line_feed = at - returns - dropped.len();
        dropped.extend(std::iter::repeat_n(line_feed, returns));
    }
    dropped
}

/// Whether a skill that is kept from the model or the user in `before` still is in `after`.
fn stays_hidden(before: &str, after: &str) -> bool {
    let Some(old) = read_frontmatter(before) else { return true };
    let Some(new) = read_frontmatter(after) else { return true };
    let is_lifted = |restriction: Restriction| {
        restriction.applies(before, &old) && !restriction.applies(after, &new)
    };
    !is_lifted(FROM_MODEL) && !is_lifted(FROM_USER)
}

fn read_frontmatter(text: &str) -> Option<Frontmatter> {
    let delimiters = Delimiters::find(text).ok()?;
    Frontmatter::read(text, delimiters).ok()
}

/// Whether `after` reads as `before` does, outside what a fix of this `kind` may change.
fn keeps_the_rest(before: &str, after: &str, kind: &FixAction) -> bool {
    match kind {
        FixAction::Repair(_) => keeps_other_fields(before, after, &[], 1),
        FixAction::Fields { keys, .. } => keeps_other_fields(before, after, keys, 0),
        _ => yaml_text(before) == yaml_text(after),
    }
}

fn yaml_text(text: &str) -> Option<&str> {
    Delimiters::find(text).ok().map(|delimiters| &text[delimiters.yaml])
}

/// Whether only the values of `edited_keys` differ, and at least `repairs_made` fewer repairs are
/// needed.
fn keeps_other_fields(
    before: &str,
    after: &str,
    edited_keys: &[String],
    repairs_made: usize,
) -> bool {
    let Some(old) = read_frontmatter(before) else { return false };
    let Some(new) = read_frontmatter(after) else { return false };
    let is_same_above = before[..old.delimiters.yaml.start] == after[..new.delimiters.yaml.start];
    let is_same_below = before[old.delimiters.yaml.end..] == after[new.delimiters.yaml.end..];
    is_same_above
        && is_same_below
        && other_fields(&old, edited_keys) == other_fields(&new, edited_keys)
        && new.root.kind == old.root.kind
        && new.repairs.len() + repairs_made <= old.repairs.len()
        && new.duplicates.len() == old.duplicates.len()
}

/// The key, the type and the packed value of each top-level entry that is not in `edited_keys`.
fn other_fields(
    frontmatter: &Frontmatter,
    edited_keys: &[String],
) -> Vec<(String, ValueKind, String)> {
    let others = frontmatter.root.entries().filter(|(key, _)| !edited_keys.contains(&key.text));
    others.map(|(key, value)| (key.text.clone(), value.kind, value.pack())).collect()
}
