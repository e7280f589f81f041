//! `include_skills!`: checked skills as static data.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use skills_core::catalog::{self, Format};
use skills_core::path;
use skills_read::config::Root;
use skills_read::fs::FileSystem;
use skills_read::load::UsableSkill;
use skills_read::text_file::TextFile;

use crate::file_table::{FileRanges, FileTable, include_bytes, is_watchable, literal, path_text};
use crate::input::{Build, Request};
use crate::load::{Loaded, load};
use crate::messages;

pub(crate) fn expand(input: TokenStream, build: &Build) -> TokenStream {
    let request = match syn::parse2::<Request>(input) {
        Ok(request) => request,
        Err(error) => return messages::misuse(&error),
    };
    // An editor needs only the type, and a finding there would stay after the skill is corrected.
    let loaded = if build.is_editor { Loaded::default() } else { load(&request, build) };
    let warnings = messages::warnings(&loaded.messages.warnings, request.span());
    let value = expression(&request, build, &loaded).unwrap_or_else(|errors| errors);
    quote!({ #warnings #value })
}

/// An expression of type `Skills`, or one that raises all the errors that keep the skills from being embedded.
pub(crate) fn expression(
    request: &Request,
    build: &Build,
    loaded: &Loaded,
) -> Result<TokenStream, TokenStream> {
    if !loaded.messages.errors.is_empty() {
        return Err(messages::errors(&loaded.messages.errors, request.span()));
    }
    statics(request, build, loaded).map_err(|error| messages::errors(&[error], request.span()))
}

fn statics(request: &Request, build: &Build, loaded: &Loaded) -> Result<TokenStream, String> {
    let Loaded { skills, settings, .. } = loaded;
    let mut table = FileTable::new(skills, settings.package_dir());
    table.make_blobs(build.fs, settings.compress && request.is_release && request.can_inflate)?;
    let mut records = Vec::new();
    for (skill, ranges) in skills.iter().zip(&table.ranges) {
        records.push(embedded_skill(skill, ranges, settings.package_dir())?);
    }

    let runtime = &request.runtime;
    let blobs = &table.blobs;
    let watched = watched_files(loaded, &table)?;
    // Setting a variable that a default now stands in for must cause a rebuild too.
    let variables = settings.variables.keys().chain(&settings.unset_variables);
    let files = table.embedded_files()?;
    let file_count = files.len();
    let skill_count = skills.len();
    let checkout = project_marks(build, loaded).unwrap_or(quote!(p::None));
    let catalogs = [Format::Xml, Format::Markdown, Format::List].map(|format| {
        catalog::render(format, skills.iter().filter_map(UsableSkill::catalog_entry))
    });
    let origin = if request.is_release { quote!(p::None) } else { macro_call(loaded)? };
    Ok(quote!({
        #[allow(unused_imports)]
        use #runtime::__private::{self as p, EmbeddedFile, EmbeddedSkill, bytes, text};
        #(#blobs)*
        // rustc watches only what is included, and an unused constant adds nothing to the binary.
        // It is one item, because name resolution is quadratic in macros that expand to items.
        const _: &[&[u8]] = &[#(#watched),*];
        #(const _: ::core::option::Option<&str> = ::core::option_env!(#variables);)*
        // One table for all the skills, because rustc is quadratic in the borrows of one static.
        // It is a static of its own, or rustc would walk it again for each skill that points at it.
        static FILES: &[EmbeddedFile] = &TABLE;
        static TABLE: [EmbeddedFile; #file_count] = [#(#files),*];
        #[allow(dead_code)]
        static USUAL: EmbeddedSkill =
            EmbeddedSkill { files: FILES, checkout: #checkout, ..p::USUAL };
        static RECORDS: [EmbeddedSkill; #skill_count] = [#(#records),*];
        // Behind a reference, or rustc emits drop code for it, which links in the whole runtime.
        static SKILLS: &[p::Skill; #skill_count] = &p::handles(&RECORDS);
        p::skills(
            SKILLS,
            [#(#catalogs),*],
            #origin,
            [::core::option_env!("CARGO_PKG_NAME"), ::core::option_env!("CARGO_PKG_VERSION")]
        )
    }))
}

/// Includes each file that the result depends on, and that rustc would not see otherwise.
fn watched_files(loaded: &Loaded, table: &FileTable) -> Result<Vec<TokenStream>, String> {
    let mut files = BTreeSet::from_iter(&table.unincluded);
    for skill in &loaded.skills {
        if !skill.source.filled_vars.is_empty() {
            files.insert(&skill.source.path);
        }
    }
    files.extend(&loaded.settings.manifests);
    files.extend(&loaded.watched);
    files.into_iter().filter(|path| is_watchable(path)).map(|path| include_bytes(path)).collect()
}

/// Where the skills came from, for `Registry::live`.
fn macro_call(Loaded { settings, sources, .. }: &Loaded) -> Result<TokenStream, String> {
    let package_dir = path_text(settings.package_dir())?;
    let variables = settings.variables.iter().map(|(name, value)| quote!((#name, #value)));
    Ok(quote!(p::Some(&p::MacroCall {
        package_dir: #package_dir,
        dirs: &[#(#sources),*],
        variables: &[#(#variables),*]
    })))
}

/// Where the sources are in the project, so that an installer never writes to them. Each has the
/// paths to the manifest and to itself from the folder that has both: `("app/Cargo.toml", "skills")`.
fn project_marks(build: &Build, loaded: &Loaded) -> Option<TokenStream> {
    let package = (build.variable)("CARGO_PKG_NAME")?;
    let package_dir = build.fs.resolve(loaded.settings.package_dir()).ok()?;
    let has = |dir: &Path, name| build.fs.metadata(&dir.join(name)).is_ok();
    let mut sources = Vec::new();
    for source in real_sources(build.fs, loaded) {
        // A path that starts outside the project would show the build machine's folders.
        if let Some(top) = package_dir.ancestors().find(|above| source.starts_with(above))
            && (has(top, "Cargo.toml") || has(top, ".git"))
        {
            let manifest = path::between(top, &package_dir.join("Cargo.toml"));
            let source = path::between(top, &source);
            sources.push(quote!((#manifest, #source)));
        }
    }
    Some(quote!(p::Some(&p::ProjectMarks { package: #package, sources: &[#(#sources),*] })))
}

/// The real path of each source that is written by hand, and of each skill's folder that a link puts
/// in one. A path that cannot be resolved is left out.
fn real_sources(fs: &dyn FileSystem, loaded: &Loaded) -> BTreeSet<PathBuf> {
    let mut sources = BTreeSet::new();
    for root in Root::written_by_hand(&loaded.roots) {
        if root.glob.is_none() {
            sources.extend(fs.resolve(&root.path).ok());
            continue;
        }
        // The folder that a glob starts in may be the whole project, so only its skills count.
        for path in loaded.skills.iter().map(|skill| skill.place.own_path()) {
            if path.starts_with(&root.path) {
                sources.extend(fs.resolve(path).ok());
            }
        }
    }
    for UsableSkill { place, .. } in &loaded.skills {
        if place.is_linked
            && !place.is_generated
            && let Ok(skill_md) = fs.resolve(&place.skill_md)
        {
            sources.extend(skill_md.parent().map(PathBuf::from));
        }
    }
    sources
}

/// Only what differs from `USUAL` is written, because each token costs the macro time.
fn embedded_skill(
    skill: &UsableSkill,
    ranges: &FileRanges,
    package_dir: &Path,
) -> Result<TokenStream, String> {
    let UsableSkill { name, description, frontmatter, allowed_tools, body_start, links, .. } =
        skill;
    let mut fields = quote! {
        name: #name,
        description: #description,
        frontmatter: #frontmatter,
        body_start: #body_start,
    };
    fields.extend(text_fields(&skill.source)?);
    if !allowed_tools.is_empty() {
        fields.extend(quote!(allowed_tools: #allowed_tools,));
    }
    if !skill.model_invocable {
        fields.extend(quote!(model_invocable: false,));
    }
    if !skill.user_invocable {
        fields.extend(quote!(user_invocable: false,));
    }
    if let Some(kind) = &skill.irregularity {
        let kind = format_ident!("{}", format!("{kind:?}"));
        fields.extend(quote!(irregularity: p::Some(p::Irregularity::#kind),));
    }
    // Any other path would show the build machine's folders.
    if !skill.place.is_generated
        && let Ok(source) = skill.source.path.strip_prefix(package_dir)
    {
        let source = path::display(source);
        fields.extend(quote!(source: #source,));
    }
    if let Some(category) = &skill.place.category {
        fields.extend(quote!(category: #category,));
    }
    if !links.is_empty() {
        fields.extend(quote!(links: #links,));
    }
    if !ranges.own.is_empty() {
        let Range { start, end } = &ranges.own;
        fields.extend(quote!(own: (#start, #end),));
    }
    if !ranges.shared.is_empty() {
        let Range { start, end } = &ranges.shared;
        fields.extend(quote!(shared: (#start, #end),));
    }
    Ok(quote!(EmbeddedSkill { #fields ..USUAL }))
}

/// The `text` of a `SKILL.md`, and its `original` bytes if they differ, as those of UTF-16 do.
fn text_fields(file: &TextFile) -> Result<TokenStream, String> {
    let path = path_text(&file.path)?;
    let text = &file.text;
    let can_be_included = file.filled_vars.is_empty() && is_watchable(&file.path);
    Ok(match &file.original {
        _ if can_be_included && is_saved_as_it_reads(file) => quote!(text: text!(#path),),
        Some(_) if can_be_included => quote!(text: #text, original: p::Some(bytes!(#path)),),
        Some(original) => {
            let original = literal(original);
            quote!(text: #text, original: p::Some(#original),)
        }
        None => quote!(text: #text,),
    })
}

/// Whether the file's bytes are those of its text, apart from a byte-order mark.
fn is_saved_as_it_reads(file: &TextFile) -> bool {
    let Some(saved) = &file.original else { return true };
    saved.strip_prefix("\u{feff}".as_bytes()) == Some(file.text.as_bytes())
}

#[cfg(all(test, unix))]
mod tests {
    use quote::quote;
    use skills_read::fs::Memory;

    use crate::input::Build;

    const NOTES: &str = "---\nname: notes\ndescription: Lists \"actions\" & owners.\n---\nGo.\n";

    fn expand(skill_md: &'static str) -> String {
        let files = [
            ("/app/Cargo.toml", ""),
            ("/app/skills/notes/SKILL.md", skill_md),
            ("/app/skills/notes/a.txt", "twin"),
            ("/app/skills/notes/b.txt", "twin"),
            ("/app/skills/notes/run", "#!/bin/sh\n"),
        ];
        let fs = Memory::from_iter(files.map(|(path, text)| (path, text.as_bytes())));
        let build = Build {
            fs: &fs,
            is_editor: false,
            variable: &|name| {
                ["CARGO_MANIFEST_DIR", "OUT_DIR"].contains(&name).then(|| "/app".into())
            },
        };
        super::expand(quote!([runtime] plain release ["skills"]), &build).to_string()
    }

    #[test]
    fn a_skill_becomes_static_data_with_each_file_once() {
        let expected = quote! {{
            {
                #[allow(unused_imports)]
                use runtime::__private::{self as p, EmbeddedFile, EmbeddedSkill, bytes, text};
                static BLOB0: [u8; 4usize] = *bytes!("/app/skills/notes/a.txt");
                const _: &[&[u8]] = &[bytes!("/app/Cargo.toml"), bytes!("/app/skills/notes/b.txt")];
                static FILES: &[EmbeddedFile] = &TABLE;
                static TABLE: [EmbeddedFile; 3usize] = [
                    EmbeddedFile {
                        path: "a.txt",
                        stored: &BLOB0,
                        unpacked_size: 0usize,
                        executable: false
                    },
                    EmbeddedFile {
                        path: "b.txt",
                        stored: &BLOB0,
                        unpacked_size: 0usize,
                        executable: false
                    },
                    EmbeddedFile {
                        path: "run",
                        stored: bytes!("/app/skills/notes/run"),
                        unpacked_size: 0usize,
                        executable: true
                    }
                ];
                #[allow(dead_code)]
                static USUAL: EmbeddedSkill = EmbeddedSkill { files: FILES, checkout: p::None, ..p::USUAL };
                static RECORDS: [EmbeddedSkill; 1usize] = [EmbeddedSkill {
                    name: "notes",
                    description: "Lists \"actions\" & owners.",
                    frontmatter: "s4:names5:notess11:descriptions25:Lists \"actions\" & owners.",
                    body_start: 59usize,
                text: text!("/app/skills/notes/SKILL.md"),
                source: "skills/notes/SKILL.md",
                own: (0usize, 3usize),
                ..USUAL
            }];
                static SKILLS: &[p::Skill; 1usize] = &p::handles(&RECORDS);
                p::skills(
                    SKILLS,
                    [
                        "<available_skills>\n<skill>\n<name>notes</name>\n<description>Lists \"actions\" &amp; owners.</description>\n</skill>\n</available_skills>",
                        "## Available Skills\n\nWhen a task matches a description, load that skill with the `load_skill` tool.\n\n- notes: Lists \"actions\" & owners.",
                        "  - notes: Lists \"actions\" & owners."
                    ], p::None,
                [::core::option_env!("CARGO_PKG_NAME"), ::core::option_env!("CARGO_PKG_VERSION")]
                )
            }
        }};
        assert_eq!(expand(NOTES), expected.to_string());
    }

    #[test]
    fn an_error_takes_the_place_of_the_data() {
        let expansion = expand("No frontmatter.");
        assert!(expansion.contains(r#"compile_error ! ("[missing-frontmatter] this file has no"#));
        assert!(!expansion.contains("RECORDS"), "{expansion}");
    }
}
