//! Skills made in code, from fields.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, io};

use skills_core::declared::{REQUIRES_SKILLS, names_at};
use skills_core::escape::yaml_string;
use skills_core::spec::{
    self, DISABLE_MODEL_INVOCATION, MAX_COMPATIBILITY, MAX_DESCRIPTION, MAX_FILE_SIZE, SKILL_MD,
};
use skills_core::value::{self, Value, ValueKind};
use skills_core::vars::{self, Vars};
use skills_core::{name, path, text};

use super::handle::{Origin, OwnedSkill, Repr, Skill};
use super::resource::{OwnedContents, OwnedFile, Resource};

/// Makes a [`Skill`] from fields. Start with [`Skill::builder`].
#[derive(Clone, Debug)]
#[must_use]
pub struct SkillBuilder {
    name: String,
    description: String,
    body: String,
    license: Option<String>,
    compatibility: Option<String>,
    allowed_tools: Vec<String>,
    metadata: BTreeMap<String, String>,
    model_invocable: bool,
    resources: BTreeMap<String, OwnedFile>,
    vars: Vars,
    origin: Origin,
    location: Option<PathBuf>,
    /// The skill that `to_builder` was called on. It gives whatever is not set.
    base: Option<Skill>,
}

/// Why [`SkillBuilder::build`] refused a skill.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InvalidSkill(String);

impl fmt::Display for InvalidSkill {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for InvalidSkill {}

impl Skill {
    /// Starts a skill that is made in code. It gets a `SKILL.md` that says the same.
    ///
    /// ```
    /// let skill = skills_runtime::Skill::builder("on-call", "Finds who is on call. Use when paging someone.")
    ///     .body("Read rota.csv, and name today's engineer.")
    ///     .resource("rota.csv", "day,team\nmonday,storage\n".as_bytes())
    ///     .build()?;
    /// assert_eq!(skill.resources().len(), 1);
    /// # Ok::<(), skills_runtime::InvalidSkill>(())
    /// ```
    pub fn builder(name: impl Into<String>, description: impl Into<String>) -> SkillBuilder {
        SkillBuilder {
            name: name.into().trim().into(),
            description: description.into().trim().into(),
            body: String::new(),
            license: None,
            compatibility: None,
            allowed_tools: Vec::new(),
            metadata: BTreeMap::new(),
            model_invocable: true,
            resources: BTreeMap::new(),
            vars: Vars::new(),
            origin: Origin::Code,
            location: None,
            base: None,
        }
    }

    /// Starts a changed copy of this skill. It keeps every key, resource and link that is not set
    /// again. Unless they are set, its origin is [`Origin::Code`] and it has no location.
    ///
    /// ```
    /// # static SKILLS: skills_runtime::Skills = skills_runtime::include_skills!("skills");
    /// let review = SKILLS.get("code-review").unwrap();
    /// let ours = review.to_builder().body("Review the code of {{team}}.").var("team", "storage").build()?;
    /// assert_eq!(ours.body(), "Review the code of storage.");
    /// assert!(ours.resource("references/checklist.md").is_some());
    /// # Ok::<(), skills_runtime::InvalidSkill>(())
    /// ```
    pub fn to_builder(&self) -> SkillBuilder {
        SkillBuilder {
            body: self.body().into(),
            model_invocable: self.is_model_invocable(),
            base: Some(self.clone()),
            ..Self::builder(self.name(), self.description())
        }
    }
}

impl SkillBuilder {
    /// Sets the instructions, in Markdown.
    pub fn body(self, body: impl Into<String>) -> Self {
        Self { body: body.into(), ..self }
    }

    /// Sets the description.
    pub fn description(self, description: impl Into<String>) -> Self {
        Self { description: description.into().trim().into(), ..self }
    }

    /// Fills `{{name}}` with `value` in the body, the frontmatter's values and each Markdown resource.
    pub fn var(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.vars.insert(name.into(), value.into());
        self
    }

    /// Sets `license`.
    pub fn license(self, license: impl Into<String>) -> Self {
        Self { license: Some(license.into()), ..self }
    }

    /// Sets `compatibility`.
    pub fn compatibility(self, compatibility: impl Into<String>) -> Self {
        Self { compatibility: Some(compatibility.into()), ..self }
    }

