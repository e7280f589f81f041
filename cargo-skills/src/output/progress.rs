//! Shows long work on standard error, if that is a terminal. Each display goes when it is dropped.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use skills_core::escape::terminal_line;

/// For `length` steps, as in "Packing 3/20".
pub fn counter(verb: &str, length: usize) -> ProgressBar {
    styled(ProgressBar::new(length as u64), "{msg} {pos}/{len}", verb)
}

/// For steps that may each take long, as in "Testing 3/20 41s". The time shows that it is alive.
pub fn timed_counter(verb: &str, length: usize) -> ProgressBar {
    let counter = styled(ProgressBar::new(length as u64), "{msg} {pos}/{len} {elapsed}", verb);
    counter.enable_steady_tick(Duration::from_millis(500));
    counter
}

/// For work of unknown length.
pub fn spinner(message: &str) -> ProgressBar {
    let spinner = styled(ProgressBar::new_spinner(), "{msg} {elapsed}", message);
    spinner.enable_steady_tick(Duration::from_millis(500));
    spinner
}

fn styled(bar: ProgressBar, template: &str, message: &str) -> ProgressBar {
    bar.with_style(ProgressStyle::with_template(template).expect("the template is valid"))
        .with_message(terminal_line(message).into_owned())
        .with_finish(ProgressFinish::AndClear)
}
