//! Applies one round of fixes to one file.

use skills_core::vars::{self, Vars};

use super::splice::splice;
use super::verify::{self, EditScope};
use skills_read::diagnostic::{Edit, FixAction};
use skills_read::text_file::{Encoding, TextFile};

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
    pub(super) fn of(bytes: Vec<u8>) -> Self {
        Self { before: Some(bytes.clone()), after: bytes, ..Self::default() }
    }
}

/// Applies the `actions` that do not overlap and pass verification. Returns whether the file's
/// bytes changed.
pub(super) fn apply(file: &mut FileChange, actions: &[FixAction], vars: &Vars) -> bool {
    for action in actions {
        if let FixAction::Rename(name) = action
            && file.rename.is_none()
        {
            file.rename = Some(name);
            file.fixed += 1;
        }
    }
    let before = TextFile::decode("", &file.after);
    let Some(edited) = edit(&before, actions, vars) else { return false };
    file.after = edited.bytes;
    file.fixed += edited.fixed;
    true
}

struct EditedFile {
    bytes: Vec<u8>,
    /// How many findings the edits fix.
    fixed: usize,
}

/// The file after the first group of edits that is sound. The other fixes come back in the next
/// round.
fn edit(before: &TextFile, actions: &[FixAction], vars: &Vars) -> Option<EditedFile> {
    if actions.iter().any(|action| matches!(action, FixAction::ToUtf8)) {
        return Some(EditedFile { bytes: before.as_typed().into(), fixed: 1 });
    }
    if !before.is_editable() {
        return None;
    }
    let editor = FileEditor::new(before, vars);
    editor
        .try_repairs(actions)
        .or_else(|| editor.try_fields(actions))
        .or_else(|| editor.try_body(actions))
}

/// Tries edits on one file, each time from the same start.
struct FileEditor<'a> {
    before: &'a TextFile,
    vars: &'a Vars,
    /// The text with its own line ends.
    typed: String,
    /// The text as it is embedded. The proof is about that, since a placeholder reads as YAML of
    /// its own.
    filled: String,
}

impl<'a> FileEditor<'a> {
    fn new(before: &'a TextFile, vars: &'a Vars) -> Self {
        let (filled, _) = vars::fill(&before.text, vars);
        Self { before, vars, typed: before.as_typed(), filled }
    }

    /// Repairs go together first, as they were recovered: one alone may parse as something else.
    fn try_repairs(&self, actions: &[FixAction]) -> Option<EditedFile> {
        let mut repairs = Vec::new();
        for action in actions {
            if let FixAction::Repair(edit) = action {
                repairs.push(edit);
            }
        }
        if let Some(bytes) = self.try_edits(&repairs, EditScope::Repair) {
            return Some(EditedFile { bytes, fixed: repairs.len() });
        }
        let bytes = repairs.iter().find_map(|edit| self.try_edits(&[edit], EditScope::Repair))?;
        Some(EditedFile { bytes, fixed: 1 })
    }

    /// Other fixes to the frontmatter are proved one at a time.
    fn try_fields(&self, actions: &[FixAction]) -> Option<EditedFile> {
        for action in actions {
            if let FixAction::Fields { edit, keys } = action
                && let Some(bytes) = self.try_edits(&[edit], EditScope::Keys(keys))
            {
                return Some(EditedFile { bytes, fixed: 1 });
            }
        }
        None
    }

    /// Fixes to the body go together, apart from any that touches the one before it.
    fn try_body(&self, actions: &[FixAction]) -> Option<EditedFile> {
        let mut chosen = Vec::<&Edit>::new();
        let mut fixed = 0;
        for action in actions {
            let FixAction::Body(edits) = action else { continue };
            if let Some(last) = chosen.last()
                && let Some(next) = edits.first()
                && next.span.start <= last.span.end
            {
                continue;
            }
            chosen.extend(edits);
            fixed += 1;
        }
        let bytes = self.try_edits(&chosen, EditScope::Body)?;
        Some(EditedFile { bytes, fixed })
    }

    /// The file's bytes after `edits`, if they change something, and nothing outside `scope`.
    fn try_edits(&self, edits: &[&Edit], scope: EditScope) -> Option<Vec<u8>> {
        let mut saved = splice(&self.typed, edits)?;
        if self.before.encoding == Encoding::Utf8Bom {
            saved.insert(0, '\u{feff}');
        }
        let after = TextFile::decode("", saved.as_bytes());
        let (filled_after, _) = vars::fill(&after.text, self.vars);
        let is_sound = after.text != self.before.text
            && after.damage.is_none()
            && verify::stays_hidden(&self.filled, &filled_after)
            && verify::keeps_the_rest(&self.filled, &filled_after, scope);
        is_sound.then_some(saved.into_bytes())
    }
}
