//! Prints the slip for a loan.

use std::error::Error;
use std::fs;
use std::path::PathBuf;

use clap::Parser;
use lending::Config;

#[derive(Parser)]
enum Cli {
    /// Lend a book
    Lend {
        title: String,
        /// The borrower
        #[arg(long)]
        to: String,
        /// The file of settings
        #[arg(long, default_value = "lending.toml")]
        config: PathBuf,
    },
}

fn main() -> Result<(), Box<dyn Error>> {
    let Cli::Lend { title, to, config } = Cli::parse();
    let text =
        fs::read_to_string(&config).map_err(|error| format!("{}: {error}", config.display()))?;
    let settings: Config = toml::from_str(&text)?;
    println!("{}", settings.slip(&title, &to));
    Ok(())
}

#[test]
fn the_skill_matches_the_program() {
    use clap::CommandFactory;

    skills_clap::Check::new(Cli::command())
        .with_files(["skills"])
        .with_blocks("toml", |text| toml::from_str::<Config>(text))
        .run()
        .assert_ok();
}
