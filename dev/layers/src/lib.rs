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
        let mut dependencies = BTreeSet::new();
        for (user, module) in &self.0 {
            for home in module.paths.iter().filter_map(|path| self.home(user, path)) {
                if home != *user {
                    dependencies.insert((user.clone(), home));
                }
            }
        }
        dependencies
    }

    /// Each module that names something under `prefix`, such as `std::fs`.
    pub fn users_of(&self, prefix: &str) -> Vec<String> {
        let prefix: Vec<_> = prefix.split("::").map(String::from).collect();
        let mut users = Vec::new();
        for (name, module) in &self.0 {
            if module.paths.iter().any(|path| path.starts_with(&prefix)) {
                users.push(name.join("::"));
            }
        }
        users
    }

    /// The dependencies that are part of a cycle, among files or among folders.
    pub fn cycles(&self) -> Vec<String> {
        let mut edges = BTreeSet::new();
        for (user, home) in self.dependencies() {
            // A folder's files count as one towards whatever is outside it.
            let common = user.iter().zip(&home).take_while(|(a, b)| a == b).count();
            let cut = |path: &ItemPath| path[..path.len().min(common + 1)].join("::");
            edges.insert((cut(&user), cut(&home)));
        }
        // An edge can be in a cycle only if another leads to its start, and another from its end.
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
                    let child_name = child.ident.to_string();
                    let items = match &child.content {
                        Some((_, items)) => items.clone(),
                        None => parse(&dir.join(file_of(child, dir))),
                    };
                    self.add(child_of(&name, &child_name), &dir.join(&child_name), &items);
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
            let child = child_of(&at, name);
            match (name.as_str(), self.0[&at].imports.get(name)) {
                ("crate", _) => at.clear(),
                ("super", _) => drop(at.pop()),
                ("self", _) => {}
                _ if self.0.contains_key(&child) => at = child,
                (_, Some(import)) if import[0] != *name => {
                    return self.home(&at, &[import, &path[index + 1..]].concat());
                }
                // A path that starts with an unknown name leads into another crate.
                _ if index == 0 => return None,
                _ => break,
            }
        }
        Some(at)
    }
}

impl Module {
    fn import(&mut self, mut path: ItemPath, tree: &UseTree) {
        match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                self.import(path, &step.tree);
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.import(path.clone(), tree);
                }
            }
            UseTree::Glob(_) => self.paths.push(path),
            UseTree::Name(last) => self.import_one(path, &last.ident, None),
            UseTree::Rename(last) => self.import_one(path, &last.ident, Some(&last.rename)),
        }
    }

    fn import_one(&mut self, mut path: ItemPath, last: &syn::Ident, rename: Option<&syn::Ident>) {
        if last != "self" {
            path.push(last.to_string());
        }
        let name = match rename {
            Some(rename) => rename.to_string(),
            None => path[path.len() - 1].clone(),
        };
        self.imports.insert(name, path.clone());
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

    /// `pub(in path)` names a module without using it.
    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

fn child_of(parent: &ItemPath, name: &str) -> ItemPath {
    let mut child = parent.clone();
    child.push(name.into());
    child
}

fn file_of(module: &ItemMod, dir: &Path) -> String {
    for attribute in &module.attrs {
        if attribute.path().is_ident("path")
            && let Ok(meta) = attribute.meta.require_name_value()
            && let Expr::Lit(ExprLit { lit: Lit::Str(file), .. }) = &meta.value
        {
            return file.value();
        }
    }
    let file = format!("{}.rs", module.ident);
    if dir.join(&file).exists() { file } else { format!("{}/mod.rs", module.ident) }
}

fn parse(file: &Path) -> Vec<Item> {
    let text =
        std::fs::read_to_string(file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
    syn::parse_file(&text).unwrap().items
}
