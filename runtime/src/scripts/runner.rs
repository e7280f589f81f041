//! What the host allows a script, and how it is asked.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;
use std::time::Duration;
use std::{env, fmt, io};

use super::process::{self, Run};
use super::tree::Trees;
use crate::callback::Callback;
use crate::skill::Skill;

/// Few programs start without these.
const INHERITED: [&str; 2] = ["PATH", "SYSTEMROOT"];

type Approve = dyn Fn(&ScriptRequest) -> bool + Send + Sync;

/// Runs skills' scripts for a [conversation](crate::Conversation::with_scripts).
///
/// **It is no sandbox.** An approved script can do all that your program can. The runner only
/// limits which files start, and for how long they run.
///
/// ```
/// use std::time::Duration;
/// use skills_runtime::{Origin, Registry, ScriptRunner};
///
/// let runner = ScriptRunner::new(|request| request.skill().origin() == Origin::BuiltIn)
///     .with_env([("LANG", "C.UTF-8")])
///     .with_time_limit(Duration::from_secs(10));
/// let conversation = Registry::new().conversation().with_scripts(runner);
/// assert!(conversation.handles("run_skill_script"));
/// ```
#[derive(Clone)]
#[must_use]
pub struct ScriptRunner {
    approve: Callback<Approve>,
    env: BTreeMap<OsString, OsString>,
    pub(crate) working_dir: Option<PathBuf>,
    pub(crate) time_limit: Duration,
    max_output_bytes: usize,
    trees: Arc<Trees>,
}

impl ScriptRunner {
    /// A runner that calls `approve` before each run, on the thread of the tool call.
    pub fn new(approve: impl Fn(&ScriptRequest) -> bool + Send + Sync + 'static) -> Self {
        Self {
            approve: Callback::new(Arc::new(approve)),
            env: INHERITED
                .into_iter()
                .filter_map(|name| Some((name.into(), env::var_os(name)?)))
                .collect(),
            working_dir: None,
            time_limit: Duration::from_secs(60),
            max_output_bytes: 64 * 1024,
            trees: Arc::default(),
        }
    }

    /// Adds to the environment of scripts. Of your own, they get only `PATH` and `SYSTEMROOT`.
    pub fn with_env(
        mut self,
        variables: impl IntoIterator<Item = (impl Into<OsString>, impl Into<OsString>)>,
    ) -> Self {
        self.env.extend(variables.into_iter().map(|(name, value)| (name.into(), value.into())));
        self
    }

    /// Sets the folder that scripts run in. The default is the skill's folder in the cache, or
    /// without a cache a copy that is deleted afterwards.
    pub fn with_working_dir(self, dir: impl Into<PathBuf>) -> Self {
        Self { working_dir: Some(dir.into()), ..self }
    }

    /// Sets how long a script may run. The default is a minute.
    pub fn with_time_limit(self, time_limit: Duration) -> Self {
        Self { time_limit, ..self }
    }

    /// Sets how much of the start of its output the model gets. The default is 64 KiB.
    pub fn with_max_output_bytes(self, max_output_bytes: usize) -> Self {
        Self { max_output_bytes, ..self }
    }

    /// Ends the scripts that this runner and its clones are running. Call it on Ctrl-C, which does
    /// not reach them.
    pub fn stop_all(&self) {
        self.trees.end_all();
    }

    pub(crate) fn approves(&self, request: &ScriptRequest) -> bool {
        (self.approve)(request)
    }

    /// Runs `command` in the scripts' environment, and keeps at most `room` bytes of output.
    pub(crate) fn run(&self, mut command: Command, room: usize) -> io::Result<Run> {
        command.env_clear().envs(&self.env);
        process::run(command, &self.trees, self.time_limit, self.max_output_bytes.min(room))
    }
}

/// It leaves out the environment, which may hold keys.
impl fmt::Debug for ScriptRunner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ScriptRunner").field("time_limit", &self.time_limit).finish_non_exhaustive()
    }
}

/// A script that the model wants to run. It displays on one line that is safe to show the user.
#[derive(Clone, Copy, Debug)]
pub struct ScriptRequest<'a> {
    pub(crate) skill: &'a Skill,
    pub(crate) path: &'a str,
    pub(crate) args: &'a [&'a str],
}

impl<'a> ScriptRequest<'a> {
    /// The skill that has the script.
    #[must_use]
    pub fn skill(&self) -> &'a Skill {
        self.skill
    }

    /// The script's path in the skill.
    #[must_use]
    pub fn path(&self) -> &'a str {
        self.path
    }

    /// Its arguments, as the model wrote them.
    #[must_use]
    pub fn args(&self) -> &'a [&'a str] {
        self.args
    }
}

impl fmt::Display for ScriptRequest<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // `{:?}` spells out line breaks and invisible characters.
        let Self { skill, path, args } = self;
        write!(
            f,
            "{path:?} of the {} skill {:?}, with the arguments {args:?}",
            skill.origin(),
            skill.name()
        )
    }
}
