//! Whether a case passed, and how that is told.

use serde_json::{Value, json};
use skills_core::escape::one_line;
use skills_core::text::shorten;

use super::cases::Case;

const MAX_SHOWN_QUERY: usize = 100;

pub struct Outcome {
    pub case: Case,
    /// For each run, the skills that were chosen.
    pub runs: Vec<Vec<String>>,
    /// The share of runs from which the skill counts as triggered.
    pub threshold: f64,
}

impl Outcome {
    pub fn has_passed(&self) -> bool {
        let rate = self.triggered() as f64 / self.runs.len() as f64;
        (rate >= self.threshold) == self.case.should_trigger
    }

    pub fn json(&self) -> Value {
        let Case { skill, query, should_trigger, file } = &self.case;
        json!({
            "skill": skill,
            "query": query,
            "should_trigger": should_trigger,
            "passed": self.has_passed(),
            "winner": self.most_chosen(|_| true),
            "runs": self.runs.len(),
            "triggered": self.triggered(),
            "path": file,
        })
    }

    /// One line on a case that failed.
    pub fn failure(&self) -> String {
        let Case { skill, query, should_trigger, file } = &self.case;
        let instead = match self.most_chosen(|name| name != skill) {
            _ if !should_trigger => "was chosen, and should not be".into(),
            Some(winner) => format!("lost to `{winner}`"),
            None => "was not chosen, nor was any other skill".into(),
        };
        let rate = match self.runs.len() {
            1 => String::new(),
            runs => format!(" (loaded in {} of {runs} runs)", self.triggered()),
        };
        format!(
            "FAIL {file}: `{skill}` {instead}{rate}: {}",
            shorten(&one_line(query), MAX_SHOWN_QUERY)
        )
    }

    fn triggered(&self) -> usize {
        self.runs.iter().filter(|chosen| chosen.contains(&self.case.skill)).count()
    }

    fn most_chosen(&self, is_wanted: impl Fn(&String) -> bool) -> Option<&String> {
        let all = self.runs.iter().flatten().filter(|name| is_wanted(name));
        all.clone().rev().max_by_key(|name| all.clone().filter(|other| other == name).count())
    }
}
