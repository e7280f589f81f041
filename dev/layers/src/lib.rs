//! Finds which modules of a crate use which.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Expr, ExprLit, Item, ItemMod, Lit, UseTree};

/// A path such as `load::discover`, from the crate's root.
pub type ItemPath = Vec<String>;

/// A crate's modules, without their tests.
#[derive(Default)]
pub struct Crate(BTreeMap<ItemPath, Module>);

#[derive(Default)]
struct Module {
    /// What each `use` brings in, by its name here.
    imports: BTreeMap<String, ItemPath>,
    /// Every path that is written in it.
    paths: Vec<ItemPath>,
}

impl Crate {
    /// Reads the crate whose root is the file at `root`.
    pub fn read(root: &Path) -> Self {
        let mut own = Self::default();
        own.add(Vec::new(), root.parent().unwrap(), &parse(root));
        own
    }

    /// Each module, with another one that defines something that it uses.
    pub fn dependencies(&self) -> BTreeSet<(ItemPath, ItemPath)> {
        let each = self.0.iter().flat_map(|(user, module)| {
            module.paths.iter().filter_map(|path| Some((user.clone(), self.home(user, path)?)))
        });
        each.filter(|(user, home)| user != home).collect()
    }

    /// Each module that names something under `prefix`, such as `std::fs`.
    pub fn users_of(&self, prefix: &str) -> Vec<String> {
        let prefix: Vec<_> = prefix.split("::").map(String::from).collect();
        let users = self
            .0
            .iter()
            .filter(|(_, module)| module.paths.iter().any(|path| path.starts_with(&prefix)));
        users.map(|(name, _)| name.join("::")).collect()
    }

    /// The dependencies that are part of a cycle, among files or among folders.
    pub fn cycles(&self) -> Vec<String> {
        // A folder's files count as one towards whatever is outside it.
        let siblings = self.dependencies().into_iter().map(|(user, home)| {
            let common = user.iter().zip(&home).take_while(|(a, b)| a == b).count();
            let cut = |path: &ItemPath| path[..path.len().min(common + 1)].join("::");
            (cut(&user), cut(&home))
        });
        let mut edges: BTreeSet<_> = siblings.collect();
        loop {
            let (users, homes): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
            let before = edges.len();
            edges.retain(|(user, home)| homes.contains(user) && users.contains(home));
            if edges.len() == before {
                return edges.iter().map(|(user, home)| format!("{user} -> {home}")).collect();
            }
        }
    }

    fn add(&mut self, name: ItemPath, dir: &Path, items: &[Item]) {
        let mut module = Module::default();
        for item in items {
            match item {
                Item::Mod(child) if child.ident == "tests" => {}
                Item::Mod(child) => {
                    let own = child.ident.to_string();
                    let inline = child.content.as_ref().map(|(_, items)| items.clone());
                    let items = inline.unwrap_or_else(|| parse(&dir.join(file_of(child, dir))));
                    self.add(
                        [&name[..], std::slice::from_ref(&own)].concat(),
                        &dir.join(&own),
                        &items,
                    );
                }
                item => module.visit_item(item),
            }
        }
        self.0.insert(name, module);
    }

    /// The module of this crate that defines what `path` names in `from`, through any re-exports.
    fn home(&self, from: &ItemPath, path: &[String]) -> Option<ItemPath> {
        let mut at = from.clone();
        for (index, name) in path.iter().enumerate() {
            let child = [&at[..], std::slice::from_ref(name)].concat();
            match (name.as_str(), self.0[&at].imports.get(name)) {
                ("crate", _) => at.clear(),
                ("super", _) => drop(at.pop()),
                ("self", _) => {}
                _ if self.0.contains_key(&child) => at = child,
                (_, Some(import)) if import[0] != *name => {
                    return self.home(&at, &[import, &path[index + 1..]].concat());
                }
                _ => return (index > 0).then_some(at),
            }
        }
        Some(at)
    }
}

impl Module {
    fn import(&mut self, mut path: ItemPath, tree: &UseTree) {
        let (ident, name) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(path, &step.tree);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(path.clone(), tree));
            }
            UseTree::Glob(_) => return self.paths.push(path),
            UseTree::Name(last) => (&last.ident, None),
            UseTree::Rename(last) => (&last.ident, Some(last.rename.to_string())),
        };
        path.extend((ident != "self").then(|| ident.to_string()));
        self.imports.insert(name.unwrap_or(path[path.len() - 1].clone()), path.clone());
        self.paths.push(path);
    }
}

impl Visit<'_> for Module {
    fn visit_use_tree(&mut self, tree: &UseTree) {
        self.import(Vec::new(), tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if path.segments.len() > 1 {
            self.paths.push(path.segments.iter().map(|part| part.ident.to_string()).collect());
        }
        visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

fn file_of(module: &ItemMod, dir: &Path) -> String {
    let named = module.attrs.iter().filter(|attribute| attribute.path().is_ident("path"));
    match named
        .filter_map(|attribute| attribute.meta.require_name_value().ok())
        .next()
        .map(|meta| &meta.value)
    {
        Some(Expr::Lit(ExprLit { lit: Lit::Str(file), .. })) => file.value(),
        _ if dir.join(format!("{}.rs", module.ident)).exists() => format!("{}.rs", module.ident),
        _ => format!("{}/mod.rs", module.ident),
    }
}

fn parse(file: &Path) -> Vec<Item> {
    let text =
        std::fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    syn::parse_file(&text).unwrap().items
}
