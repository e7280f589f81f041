use std::cell::OnceCell;
use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use skills_core::path;
use skills_core::spec::SKILL_MD;
use skills_core::text::quoted;
use skills_read::check::LinkedSet;
use skills_read::diagnostic::{Diagnostic, Location};
use skills_read::fs::EntryKind;
use skills_read::load::{
    Correction, Document, LeftOutReason, LoadedSkill, Outline, PathForm, PathIndex, PlainPath,
    Reference, has_samples, is_placeholder, is_usual_folder, plain_paths,
};
use skills_read::rules::define::{MAX_FINDINGS, Report, rule};
use skills_read::rules::support::{offer, report_dead_end, report_left_out};
use skills_read::syntax::allow_comment::allowed_at;
use skills_read::syntax::markdown::is_within;
use skills_read::text_file::TextFile;

rule! {
    /// A path outside a link was meant to name a file of the skill, or another skill, and names
    /// nothing that ships.
    ///
    /// The model will use it as written, and fail. These paths count:
    ///
    /// - One that nearly matches a bundled file, as `FORMS.md` does `forms.md`.
    /// - A page or a script under `{baseDir}` or `${CLAUDE_SKILL_DIR}`.
    /// - In the `SKILL.md`, outside code blocks: a page in `references/`, or a page or a script in a
    ///   folder where the skill has such files.
    /// - `../NAME/SKILL.md` in backticks.
    ///
    /// A path in an HTML comment does not, nor one that is in another skill which the text names.
    /// [`maybe-missing-file`](#maybe-missing-file) has the less certain ones. The fix corrects the
    /// case of a page or a script. It never changes a command's argument, which may be a file in the
    /// user's own folder.
    ///
    /// This is reported:
    ///
    /// ```markdown
    /// Run `scripts/fill` on the form.
    /// ```
    ///
    /// Write this instead:
    ///
    /// ```markdown
    /// Run `scripts/fill.py` on the form.
    /// ```
    "missing-file", Warn;
    Skill(check_left_out), References(check_siblings)
}

/// How many of a skill's paths are looked for elsewhere.
const MAX_PATHS: usize = 1000;

/// One file that is missing in many places is one mistake.
pub(crate) fn report_absent(
    skill: &Outline,
    paths: &[AbsentPath],
    owners: &FileOwners,
    report: &mut Report,
) {
    let mut seen = HashSet::new();
    for path in paths.iter().take(MAX_PATHS) {
        let AbsentPath { file, span, in_skill } = path;
        if seen.len() == MAX_FINDINGS || seen.contains(in_skill) || owners.is_in_reach(skill, path)
        {
            continue;
        }
        if allowed_at(file, span.start).is_empty() {
            seen.insert(in_skill);
        }
        let help = match owners.find_above(skill, in_skill) {
            // A script there is one of the project that the skill is about.
            Some(_) if !in_skill.starts_with("references/") => continue,
            Some(outside) => format!(
                "{} is not embedded; move it into the skill",
                quoted(&report.shown(&outside))
            ),
            None => "add the file, or remove the path".into(),
        };
        let message = format!("the skill has no {}", quoted(&file.text[span.clone()]));
        report.at(file, span.clone(), message).help(help);
    }
}

/// `broken-link` reports a file that a link leads to as well.
fn check_left_out(skill: &LoadedSkill, report: &mut Report) {
    let mentions = skill.documents().flat_map(|document| &document.left_out_mentions);
    let linked: HashSet<_> =
        mentions.filter(|mention| mention.is_link).map(|mention| &mention.path).collect();
    report_left_out(skill, report, |mention| {
        // In plain text, `.env` is the user's own, and `out/a.json` is what a script makes.
        let is_by_choice =
            matches!(mention.left_out.reason, LeftOutReason::Ignored | LeftOutReason::Excluded);
        is_by_choice && is_page_or_script(&mention.path) && !linked.contains(&mention.path)
    });
}

fn check_siblings(references: &[Reference], report: &mut Report) {
    let missing = references.iter().filter(|reference| {
        let path = reference.path;
        path.form == PathForm::Backticks && path.is_reported_if_dead() && reference.leads_nowhere()
    });
    for reference in missing.take(MAX_FINDINGS) {
        let message = format!("there is no skill at {}", quoted(&reference.path.written));
        report_dead_end(reference, message, "add the skill, or remove the path", report);
    }
}

