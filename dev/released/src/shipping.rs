//! Writes skills to disk.

use std::error::Error;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use skills_runtime::install::Installer;
use skills_runtime::{Client, Conversation, Registry, cache, project_root};

use crate::SKILLS;

pub fn extract() -> io::Result<Conversation> {
    let cache: PathBuf = cache::user_dir("my-agent").ok_or(io::ErrorKind::NotFound)?;
    for skill in &SKILLS {
        println!("{}", skill.extract(&cache)?.display());
    }
    cache::prune(&cache, SKILLS, Duration::from_secs(86_400))?;
    Ok(Registry::from(&SKILLS).conversation().with_cache_dir(cache))
}

pub fn install() -> Result<(), Box<dyn Error>> {
    let dir = Client::Claude.project_dir(project_root("."));
    let installer = Installer::new("my-tool", dir).with_version("1.2.0".parse()?);
    for skill in &SKILLS {
        println!("{}", installer.status(skill)?);
        println!("{}", installer.install(skill)?);
        println!("{}", installer.refresh(skill)?);
    }
    Ok(())
}

pub fn uninstall() -> io::Result<()> {
    let dir = Client::Agents.user_dir().ok_or(io::ErrorKind::NotFound)?;
    let installer = Installer::new("my-tool", dir).force();
    for name in installer.installed()? {
        println!("{}", installer.uninstall(&name)?);
    }
    Ok(())
}

pub fn follow_requirements(installer: &Installer) -> io::Result<()> {
    println!("{:?}", installer.refresh_all(SKILLS)?);
    println!("{:?}", installer.retire_all(SKILLS, &installer.installed()?)?);
    println!("{}", installer.retire("old-name")?);
    println!("{:?}", installer.uninstall_all(SKILLS, &["notes".into()])?);
    for skill in SKILLS.with_required("notes") {
        println!("{}", Client::Claude.exposes(skill));
    }
    Ok(())
}
