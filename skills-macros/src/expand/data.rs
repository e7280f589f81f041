//! `include_skills!`: checked skills as static data.

use std::ops::Range;

use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use skills_read::load::UsableSkill;

use crate::build::Build;
use crate::embedding::{Blob, CheckoutPaths, EmbeddedBytes, Embedding, FileRow, SkillRow, Storage};
use crate::input::EmbedRequest;
use crate::{embedding, fallback};

pub(crate) fn skills(input: TokenStream, build: &Build) -> TokenStream {
    let request = match syn::parse2::<EmbedRequest>(input) {
        Ok(request) => request,
        Err(error) => return fallback::misuse(&error),
    };
    if build.is_editor {
        return for_editor(&request);
    }
    let embedding = embedding::make(&request, build);
    let warnings = fallback::warnings(&embedding.warnings, request.span());
    let value = if embedding.errors.is_empty() {
        expression(&request, &embedding)
    } else {
        fallback::errors(&embedding.errors, request.span())
    };
    quote!({ #warnings #value })
}

/// An empty `Skills`. An editor needs only the type, and a finding there would stay after its repair.
pub(super) fn for_editor(request: &EmbedRequest) -> TokenStream {
    expression(request, &Embedding { catalogs: vec![String::new(); 3], ..Embedding::default() })
}

/// An expression of type `Skills`, for an `embedding` without errors.
pub(super) fn expression(request: &EmbedRequest, embedding: &Embedding) -> TokenStream {
    let runtime = &request.runtime;
    let blobs = embedding.blobs.iter().enumerate().map(|(index, blob)| blob_static(index, blob));
    let watched = &embedding.watched;
    let set_variables = embedding.variables.iter().map(|(name, _)| name);
    let variables = set_variables.chain(&embedding.unset_variables);
    let file_count = embedding.files.len();
    let files = embedding.files.iter().map(embedded_file);
    let checkout = embedding.checkout.as_ref().map_or(quote!(p::None), project_marks);
    let skill_count = embedding.skills.len();
    let records = embedding.skills.iter().zip(&embedding.rows).map(embedded_skill);
    let catalogs = &embedding.catalogs;
    let origin = if request.is_release { quote!(p::None) } else { macro_call(embedding) };
    quote!({
        #[allow(unused_imports)]
        use #runtime::__private::{self as p, EmbeddedFile, EmbeddedSkill, bytes, text};
        #(#blobs)*
        // rustc watches only what is included, and an unused constant adds nothing to the binary.
        // It is one item, because name resolution is quadratic in macros that expand to items.
        const _: &[&[u8]] = &[#(bytes!(#watched)),*];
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
    })
}

fn blob_static(index: usize, Blob { length, contents }: &Blob) -> TokenStream {
    let name = format_ident!("BLOB{index}");
    let bytes = bytes(contents);
    quote!(static #name: [u8; #length] = *#bytes;)
}

fn bytes(contents: &EmbeddedBytes) -> TokenStream {
    match contents {
        EmbeddedBytes::File(path) => quote!(bytes!(#path)),
        EmbeddedBytes::Literal(bytes) => Literal::byte_string(bytes).into_token_stream(),
    }
}

fn embedded_file(file: &FileRow) -> TokenStream {
    let FileRow { path, storage, unpacked_size, is_executable } = file;
    let stored = match storage {
        Storage::File(path) => quote!(bytes!(#path)),
        Storage::Blob(index) => {
            let name = format_ident!("BLOB{index}");
            quote!(&#name)
        }
    };
    quote!(EmbeddedFile {
        path: #path,
        stored: #stored,
        unpacked_size: #unpacked_size,
        executable: #is_executable
    })
}

/// Where the skills came from, for `Registry::live`.
fn macro_call(embedding: &Embedding) -> TokenStream {
    let Embedding { package_dir, sources, variables, .. } = embedding;
    let variables = variables.iter().map(|(name, value)| quote!((#name, #value)));
    quote!(p::Some(&p::MacroCall {
        package_dir: #package_dir,
        dirs: &[#(#sources),*],
        variables: &[#(#variables),*]
    }))
}

fn project_marks(CheckoutPaths { package, sources }: &CheckoutPaths) -> TokenStream {
    let sources = sources.iter().map(|(manifest, source)| quote!((#manifest, #source)));
    quote!(p::Some(&p::ProjectMarks { package: #package, sources: &[#(#sources),*] }))
}

/// Only what differs from `USUAL` is written, because each token costs the macro time.
fn embedded_skill((skill, row): (&UsableSkill, &SkillRow)) -> TokenStream {
    let UsableSkill { name, description, frontmatter, allowed_tools, body_start, links, .. } =
        skill;
    let path = &row.path;
    let mut fields = quote! {
        name: #name,
        description: #description,
        frontmatter: #frontmatter,
        body_start: #body_start,
    };
    fields.extend(match &row.text {
        Some(text) => quote!(text: #text,),
        None => quote!(text: text!(#path),),
    });
    if let Some(original) = row.original.as_ref().map(bytes) {
        fields.extend(quote!(original: p::Some(#original),));
    }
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
    if let Some(source) = &row.relative_path {
        fields.extend(quote!(source: #source,));
    }
    if let Some(category) = &skill.place.category {
        fields.extend(quote!(category: #category,));
    }
    if !links.is_empty() {
        fields.extend(quote!(links: #links,));
    }
    if !row.own.is_empty() {
        let Range { start, end } = &row.own;
        fields.extend(quote!(own: (#start, #end),));
    }
    if !row.shared.is_empty() {
        let Range { start, end } = &row.shared;
        fields.extend(quote!(shared: (#start, #end),));
    }
    quote!(EmbeddedSkill { #fields ..USUAL })
}

#[cfg(all(test, unix))]
mod tests {
    use quote::quote;
    use skills_read::fs::Memory;

    use crate::build::Build;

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
        super::skills(quote!([runtime] plain release ["skills"]), &build).to_string()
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
