//! Reads one skill into data, whatever is wrong with it.

use std::path::PathBuf;
use std::sync::Arc;

use skills_core::catalog::{self, CatalogEntry};
use skills_core::delimiters::{DelimiterError, Delimiters};
use skills_core::spec::{EVALS_DIR, Irregularity, SKILL_MD, has_shebang};
use skills_core::{path, value};

use super::document::Document;
use super::fields::{Fields, POLICY_PATH, Policy};
use super::find::FoundSkill;
use super::left_out::{LeftOut, LeftOutReason};
use super::paths::PathIndex;
use super::place::SkillPlace;
use super::problem::{Cause, Problem};
use super::ship::decide::{Item, Shipping, Source, Tree};
use super::ship::names::has_secret_contents;
use super::ship::walk::{ListedFile, Listing, OutsideLinks, list};
use super::stray::{MAX_LINK_BYTES, link_stub};
use crate::config::{RootKind, Size};
use crate::diagnostic::Location;
use crate::fs::{Bytes, EntryKind};
use crate::text_file::TextFile;

/// All that the rules know of one skill.
pub struct LoadedSkill {
    pub place: SkillPlace,
    /// Its `SKILL.md`, if that could be read.
    pub skill_md: Option<Arc<TextFile>>,
    /// The Markdown of its `SKILL.md`, if that has a frontmatter.
    pub body: Option<Document>,
    /// The frontmatter, if it could be parsed.
    pub fields: Option<Fields>,
    pub policy: Option<Policy>,
    /// Its resources, sorted by path.
    pub files: Vec<LoadedFile>,
    pub index: PathIndex,
    pub left_out: Vec<LeftOut>,
    pub problems: Vec<Problem>,
}

impl LoadedSkill {
    /// Its files that a symbolic link leads to.
    pub(crate) fn linked_files(&self) -> Vec<PathBuf> {
        let linked = self.files.iter().filter(|file| file.link_target.is_some());
        let skill_md = self.place.is_linked.then(|| self.place.skill_md.clone());
        linked.map(|file| self.place.dir.join(&file.path)).chain(skill_md).collect()
    }

    fn unread(place: SkillPlace) -> Self {
        Self {
            place,
            skill_md: None,
            body: None,
            fields: None,
            policy: None,
            files: Vec::new(),
            index: PathIndex::new(Vec::new()),
            left_out: Vec::new(),
            problems: Vec::new(),
        }
    }

    /// Whether its name and description could be read.
    pub fn is_usable(&self) -> bool {
        let is_read =
            |fields: &Fields| fields.name().is_some() && fields.description_text().is_some();
        self.fields.as_ref().is_some_and(is_read)
    }

    pub fn is_model_invocable(&self) -> bool {
        let is_hidden_by_policy = self.policy.as_ref().is_some_and(|policy| !policy.allows_model);
        !is_hidden_by_policy && self.fields.as_ref().is_some_and(Fields::is_model_invocable)
    }

    /// Notes where its text names a file that does not ship.
    fn find_mentions_of_left_out(&mut self) {
        let evals = format!("{EVALS_DIR}/");
        for file in self.files.iter_mut().filter(|file| !file.path.starts_with(&evals)) {
            if let Contents::Markdown(document) = &mut file.contents {
                document.find_mentions_of(&self.left_out, &self.index);
            }
        }
        let Some(body) = &mut self.body else { return };
        body.find_mentions_of(&self.left_out, &self.index);
        // Evals are embedded, but the model that reads the body cannot follow a link to them.
        if self.files.iter().any(|file| file.path.starts_with(&evals)) {
            body.find_mentions_of(
                &[LeftOut { path: evals, ..LeftOutReason::Eval.into() }],
                &self.index,
            );
        }
    }

    /// The body, and each bundled Markdown file.
    pub fn documents(&self) -> impl Iterator<Item = &Document> {
        self.body.iter().chain(self.files.iter().filter_map(LoadedFile::document))
    }
}

/// A resource.
#[derive(Debug)]
pub struct LoadedFile {
    /// Its path inside the skill, with `/`.
    pub path: String,
    /// Its length in bytes.
    pub size: u64,
    /// Whether it has an execute bit or a shebang.
    pub is_executable: bool,
    /// Where it really is, if a link leads to it.
    pub link_target: Option<PathBuf>,
    contents: Contents,
}

