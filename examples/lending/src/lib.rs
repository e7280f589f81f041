//! Works out when a lent book is due.

use serde::Deserialize;

/// The settings in `lending.toml`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    /// How many days a loan lasts.
    pub loan_days: u32,
}

impl Config {
    /// What to write on the slip for a loan.
    pub fn slip(&self, title: &str, borrower: &str) -> String {
        format!("{borrower} has {title} for {} days.", self.loan_days)
    }
}

#[cfg(doctest)]
skills_runtime::doctests!("skills");