    /// Adds a tool to `allowed-tools`.
    pub fn allowed_tool(mut self, tool: impl Into<String>) -> Self {
        self.allowed_tools.push(tool.into());
        self
    }

    /// Sets one key of `metadata`.
    pub fn metadata(mut self, key: impl Into<String>, value: impl Into<String>) -> Self {
        self.metadata.insert(key.into(), value.into());
        self
    }

    /// Keeps the skill from the model, as `disable-model-invocation: true` does.
    pub fn hidden_from_model(self) -> Self {
        Self { model_invocable: false, ..self }
    }

    /// Sets the file at `path`, which is relative and has `/`. It is executable if it has a shebang.
    pub fn resource(
        mut self,
        path: impl Into<String>,
        contents: impl Into<Cow<'static, [u8]>>,
    ) -> Self {
        let path = path.into();
        let contents = contents.into();
        let executable = spec::has_shebang(&contents);
        self.resources.insert(path.clone(), OwnedFile::in_memory(path, contents, executable));
        self
    }

    /// Sets a file of `size` bytes that the host fetches itself. `fetch` is called at each read, on
    /// the thread that reads. If it fails, the model gets the tool error `unreadable`.
    pub fn lazy_resource(
        mut self,
        path: impl Into<String>,
        size: u64,
        fetch: impl Fn() -> io::Result<Vec<u8>> + Send + Sync + 'static,
    ) -> Self {
        let path = path.into();
        let contents = OwnedContents::Fetched(Arc::new(fetch));
        self.resources.insert(path.clone(), OwnedFile { path, size, executable: false, contents });
        self
    }

    /// Sets where the model and the user are told that the skill came from. It does not change
    /// the skill's rank in a registry.
    pub fn origin(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    /// Sets the path of its `SKILL.md` in the host's file system. The model is told of it, and this
    /// crate never opens it.
    pub fn location(self, skill_md: impl Into<PathBuf>) -> Self {
        Self { location: Some(skill_md.into()), ..self }
    }

    /// Makes the skill.
    ///
    /// # Errors
    ///
    /// If the name, the description or the compatibility breaks the specification, a resource's
    /// path is not a plain relative one, or a lazy resource has more than 64 MiB.
    pub fn build(self) -> Result<Skill, InvalidSkill> {
        match self.assemble() {
            Ok(skill) => Ok(Skill(Repr::Owned(Arc::new(skill)))),
            Err(problem) => {
                let name = text::shorten(&self.name, 100);
                Err(InvalidSkill(format!("cannot make the skill {name:?}: {problem}")))
            }
        }
    }

    /// The links of the base, and one to each other skill that the packed `frontmatter` requires.
    fn links(&self, frontmatter: &str) -> String {
        let inherited = self.base.iter().flat_map(Skill::links);
        let mut links: Vec<_> = inherited.map(|link| (link.skill, link.path.to_owned())).collect();
        for required in names_at(value::map(frontmatter), REQUIRES_SKILLS) {
            let is_it = |name| name == required || name::without_namespace(name) == required;
            if !links.iter().any(|(name, _)| is_it(name)) {
                links.push((required, format!("../{required}")));
            }
        }
        links.sort();
        value::strings(links.iter().flat_map(|(name, path)| [path, *name]))
    }

    fn assemble(&self) -> Result<OwnedSkill, String> {
        let description = self.fill_in(&self.description);
        self.check_fields(&description)?;
        let files = self.files()?;

        let frontmatter = self.frontmatter();
        let before_body = self.text_before_body(value::map(&frontmatter));
        let body = self.fill_in(&self.body).replace("\r\n", "\n");
        let tools: Vec<_> = self.all_tools().map(|tool| self.fill_in(tool)).collect();
        let base = self.base.as_ref();
        let shared = base.map(Skill::shared).unwrap_or_default();
        Ok(OwnedSkill {
            name: self.name.clone(),
            description,
            links: self.links(&frontmatter),
            frontmatter,
            allowed_tools: value::strings(tools.iter().map(String::as_str)),
            body_start: before_body.len(),
            text: before_body + &body,
            original: None,
            model_invocable: self.model_invocable,
            user_invocable: base.is_none_or(Skill::is_user_invocable),
            irregularity: None,
            category: base.and_then(Skill::category).unwrap_or_default().into(),
            files,
            shared: shared.into_iter().map(OwnedFile::from_resource).collect(),
            checkout: base.and_then(Skill::checkout),
            origin: self.origin,
            location: self.location.clone(),
        })
    }

    fn fill_in(&self, text: &str) -> String {
        let (filled, _) = vars::fill(text, &self.vars);
        filled
    }

    /// Checks the fields that were set here. Those of the base skill have been accepted before.
    fn check_fields(&self, description: &str) -> Result<(), String> {
        if self.base.is_none()
            && let Some(problem) = name::fault_in_code(&self.name)
        {
            return Err(format!("its name {problem}"));
        }
        let base_description = self.base.as_ref().map(Skill::description);
        if base_description != Some(description) {
            if description.is_empty() {
                return Err("its description is empty".into());
            }
            check_length("description", description, MAX_DESCRIPTION)?;
        }
        let compatibility = self.fill_in(self.compatibility.as_deref().unwrap_or_default());
        check_length("compatibility", &compatibility, MAX_COMPATIBILITY)
    }

    /// Whether `path` is a plain one that does not clash with another file, as `a` and `a/b` do.
    fn is_valid_resource_path(&self, path: &str) -> bool {
        let first_part = path.split('/').next().unwrap_or_default();
        path::is_plain(path)
            && !path.contains('\\')
            && !first_part.eq_ignore_ascii_case(SKILL_MD)
            && !path::folders(path).any(|folder| self.has_file(folder))
            && !self.base_has_folder(path)
    }

    fn has_file(&self, path: &str) -> bool {
        self.resources.contains_key(path)
            || self.base.as_ref().is_some_and(|base| base.resource(path).is_some())
    }

    fn base_has_folder(&self, folder: &str) -> bool {
        let is_inside = |path| path::inside(folder, path).is_some_and(|rest| !rest.is_empty());
        self.base_resources().any(|file| is_inside(file.path()))
    }

    fn base_resources(&self) -> impl Iterator<Item = Resource<'_>> {
        self.base.iter().flat_map(Skill::resources)
    }