/// As much of a file as the rules need.
#[derive(Debug)]
enum Contents {
    Head(Bytes),
    /// A whole script, with other line ends than on disk.
    Converted(Bytes),
    Markdown(Box<Document>),
}

impl LoadedFile {
    /// Its first bytes.
    pub fn head(&self) -> &[u8] {
        match &self.contents {
            Contents::Head(head) | Contents::Converted(head) => head,
            Contents::Markdown(document) => document.file.bytes(),
        }
    }

    /// All its bytes, if they were read.
    pub fn bytes(&self) -> Option<&[u8]> {
        Some(self.head()).filter(|head| head.len() as u64 == self.size)
    }

    /// Whether its bytes differ from those on disk, by `vars` or by a script's line ends.
    pub fn differs_from_disk(&self) -> bool {
        matches!(self.contents, Contents::Converted(_))
            || self.document().is_some_and(|document| !document.file.filled_vars.is_empty())
    }

    pub fn document(&self) -> Option<&Document> {
        match &self.contents {
            Contents::Head(_) | Contents::Converted(_) => None,
            Contents::Markdown(document) => Some(document),
        }
    }
}

/// How much is read of a file that is not Markdown: enough for a key after its certificates.
const HEAD_BYTES: u64 = 16 * 1024;

pub(crate) fn load(found: &FoundSkill, outside_links: OutsideLinks) -> LoadedSkill {
    let place = &found.place;
    let shipping = Shipping::new(&found.source, place);
    let Shipping { fs, settings, .. } = shipping;
    let Listing { skill_md_size, files, left_out, problems } =
        list(&shipping, &found.entries, outside_links);
    let mut skill = LoadedSkill { left_out, problems, ..LoadedSkill::unread(place.clone()) };
    let Some(size) = skill_md_size else { return skill };
    let bytes = match fs.read(&place.skill_md, size) {
        Ok(bytes) => bytes,
        Err(error) => {
            skill.problems.push(Problem::unreadable(fs, &place.skill_md, error).fatal());
            return skill;
        }
    };
    let skill_md =
        Arc::new(TextFile::decode(&place.skill_md, &bytes).with_vars_filled(&settings.vars));

    skill.index = PathIndex::new(files.iter().map(|file| file.path.clone()).collect());
    for file in files {
        add_resource(&shipping, &mut skill, file);
    }
    let policy_file = skill.files.iter().find(|file| file.path == POLICY_PATH);
    skill.policy = policy_file.and_then(|file| Policy::read(&place.dir, file.head()));
    add_body_and_fields(&shipping, &mut skill, &skill_md);
    skill.find_mentions_of_left_out();
    LoadedSkill { skill_md: Some(skill_md), ..skill }
}

/// Reads as much of `file` as the rules need, and adds it to `skill` unless it has a secret in it.
fn add_resource(shipping: &Shipping, skill: &mut LoadedSkill, file: ListedFile) {
    let Shipping { fs, settings, .. } = *shipping;
    let size = file.metadata.size;
    let path = skill.place.dir.join(&file.path);
    let is_markdown =
        path::is_markdown(&file.path) && size <= settings.limits.of(Size::SkillMd).as_u64();
    let mut read = fs.read(&path, if is_markdown { size } else { size.min(HEAD_BYTES) });
    if read.as_ref().is_ok_and(|head| has_shebang(head) && (head.len() as u64) < size) {
        read = fs.read(&path, size);
    }
    let bytes = match read {
        Ok(bytes) => bytes,
        Err(error) => return skill.problems.push(Problem::unreadable(fs, &path, error)),
    };

    let head = &bytes[..bytes.len().min(HEAD_BYTES as usize)];
    let real_name = file.link_target.as_deref().and_then(|target| target.file_name()?.to_str());
    let is_secret = |name| has_secret_contents(name, head);
    if (is_secret(path::split(&file.path).1) || real_name.is_some_and(is_secret))
        && !shipping.is_named_exactly(&path)
    {
        return skill.left_out.push(LeftOut { path: file.path, ..LeftOutReason::Secret.into() });
    }
    if size <= MAX_LINK_BYTES {
        skill.problems.extend(link_stub(fs, &path, &bytes));
    }

    let is_executable = file.metadata.is_executable || has_shebang(&bytes);
    let (size, contents) = if is_markdown {
        let decoded = TextFile::decode(path, &bytes).with_vars_filled(&settings.vars);
        let size = decoded.bytes().len() as u64;
        let delimiters = if decoded.text.starts_with("---") {
            Delimiters::find(&decoded.text).ok()
        } else {
            None
        };
        let mut document = Document::read(Arc::new(decoded), delimiters, &file.path, &skill.index);
        document.is_linked = file.link_target.is_some();
        (size, Contents::Markdown(Box::new(document)))
    } else if let Some(script) = script_with_line_feeds(&bytes) {
        (script.len() as u64, Contents::Converted(script))
    } else {
        (size, Contents::Head(bytes))
    };
    skill.files.push(LoadedFile {
        path: file.path,
        size,
        is_executable,
        link_target: file.link_target,
        contents,
    });
}

