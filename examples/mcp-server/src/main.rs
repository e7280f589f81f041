//! An MCP server that carries its skills in its binary.

mod http;

use std::collections::HashSet;
use std::error::Error;
use std::net::SocketAddr;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Mutex;

use clap::Parser;
use rmcp::ServiceExt;
use rmcp::model::Implementation;
use skills_mcp::{Omission, SkillsServer};
use skills_runtime::{Registry, Skills, Source, include_skills};

static SKILLS: Skills = include_skills!("skills");

/// Serves Agent Skills over MCP, on stdio unless --http is given. Diagnostics go to stderr.
#[derive(Parser)]
#[command(version)]
struct Options {
    /// Serve HTTP at /mcp on this loopback address, such as 127.0.0.1:8000 (port 0 picks a free one)
    #[arg(long, value_name = "ADDRESS", value_parser = http::loopback_address)]
    http: Option<SocketAddr>,

    /// Also serve the skills in this folder; may be repeated
    #[arg(long = "dir", value_name = "PATH")]
    dirs: Vec<PathBuf>,
}

#[tokio::main]
async fn main() -> ExitCode {
    match run(Options::parse()).await {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

async fn run(options: Options) -> Result<(), Box<dyn Error>> {
    let server = SkillsServer::new(load(&options.dirs)?)
        .with_server_info(Implementation::new(env!("CARGO_PKG_NAME"), env!("CARGO_PKG_VERSION")));
    let warn = warn_once();
    for omission in server.omissions() {
        warn(&omission);
    }
    let server = server.with_omission_handler(warn);

    if let Some(address) = options.http {
        return http::serve(server, address).await;
    }
    let running = server.serve(rmcp::transport::stdio()).await?;
    running.waiting().await?;
    Ok(())
}

fn load(dirs: &[PathBuf]) -> Result<Registry, Box<dyn Error>> {
    let registry = Registry::from(&SKILLS);
    for dir in dirs {
        // A broken skill is only reported, but a mistyped path should stop the server.
        dir.metadata().map_err(|error| format!("cannot read {}: {error}", dir.display()))?;
        let report = registry.load(Source::dir(dir))?;
        if !report.is_empty() {
            eprintln!("{report}");
        }
    }
    Ok(registry)
}

/// Every listing meets the same omissions again, and one line for each is enough.
fn warn_once() -> impl Fn(&Omission) + Send + Sync {
    let printed = Mutex::new(HashSet::new());
    move |omission| {
        let Ok(mut printed) = printed.lock() else { return };
        let is_new = printed.insert(omission.to_string());
        if is_new {
            eprintln!("warning: {omission}");
        }
    }
}
