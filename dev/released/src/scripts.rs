//! Lets the model run a skill's scripts.

use std::time::Duration;

use skills_runtime::{Registry, ScriptRunner};

use crate::share;

pub fn run_scripts() {
    let runner = ScriptRunner::new(|request| {
        eprintln!("Refused: {request}");
        false
    })
    .with_env([("LANG", "C.UTF-8")])
    .with_time_limit(Duration::from_secs(30))
    .with_interpreter("py", ["python3"])
    .with_working_dir("work")
    .with_max_output_bytes(4096);

    share(Registry::new().conversation().with_scripts(runner.clone()));
    std::thread::spawn(move || runner.stop_all());
}