    fn all_tools(&self) -> impl Iterator<Item = &str> {
        let of_base = self.base.iter().flat_map(Skill::allowed_tools);
        of_base.chain(self.allowed_tools.iter().map(String::as_str))
    }

    /// The resources that were set here and the other ones of the base skill, sorted by path.
    fn files(&self) -> Result<Vec<OwnedFile>, String> {
        for (path, file) in &self.resources {
            if !self.is_valid_resource_path(path) {
                return Err(format!("{path:?} is no path for a resource"));
            }
            if matches!(file.contents, OwnedContents::Fetched(_)) && file.size > MAX_FILE_SIZE {
                return Err(format!("{path:?} has more than {MAX_FILE_SIZE} bytes"));
            }
        }
        let mut by_path = self.resources.clone();
        for resource in self.base_resources() {
            by_path.entry(resource.path().into()).or_insert(OwnedFile::from_resource(resource));
        }
        for (path, file) in &mut by_path {
            if !self.vars.is_empty() && path::is_markdown(path) {
                file.fill(&self.vars)
                    .map_err(|error| format!("{path:?} cannot be read: {error}"))?;
            }
        }
        Ok(by_path.into_values().collect())
    }

    /// The packed frontmatter of the base skill, with each key that was set here.
    fn frontmatter(&self) -> String {
        let base = self.base.as_ref();
        let mut changes = Vec::new();

        // A copy of `sales:brief` keeps `name: brief`, since its source added the namespace.
        let base_name = base.and_then(|base| base.text_field("name"));
        let base_has_this_name = base_name.is_some_and(|written| {
            written == self.name || written == name::without_namespace(&self.name)
        });
        if !base_has_this_name {
            changes.push(Entry::text("name", &self.name));
        }
        let base_description = base.and_then(|base| base.text_field("description"));
        if base_description != Some(&self.description) {
            changes.push(Entry::text("description", &self.description));
        }
        if let Some(license) = &self.license {
            changes.push(Entry::text("license", license));
        }
        if let Some(compatibility) = &self.compatibility {
            changes.push(Entry::text("compatibility", compatibility));
        }
        if !self.allowed_tools.is_empty() {
            let content = value::strings(self.all_tools());
            changes.push(Entry { key: "allowed-tools", kind: ValueKind::List, content });
        }
        if !self.metadata.is_empty() {
            let entries = self.metadata.iter().map(|(key, text)| Entry::text(key, text));
            let content = changed_map(base.and_then(Skill::metadata), entries.collect());
            changes.push(Entry { key: "metadata", kind: ValueKind::Map, content });
        }
        if !self.model_invocable && base.is_none_or(Skill::is_model_invocable) {
            let content = "true".into();
            changes.push(Entry { key: DISABLE_MODEL_INVOCATION, kind: ValueKind::Bool, content });
        }
        let unfilled = changed_map(base.map(Skill::frontmatter), changes);
        filled_content(value::map(&unfilled), &self.vars)
    }

