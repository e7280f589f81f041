//! Whether a case passed, and how that is told.

use serde_json::{Value, json};
use skills_core::escape::one_line;
use skills_core::text::shorten;

use super::cases::{Case, Expected};

const MAX_SHOWN_QUERY: usize = 100;

/// One attempt at a case.
pub struct Run {
    pub loaded: Vec<String>,
    /// Why it does not prove that nothing else would have loaded.
    pub unfinished: Option<String>,
}

pub struct Outcome {
    pub case: Case,
    pub runs: Vec<Run>,
    /// The share of runs from which a skill counts as triggered.
    pub threshold: f64,
}

impl Outcome {
    /// An unfinished run counts against the case, whichever way that is meant to go.
    pub fn has_passed(&self) -> bool {
        let reaches_threshold =
            |count: usize| count as f64 / self.runs.len() as f64 >= self.threshold;
        match self.case.expected {
            Expected::Own | Expected::Other(_) => reaches_threshold(self.triggered()),
            Expected::NotOwn | Expected::NoSkill => {
                !reaches_threshold(self.triggered() + self.unfinished_reasons().count())
            }
        }
    }

    /// Whether `run` loaded what the case is about.
    fn has_triggered(&self, run: &Run) -> bool {
        match &self.case.expected {
            Expected::Own | Expected::NotOwn => run.loaded.contains(&self.case.skill),
            Expected::Other(name) => run.loaded.contains(name),
            Expected::NoSkill => !run.loaded.is_empty(),
        }
    }

    fn triggered(&self) -> usize {
        self.runs.iter().filter(|run| self.has_triggered(run)).count()
    }

    /// Why each run that might yet have triggered is unfinished.
    fn unfinished_reasons(&self) -> impl Iterator<Item = &String> {
        self.runs
            .iter()
            .filter(|run| !self.has_triggered(run))
            .filter_map(|run| run.unfinished.as_ref())
    }

    pub fn json(&self) -> Value {
        let Case { skill, query, expected, file, .. } = &self.case;
        let mut case = json!({
            "skill": skill,
            "query": query,
            "should_trigger": *expected == Expected::Own,
            "passed": self.has_passed(),
            "winner": self.most_chosen_except(None),
            "runs": self.runs.len(),
            "triggered": self.runs.iter().filter(|run| run.loaded.contains(skill)).count(),
            "unfinished": self.unfinished_reasons().count(),
            "path": file,
        });
        match expected {
            Expected::Other(name) => case["expected_skill"] = name.as_str().into(),
            Expected::NoSkill => case["expected_skill"] = Value::Null,
            Expected::Own | Expected::NotOwn => {}
        }
        case
    }

    /// One line on a case that failed.
    pub fn failure(&self) -> String {
        let Case { query, file, .. } = &self.case;
        let mut what = match &self.case.expected {
            Expected::Own => self.why_not_loaded(&self.case.skill),
            Expected::Other(name) => self.why_not_loaded(name),
            Expected::NotOwn | Expected::NoSkill => self.why_not_left_alone(),
        };
        if self.runs.len() > 1 {
            what += &format!(" (loaded in {} of {} runs)", self.triggered(), self.runs.len());
        }
        format!("FAIL {file}: {what}: {}", shorten(&one_line(query), MAX_SHOWN_QUERY))
    }

    fn why_not_loaded(&self, wanted: &str) -> String {
        if let Some(winner) = self.most_chosen_except(Some(wanted)) {
            format!("`{wanted}` lost to `{winner}`")
        } else if let Some(reason) = self.unfinished_reasons().next() {
            format!("nothing is proved, because {reason}")
        } else {
            format!("`{wanted}` was not chosen, nor was any other skill")
        }
    }

    fn why_not_left_alone(&self) -> String {
        if self.triggered() == 0
            && let Some(reason) = self.unfinished_reasons().next()
        {
            return format!("nothing is proved, because {reason}");
        }
        if self.case.expected == Expected::NoSkill
            && let Some(winner) = self.most_chosen_except(None)
        {
            return format!("`{winner}` was chosen, and no skill should be");
        }
        format!("`{}` was chosen, and should not be", self.case.skill)
    }

    /// The skill that the runs loaded most often. Of equals, it is the first that was loaded.
    fn most_chosen_except(&self, except: Option<&str>) -> Option<&String> {
        let mut loaded: Vec<_> = self.runs.iter().flat_map(|run| &run.loaded).collect();
        loaded.retain(|name| Some(name.as_str()) != except);
        let count = |name: &&String| loaded.iter().filter(|other| *other == name).count();
        // `max_by_key` takes the last of equals.
        loaded.iter().copied().rev().max_by_key(count)
    }
}