/// A script with CRLF, as it is with LF, which Unix needs to start it. One with a NUL carries an
/// archive, and git never converts it either.
fn script_with_line_feeds(bytes: &[u8]) -> Option<Bytes> {
    if !has_shebang(bytes) || !bytes.contains(&b'\r') || bytes.contains(&0) {
        return None;
    }
    let mut script = Vec::with_capacity(bytes.len());
    for &byte in bytes {
        while byte == b'\n' && script.last() == Some(&b'\r') {
            script.pop();
        }
        script.push(byte);
    }
    (script.len() < bytes.len()).then(|| script.into())
}

fn add_body_and_fields(shipping: &Shipping, skill: &mut LoadedSkill, skill_md: &Arc<TextFile>) {
    let Some(delimiters) = find_delimiters(skill_md, &mut skill.problems) else { return };
    let mut body =
        Document::read(skill_md.clone(), Some(delimiters.clone()), SKILL_MD, &skill.index);
    body.is_linked = shipping.fs.link_text(&skill.place.skill_md).is_some();
    skill.body = Some(body);
    match Fields::read(skill_md, delimiters, &skill.place, &shipping.settings.limits) {
        Ok(fields) => skill.fields = Some(fields),
        Err(problem) => skill.problems.push(problem),
    }
}

/// The frontmatter's `---` lines, if the file can be read. What is wrong goes into `problems`.
fn find_delimiters(skill_md: &Arc<TextFile>, problems: &mut Vec<Problem>) -> Option<Delimiters> {
    let problem = |span, cause| Problem::new(Location::span(skill_md, span), cause);
    let delimiters = Delimiters::find(&skill_md.text);
    if let Some(damage) = skill_md.damage.clone() {
        // Stray bytes leave the rest readable, unless a NUL shows that it is all something else.
        let is_readable = delimiters.is_ok() && &skill_md.text[damage.clone()] != "\0";
        if !is_readable {
            problems.push(problem(damage, Cause::Undecodable).fatal());
            return None;
        }
        problems.push(problem(damage, Cause::Undecodable));
    }
    let (span, cause) = match delimiters {
        Ok(delimiters) => return Some(delimiters),
        Err(DelimiterError::Absent) => (0..skill_md.text.len(), Cause::NoFrontmatter),
        Err(DelimiterError::Unclosed(span)) => (span, Cause::UnclosedFrontmatter),
    };
    problems.push(problem(span, cause).fatal());
    None
}

/// The shared files, as the resources of a skill in the package's folder, for the rules about files.
pub(crate) fn load_shared(tree: &Tree) -> LoadedSkill {
    let mut as_skill = LoadedSkill::unread(SkillPlace::at(tree.settings.package_dir()));
    for written in &tree.settings.shared {
        if let Err(problem) = add_shared(tree, written, &mut as_skill) {
            as_skill.problems.push(problem);
        }
    }
    as_skill
}