    /// `frontmatter` as YAML between its `---` lines.
    fn text_before_body(&self, frontmatter: Value) -> String {
        // A frontmatter that still says the same keeps its comments and layout.
        if let Some(base) = &self.base
            && base.irregularity().is_none()
            && base.frontmatter() == frontmatter
        {
            return format!("{}\n", base.text_before_body().trim_end_matches('\n'));
        }
        format!("---{}\n---\n", yaml(frontmatter, 0))
    }
}

fn check_length(key: &str, text: &str, max: usize) -> Result<(), String> {
    if text.chars().count() > max {
        return Err(format!("its {key} has more than {max} characters"));
    }
    Ok(())
}

/// A key to set in a map.
struct Entry<'a> {
    key: &'a str,
    kind: ValueKind,
    /// The text of its value, or the [packed](skills_core::value) children.
    content: String,
}

impl<'a> Entry<'a> {
    fn text(key: &'a str, text: &str) -> Self {
        Self { key, kind: ValueKind::String, content: text.into() }
    }
}

/// The packed entries of `base` with `changes` made. A new key goes at the end.
fn changed_map(base: Option<Value>, mut changes: Vec<Entry>) -> String {
    let base = base.unwrap_or(value::map(""));
    let mut out = String::new();
    for (typed_key, (key, old)) in base.keys().zip(base.entries()) {
        value::push(&mut out, typed_key.kind(), key);
        match changes.extract_if(.., |change| change.key == key).next() {
            Some(new) => value::push(&mut out, new.kind, &new.content),
            None => value::push(&mut out, old.kind(), &filled_content(old, &Vars::new())),
        }
    }
    for new in changes {
        value::push(&mut out, ValueKind::String, new.key);
        value::push(&mut out, new.kind, &new.content);
    }
    out
}

/// The text or the packed children of `node`, with `vars` filled into each value, but into no key.
fn filled_content(node: Value, vars: &Vars) -> String {
    if let Some(text) = node.as_str() {
        let (filled, _) = vars::fill(text, vars);
        return filled;
    }
    let mut out = String::new();
    for item in node.items() {
        value::push(&mut out, item.kind(), &filled_content(item, vars));
    }
    for (typed_key, (key, item)) in node.keys().zip(node.entries()) {
        value::push(&mut out, typed_key.kind(), key);
        value::push(&mut out, item.kind(), &filled_content(item, vars));
    }
    out
}

/// The YAML that follows a `:` or a `-`, with its lines at this depth. It is written here because a
/// default build has no YAML library.
fn yaml(node: Value, depth: usize) -> String {
    let new_line = format!("\n{}", "  ".repeat(depth));
    let mut lines = String::new();
    for item in node.items() {
        lines += &format!("{new_line}-{}", yaml(item, depth + 1));
    }
    for (typed_key, (key, item)) in node.keys().zip(node.entries()) {
        let key = if depth == 0 && is_bare_key(key) { key } else { &yaml(typed_key, depth) };
        lines += &format!("{new_line}{}:{}", key.trim_start(), yaml(item, depth + 1));
    }
    match (node.kind(), node.as_str()) {
        (ValueKind::String, Some(text)) => format!(" {}", yaml_string(text)),
        (_, Some(text)) => format!(" {text}"),
        (ValueKind::List, _) if lines.is_empty() => " []".into(),
        (ValueKind::Map, _) if lines.is_empty() => " {}".into(),
        _ => lines,
    }
}

/// Whether every parser reads `name` as text without quotes.
fn is_bare_key(name: &str) -> bool {
    name.len() > 1
        && name.chars().all(|c| c.is_ascii_lowercase() || matches!(c, '-' | '_'))
        && !name.starts_with('-')
        && name != "null"
        && value::parse_flag(name).is_none()
}
