//! Skills made in code, from fields.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fmt, io};

use skills_core::spec::{
    self, DISABLE_MODEL_INVOCATION, MAX_COMPATIBILITY, MAX_DESCRIPTION, MAX_FILE_SIZE, SKILL_MD,
    USER_INVOCABLE,
};
use skills_core::value::{self, ValueKind};
use skills_core::vars::{self, Vars};
use skills_core::{name, path, text};

use super::fields::Node;
use super::handle::{Origin, Owned, Repr, Skill};
use super::resource::{Contents, Fetch, OwnedFile};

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
    user_invocable: bool,
    resources: BTreeMap<String, OwnedFile>,
    vars: Vars,
    origin: Origin,
    location: Option<PathBuf>,
    /// The skill that gives whatever is not set.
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
            user_invocable: true,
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
            user_invocable: self.is_user_invocable(),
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

    /// Keeps the skill from the user's `/name`, as `user-invocable: false` does.
    pub fn hidden_from_user(self) -> Self {
        Self { user_invocable: false, ..self }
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
        let contents = Contents::Fetched(Fetch::new(Arc::new(fetch)));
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
        let refuse = |fault| {
            InvalidSkill(format!(
                "cannot make the skill {:?}: {fault}",
                text::shorten(&self.name, 100)
            ))
        };
        let fill = |text: &str| vars::fill(text, &self.vars).0;
        let description = fill(&self.description);
        self.check_fields(&description).map_err(refuse)?;
        self.check_resources().map_err(refuse)?;
        let files = self.files().map_err(refuse)?;
        let (base, frontmatter) = (self.base.as_ref(), self.frontmatter());
        // While the frontmatter says the same, it keeps its comments and layout.
        let head = match base.filter(|base| {
            base.irregularity().is_none() && Node::of(base.frontmatter()) == frontmatter
        }) {
            Some(base) => format!(
                "{}\n",
                base.text()[..base.text().len() - base.body().len()].trim_end_matches('\n')
            ),
            None => format!("---{}\n---\n", frontmatter.yaml(0)),
        };
        let tools: Vec<_> = self.all_tools().map(fill).collect();
        Ok(Skill(Repr::Shared(Arc::new(Owned {
            name: self.name.clone(),
            description,
            frontmatter: frontmatter.pack(),
            allowed_tools: value::strings(tools.iter().map(String::as_str)),
            body_start: head.len(),
            text: head + &fill(&self.body).replace("\r\n", "\n"),
            original: None,
            model_invocable: self.model_invocable,
            user_invocable: self.user_invocable,
            irregularity: None,
            category: base.and_then(Skill::category).unwrap_or_default().into(),
            links: base.map(Skill::packed_links).unwrap_or_default().into(),
            files,
            shared: base.iter().flat_map(|base| base.shared()).map(OwnedFile::like).collect(),
            checkout: base.and_then(Skill::checkout),
            origin: self.origin,
            location: self.location.clone(),
        }))))
    }

    /// Checks the fields that were set here. The others have been accepted before.
    fn check_fields(&self, description: &str) -> Result<(), String> {
        if self.base.is_none()
            && let Some(fault) = name::fault_in_code(&self.name)
        {
            return Err(format!("its name {fault}"));
        }
        if self.base.as_ref().is_none_or(|base| base.description() != description) {
            if description.is_empty() {
                return Err("its description is empty".into());
            }
            check_length("description", description, MAX_DESCRIPTION)?;
        }
        let compatibility = self.compatibility.as_deref().unwrap_or_default();
        check_length("compatibility", compatibility, MAX_COMPATIBILITY)
    }

    fn check_resources(&self) -> Result<(), String> {
        for (path, file) in &self.resources {
            if !self.is_free_path(path) {
                return Err(format!("{path:?} is no path for a resource"));
            }
            if matches!(file.contents, Contents::Fetched(_)) && file.size > MAX_FILE_SIZE {
                return Err(format!("{path:?} has more than {MAX_FILE_SIZE} bytes"));
            }
        }
        Ok(())
    }

    /// Whether `path` is a plain one, that is neither inside a file nor the name of a folder.
    fn is_free_path(&self, path: &str) -> bool {
        let base = self.base.as_ref();
        let is_file = |path: &str| {
            self.resources.contains_key(path)
                || base.is_some_and(|base| base.resource(path).is_some())
        };
        let mut kept = base.iter().flat_map(|base| base.resources());
        let is_folder =
            kept.any(|file| path::inside(path, file.path()).is_some_and(|rest| !rest.is_empty()));
        let first = path.split('/').next().unwrap_or_default();
        path::is_plain(path)
            && !path.contains('\\')
            && !first.eq_ignore_ascii_case(SKILL_MD)
            && !path::folders(path).any(is_file)
            && !is_folder
    }

    fn all_tools(&self) -> impl Iterator<Item = &str> {
        self.base
            .iter()
            .flat_map(Skill::allowed_tools)
            .chain(self.allowed_tools.iter().map(String::as_str))
    }

    fn files(&self) -> Result<Vec<OwnedFile>, String> {
        let kept = self.base.iter().flat_map(Skill::resources).map(OwnedFile::like);
        let all = kept.chain(self.resources.values().cloned());
        let by_path: BTreeMap<_, _> = all.map(|file| (file.path.clone(), file)).collect();
        let mut files = Vec::new();
        for (path, mut file) in by_path {
            if !self.vars.is_empty() && path::is_markdown(&path) {
                file.fill(&self.vars)
                    .map_err(|error| format!("{path:?} cannot be read: {error}"))?;
            }
            files.push(file);
        }
        Ok(files)
    }

    fn frontmatter(&self) -> Node {
        let base = self.base.as_ref();
        let mut map = base.map_or(Node::Map(Vec::new()), |base| Node::of(base.frontmatter()));
        let written_name = base.and_then(|base| base.text_field("name"));
        // A namespace is given by the source, and is no part of the file.
        let has_name = written_name == Some(name::without_namespace(&self.name));
        let texts = [
            ("name", if has_name { None } else { Some(&self.name) }, written_name),
            (
                "description",
                Some(&self.description),
                base.and_then(|base| base.text_field("description")),
            ),
            ("license", self.license.as_ref(), None),
            ("compatibility", self.compatibility.as_ref(), None),
        ];
        for (key, text, kept) in texts {
            if let Some(text) = text.filter(|text| Some(text.as_str()) != kept) {
                map.set(key, Node::text(text));
            }
        }
        if !self.allowed_tools.is_empty() {
            map.set("allowed-tools", Node::List(self.all_tools().map(Node::text).collect()));
        }
        if !self.metadata.is_empty() {
            let mut metadata =
                base.and_then(Skill::metadata).map_or(Node::Map(Vec::new()), Node::of);
            self.metadata.iter().for_each(|(key, text)| metadata.set(key, Node::text(text)));
            map.set("metadata", metadata);
        }
        if !self.model_invocable && base.is_none_or(Skill::is_model_invocable) {
            map.set(DISABLE_MODEL_INVOCATION, Node::Scalar(ValueKind::Bool, "true".into()));
        }
        if !self.user_invocable && base.is_none_or(Skill::is_user_invocable) {
            map.set(USER_INVOCABLE, Node::Scalar(ValueKind::Bool, "false".into()));
        }
        map.fill(&self.vars);
        map
    }
}

fn check_length(key: &str, text: &str, max: usize) -> Result<(), String> {
    if text.chars().count() > max {
        return Err(format!("its {key} has more than {max} characters"));
    }
    Ok(())
}