fn add_shared(tree: &Tree, written: &str, as_skill: &mut LoadedSkill) -> Result<(), Problem> {
    let Tree { fs, settings, .. } = *tree;
    let root = settings.root(written).ok();
    let is_generated = root.as_ref().is_some_and(|root| root.kind == RootKind::Generated);
    let relative = root.map_or(written.into(), |root| root.relative);
    let path = settings.package_dir().join(&relative);
    let unreadable = |error| Problem::unreadable(fs, &path, error);
    let metadata = fs.metadata(&path).map_err(unreadable)?;
    match metadata.kind {
        EntryKind::File => {}
        EntryKind::Folder => return Err(Problem::at(&path, Cause::SharedFolder)),
        kind => return Err(Problem::at(&path, Cause::NotAFile(kind))),
    }
    let real = fs.resolve(&path).map_err(unreadable)?;

    // `docs/a.md` is judged as if the package were a skill that has a link to it. So it is left out
    // if `docs/` is ignored.
    let dir =
        &if is_generated { path.with_file_name(".") } else { settings.package_dir().join(".") };
    let source = Source::new(tree, dir.clone(), dir).map_err(unreadable)?;
    let place =
        SkillPlace { resolved_dir: source.resolved.clone(), is_generated, ..SkillPlace::at(dir) };
    let shipping = Shipping::new(&source, &place);
    let item = Item {
        path_in_skill: &relative,
        path: &path,
        real: &real,
        kind: EntryKind::Link,
        entries: None,
        link_target: Some(&real),
        in_left_out: None,
    };
    if let Some(mut left_out) = shipping.judge_shared(&item, fs.link_text(&path).is_some()) {
        left_out.recorded_in = shipping.record_of(&left_out, &path, &real);
        as_skill.left_out.push(left_out);
        return Ok(());
    }
    let git = real.parent().and_then(|dir| shipping.ask_git(dir));
    if git.is_some_and(|git| shipping.ignored_here(&item, &git).is_some()) {
        let path_in_source = relative.clone();
        as_skill.problems.push(Problem::at(&path, Cause::IgnoredOnlyHere { path_in_source }));
    }
    if let Some(problem) = Problem::too_large(&settings.limits, Size::File, &path, metadata.size) {
        return Err(problem);
    }
    let file = ListedFile { path: relative, metadata, link_target: Some(real) };
    add_resource(&shipping, as_skill, file);
    Ok(())
}

/// A skill whose name and description could be read.
#[derive(Debug)]
pub struct UsableSkill {
    /// Its name, or its folder's if it gives none.
    pub name: String,
    /// Its description, trimmed.
    pub description: String,
    /// The entries of its frontmatter, [packed](skills_core::value).
    pub frontmatter: String,
    /// The tools of `allowed-tools`, [packed](skills_core::value).
    pub allowed_tools: String,
    /// Whether the model is offered the skill.
    pub model_invocable: bool,
    /// Whether a user may call for the skill by name.
    pub user_invocable: bool,
    /// What would trouble a strict client.
    pub irregularity: Option<Irregularity>,
    /// Its `SKILL.md`.
    pub source: Arc<TextFile>,
    /// Where the body starts in `source`.
    pub body_start: usize,
    /// Where it was found.
    pub place: SkillPlace,
    /// Its resources, sorted by path.
    pub files: Vec<LoadedFile>,
    /// What is in its folder and does not ship.
    pub left_out: Vec<LeftOut>,
    /// Each way from its folder to a skill that it requires, and then that skill's name:
    /// [packed](skills_core::value) as a map, and sorted by name.
    pub links: String,
    /// The skills in `links` that it only declares. They may be in any folder, or in no source at hand.
    pub needed_by_name: Vec<String>,
    /// The shared files, sorted by path. Skills that reach them in the same way have one list.
    pub shared: Arc<[SharedFile]>,
}

/// A file of the `shared` setting, as one skill reaches it.
#[derive(Clone, Debug)]
pub struct SharedFile {
    /// The way to it from the skill's folder.
    pub path: String,
    /// Its `link_target` says where it is.
    pub file: Arc<LoadedFile>,
}

impl UsableSkill {
    pub fn new(loaded: LoadedSkill) -> Option<Self> {
        let model_invocable = loaded.is_model_invocable();
        let LoadedSkill { place, fields, files, left_out, .. } = loaded;
        let fields = fields?;
        Some(Self {
            name: fields.name()?.into(),
            description: fields.description_text()?.into(),
            frontmatter: fields.frontmatter.root.pack(),
            allowed_tools: value::strings(fields.allowed_tools().iter().map(String::as_str)),
            model_invocable,
            user_invocable: fields.is_user_invocable(),
            irregularity: fields.irregularity(),
            body_start: fields.frontmatter.delimiters.body_start,
            source: fields.file,
            place,
            files,
            left_out,
            links: String::new(),
            needed_by_name: Vec::new(),
            shared: Arc::default(),
        })
    }

    /// What a catalog says of the skill, if the model is offered it.
    pub fn catalog_entry(&self) -> Option<CatalogEntry<'_>> {
        let description = catalog::summary(&self.description, value::map(&self.frontmatter));
        let entry = CatalogEntry { name: &self.name, description, location: None };
        self.model_invocable.then_some(entry)
    }
}