/// A path that more skills have says nothing about any of them.
const MAX_SKILLS_WITH_PATH: usize = 20;
/// After this many, a skill's near misses are no longer looked for.
const MAX_NEAR_MISSES: usize = 100;
const SCRIPT_EXTENSIONS: [&str; 11] =
    ["py", "sh", "bash", "js", "mjs", "cjs", "ts", "rb", "pl", "ps1", "rs"];
/// Files of the user's project that are written in capitals, whatever a skill bundles.
const PROJECT_FILES: [&str; 8] =
    ["README", "AGENTS", "CLAUDE", "GEMINI", "CHANGELOG", "CONTRIBUTING", "SECURITY", "LICENSE"];

/// The paths outside links that name none of a skill's files. Only the place and the form of a path
/// count, and never the words around it.
#[derive(Default)]
pub(crate) struct AbsentPaths {
    pub near_misses: Vec<Diagnostic>,
    /// Those that are plainly meant as the skill's own.
    pub certain: Vec<AbsentPath>,
    pub doubtful: Vec<AbsentPath>,
}

pub(crate) struct AbsentPath {
    pub file: Arc<TextFile>,
    pub span: Range<usize>,
    pub in_skill: String,
}

impl AbsentPaths {
    pub fn of(skill: &LoadedSkill) -> Self {
        let mut absent = Self::default();
        for document in skill.documents() {
            for path in plain_paths(&document.file.text, document.body_start()) {
                if absent.near_misses.len() == MAX_NEAR_MISSES {
                    return absent;
                }
                if is_absent(document, &skill.index, &path) {
                    match near_miss(document, &skill.index, &path) {
                        Some(miss) => absent.near_misses.push(miss),
                        None => absent.add_if_own(document, &skill.index, &path),
                    }
                }
            }
        }
        absent
    }

    /// Adds `path` if it is where a skill keeps its files.
    fn add_if_own(&mut self, document: &Document, index: &PathIndex, path: &PlainPath) {
        let Some(in_skill) = path::resolve("", path.written) else { return };
        let (folder, name) = path::split(&in_skill);
        let (stem, extension) = name.rsplit_once('.').unwrap_or_default();
        let top = folder.split('/').next().unwrap_or_default();
        let is_file = stem.len() > 1 && extension.starts_with(char::is_alphabetic);
        let is_in_place = path.has_folder_variable || is_usual_folder(top) || top == "templates";
        if !is_file || !is_in_place || is_placeholder(&in_skill) || has_samples(&document.folder) {
            return;
        }

        // Few projects have pages in `references/`, so that folder need not be there.
        let is_reference = top == "references" && path::is_markdown(name);
        let has_its_kind = !folder.is_empty() && index.has_kind(folder, extension);
        // Other pages and code blocks are mostly about the user's project, whose folders have the same names.
        let is_instruction = document.file.path.ends_with(SKILL_MD)
            && !is_within(&document.markdown().blocks, path.span.start);
        let is_own = path.has_folder_variable || (is_instruction && (is_reference || has_its_kind));
        let list = if is_own && is_page_or_script(name) {
            &mut self.certain
        } else if has_its_kind || top == "references" {
            &mut self.doubtful
        } else {
            return;
        };
        list.push(AbsentPath { file: document.file.clone(), span: path.span.clone(), in_skill });
    }
}

fn is_absent(document: &Document, index: &PathIndex, path: &PlainPath) -> bool {
    let is_bare_name = !path.written.contains('/') && !path.has_folder_variable;
    if is_bare_name && !index.may_resemble(path.written) {
        return false;
    }
    let folder = if path.has_folder_variable { "" } else { &document.folder };
    let at = path.span.start;
    // A comment is a note to the skill's authors, about their own repository.
    !index.finds(folder, path.written)
        && !document.markdown().is_in_link(at)
        && !is_within(&document.markdown().comments, at)
        && !document
            .left_out_mentions
            .iter()
            .take(MAX_NEAR_MISSES)
            .any(|mention| mention.span.start == at)
}

/// Whether `path` is that of a page or a script. A log or a setting is made when the skill is used.
fn is_page_or_script(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    path::is_markdown(path) || SCRIPT_EXTENSIONS.contains(&extension)
}

