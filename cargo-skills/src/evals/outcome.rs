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
    pub doubt: Option<String>,
}

pub struct Outcome {
    pub case: Case,
    pub runs: Vec<Run>,
    /// The share of runs from which a skill counts as triggered.
    pub threshold: f64,
}

impl Outcome {
    /// A run in doubt counts against the case, whichever way that is meant to go.
    pub fn has_passed(&self) -> bool {
        let reaches_threshold =
            |count: usize| count as f64 / self.runs.len() as f64 >= self.threshold;
        match self.case.expected {
            Expected::Own | Expected::Other(_) => reaches_threshold(self.triggered()),
            Expected::NotOwn | Expected::NoSkill => {
                !reaches_threshold(self.triggered() + self.doubts().count())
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

    /// Those of the runs that might yet have triggered.
    fn doubts(&self) -> impl Iterator<Item = &String> {
        self.runs.iter().filter(|run| !self.has_triggered(run)).filter_map(|run| run.doubt.as_ref())
    }

    pub fn json(&self) -> Value {
        let Case { skill, query, expected, file } = &self.case;
        let mut case = json!({
            "skill": skill,
            "query": query,
            "should_trigger": *expected == Expected::Own,
            "passed": self.has_passed(),
            "winner": self.most_chosen_except(""),
            "runs": self.runs.len(),
            "triggered": self.runs.iter().filter(|run| run.loaded.contains(skill)).count(),
            "unfinished": self.doubts().count(),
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
        let mut what = self.what_went_wrong();
        if self.runs.len() > 1 {
            what += &format!(" (loaded in {} of {} runs)", self.triggered(), self.runs.len());
        }
        format!("FAIL {file}: {what}: {}", shorten(&one_line(query), MAX_SHOWN_QUERY))
    }

    fn what_went_wrong(&self) -> String {
        let own = &self.case.skill;
        let wanted = match &self.case.expected {
            Expected::Own => Some(own),
            Expected::Other(name) => Some(name),
            Expected::NotOwn | Expected::NoSkill => None,
        };
        let winner = self.most_chosen_except(wanted.map_or("", String::as_str));
        let doubt = self.doubts().next().filter(|_| self.triggered() == 0 || wanted.is_some());
        match (wanted, winner, doubt) {
            (Some(wanted), Some(winner), _) => format!("`{wanted}` lost to `{winner}`"),
            (_, _, Some(doubt)) => format!("nothing is proved, because {doubt}"),
            (Some(wanted), None, None) => {
                format!("`{wanted}` was not chosen, nor was any other skill")
            }
            (None, Some(winner), None) if self.case.expected == Expected::NoSkill => {
                format!("`{winner}` was chosen, and no skill should be")
            }
            (None, _, None) => format!("`{own}` was chosen, and should not be"),
        }
    }

    /// Of equals, it is the first that was loaded.
    fn most_chosen_except(&self, except: &str) -> Option<&String> {
        let all = self.runs.iter().flat_map(|run| &run.loaded).filter(|name| *name != except);
        all.clone().rev().max_by_key(|name| all.clone().filter(|other| other == name).count())
    }
}
