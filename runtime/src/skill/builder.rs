//! Skills made in code, from fields.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use skills_core::spec::{
    self, DISABLE_MODEL_INVOCATION, MAX_COMPATIBILITY, MAX_DESCRIPTION, SKILL_MD, USER_INVOCABLE,
};
use skills_core::value::{self, ValueKind};
use skills_core::{escape, name, path, text};

use super::handle::{Origin, Owned, Repr, Skill};
use super::resource::{Contents, OwnedFile};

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
    resources: BTreeMap<String, Cow<'static, [u8]>>,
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
        }
    }
}

impl SkillBuilder {
    /// Sets the instructions, in Markdown.
    pub fn body(self, body: impl Into<String>) -> Self {
        Self { body: body.into(), ..self }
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
        self.resources.insert(path.into(), contents.into());
        self
    }

    /// Makes the skill.
    ///
    /// # Errors
    ///
    /// If the name, the description or the compatibility breaks the specification, or a resource's
    /// path is not a plain relative one.
    pub fn build(self) -> Result<Skill, InvalidSkill> {
        if let Some(fault) = self.fault() {
            return Err(InvalidSkill(format!(
                "cannot make the skill {:?}: {fault}",
                text::shorten(&self.name, 100)
            )));
        }
        let Frontmatter { yaml, packed } = self.frontmatter();
        let head = format!("---\n{yaml}---\n");
        let files = self.resources.into_iter().map(|(path, contents)| OwnedFile {
            path,
            size: contents.len() as u64,
            executable: spec::has_shebang(&contents),
            contents: Contents::Memory(contents),
        });
        Ok(Skill(Repr::Shared(Arc::new(Owned {
            name: self.name,
            description: self.description,
            frontmatter: packed,
            allowed_tools: value::strings(self.allowed_tools.iter().map(String::as_str)),
            body_start: head.len(),
            text: head + &self.body.replace("\r\n", "\n"),
            original: None,
            model_invocable: self.model_invocable,
            user_invocable: self.user_invocable,
            irregularity: None,
            files: files.collect(),
            origin: Origin::Code,
            location: None,
        }))))
    }

    fn fault(&self) -> Option<String> {
        let too_long = |key, text: &str, max| {
            (text.chars().count() > max)
                .then(|| format!("its {key} has more than {max} characters"))
        };
        let is_bad = |path: &&String| {
            !path::is_plain(path)
                || path.contains('\\')
                || path.split('/').next().is_some_and(|first| first.eq_ignore_ascii_case(SKILL_MD))
                || path::folders(path).any(|folder| self.resources.contains_key(folder))
        };
        name::fault_in_code(&self.name)
            .map(|fault| format!("its name {fault}"))
            .or_else(|| self.description.is_empty().then(|| "its description is empty".into()))
            .or_else(|| too_long("description", &self.description, MAX_DESCRIPTION))
            .or_else(|| too_long("compatibility", self.compatibility.as_ref()?, MAX_COMPATIBILITY))
            .or_else(|| {
                Some(format!("{:?} is no path for a resource", self.resources.keys().find(is_bad)?))
            })
    }

    fn frontmatter(&self) -> Frontmatter {
        let mut out = Frontmatter::default();
        let texts = [
            ("name", Some(&self.name)),
            ("description", Some(&self.description)),
            ("license", self.license.as_ref()),
            ("compatibility", self.compatibility.as_ref()),
        ];
        for (key, text) in texts {
            if let Some(text) = text {
                out.push(key, ValueKind::String, text, &format!(" {}", escape::yaml_string(text)));
            }
        }
        if !self.allowed_tools.is_empty() {
            let tools = self.allowed_tools.iter().map(String::as_str);
            let yaml: String =
                tools.clone().map(|tool| format!("\n  - {}", escape::yaml_string(tool))).collect();
            out.push("allowed-tools", ValueKind::List, &value::strings(tools), &yaml);
        }
        if !self.metadata.is_empty() {
            let line = |(key, value): (&String, &String)| {
                format!("\n  {}: {}", escape::yaml_string(key), escape::yaml_string(value))
            };
            let nodes =
                value::strings(self.metadata.iter().flat_map(|(key, value)| [key.as_str(), value]));
            out.push(
                "metadata",
                ValueKind::Map,
                &nodes,
                &self.metadata.iter().map(line).collect::<String>(),
            );
        }
        if !self.model_invocable {
            out.push(DISABLE_MODEL_INVOCATION, ValueKind::Bool, "true", " true");
        }
        if !self.user_invocable {
            out.push(USER_INVOCABLE, ValueKind::Bool, "false", " false");
        }
        out
    }
}

/// The same entries as YAML and as a tree, since there may be no parser to make one from the other.
#[derive(Default)]
struct Frontmatter {
    yaml: String,
    packed: String,
}

impl Frontmatter {
    fn push(&mut self, key: &str, kind: ValueKind, content: &str, yaml: &str) {
        self.yaml += &format!("{key}:{yaml}\n");
        value::push(&mut self.packed, ValueKind::String, key);
        value::push(&mut self.packed, kind, content);
    }
}