/// The finding for `path`, if it is nearly that of a bundled file.
fn near_miss(document: &Document, index: &PathIndex, path: &PlainPath) -> Option<Diagnostic> {
    let (folder, name) = path::split(path.written);
    let stem = name.split('.').next().unwrap_or_default();
    if !index.may_resemble(name) || PROJECT_FILES.contains(&stem) {
        return None;
    }
    let near = if folder.is_empty() {
        // `Node.js` is a product. Beside a reference, `DESIGN.md` is seldom its sibling.
        let is_other_thing = name.ends_with(".js") || index.has_name(name);
        if is_other_thing { None } else { index.near("", name) }
    } else {
        let start = if path.has_folder_variable { "" } else { &document.folder };
        let in_place = index.near("", path.written).or_else(|| index.near(start, path.written));
        in_place.or_else(|| index.moved(path.written))
    }?;

    let is_in_block = is_within(&document.markdown().blocks, path.span.start);
    let is_page = path::is_markdown(&near.path);
    // A program or a module often has a page of its own name.
    let is_program =
        is_page && !name.contains('.') && (is_in_block || !folder.contains("references/"));
    // A README's commands are run in the reader's project, on copies of the files.
    let is_copy = is_in_block && document.file.path.ends_with("README.md") && !near.is_certain;
    if near.path == SKILL_MD || is_program || is_copy {
        return None;
    }
    let is_argument = is_in_block
        || (is_within(&document.markdown().code, path.span.start)
            && !document.file.text[..path.span.start].ends_with('`'));
    // `./App.tsx` may be the user's own, and a page with both `DESIGN.md` and `design.md` may mean two files.
    let is_only_meaning =
        (is_page || near.path.contains("scripts/")) && !document.file.text.contains(&near.path);
    let is_certain = near.is_certain && (path.has_folder_variable || is_only_meaning);
    // A shell may take an argument for a file in the user's own folder, so no fix changes one.
    let is_skills_own = path.has_folder_variable || (!is_argument && (is_page || is_certain));
    let span_to_replace = (is_skills_own && !document.is_linked).then(|| path.span.clone());

    let message =
        format!("the skill has no {}, but it has {}", quoted(path.written), quoted(&near.path));
    let location = Location::span(&document.file, path.span.clone());
    let mut finding = Diagnostic::new(&RULE, location, message);
    offer(&mut finding, span_to_replace, &Correction { is_certain, ..near });
    Some(finding)
}

/// Tells where else a file may be that a skill lacks.
pub(crate) struct FileOwners<'a> {
    set: &'a LinkedSet<'a>,
    /// The skills that have each path. It is made when first needed.
    by_path: OnceCell<HashMap<&'a str, Vec<&'a Outline>>>,
}

impl<'a> FileOwners<'a> {
    pub fn new(set: &'a LinkedSet<'a>) -> Self {
        Self { set, by_path: OnceCell::new() }
    }

    /// The file that `path` names from a folder above `skill`, up to the one that has its source.
    pub fn find_above(&self, skill: &Outline, path: &str) -> Option<PathBuf> {
        let folders = skill.place.dir.ancestors().skip(1).take(skill.place.category_depth() + 2);
        folders.map(|folder| folder.join(path)).find(|file| self.set.fs.is(EntryKind::File, file))
    }

    /// Whether the model can reach `path` from `skill`, or its page names a skill that has it.
    pub fn is_in_reach(&self, skill: &Outline, path: &AbsentPath) -> bool {
        let by_path = self.by_path.get_or_init(|| {
            let mut by_path = HashMap::<_, Vec<_>>::new();
            for skill in self.set.skills {
                for path in &skill.paths {
                    by_path.entry(path.as_str()).or_default().push(skill);
                }
            }
            by_path
        });
        let owners = by_path.get(&*path.in_skill).map_or(&[][..], Vec::as_slice);
        let is_named =
            |owner: &&Outline| owner.names().iter().any(|name| path.file.text.contains(name));
        self.set.linker.embedded(skill, &path.in_skill).is_some()
            || (owners.len() <= MAX_SKILLS_WITH_PATH && owners.iter().any(is_named))
    }
}
