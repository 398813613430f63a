//! Imports flow one way, and no two private types have one name. Test code is left out.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use syn::visit::{self, Visit};
use syn::{Attribute, Item, Meta, UseTree, Visibility};

type Names = Vec<String>;

#[derive(Default)]
struct Module {
    /// In the order in which they are declared.
    children: Names,
    /// What each name that it imports stands for.
    imports: BTreeMap<String, Names>,
    /// All paths that it uses.
    paths: Vec<Names>,
    /// Each with whether users see it.
    types: Vec<(String, bool)>,
}

struct House(BTreeMap<Names, Module>);

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let says_so = |meta: &Meta| matches!(meta, Meta::List(list) if list.path.is_ident("cfg") && list.tokens.to_string() == "test");
    attributes.iter().any(|attribute| says_so(&attribute.meta))
}

impl Module {
    fn import(&mut self, mut path: Names, tree: &UseTree) {
        let (last, name) = match tree {
            UseTree::Path(step) => {
                return self.import([path, vec![step.ident.to_string()]].concat(), &step.tree);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(path.clone(), tree));
            }
            UseTree::Glob(_) => return self.paths.push(path),
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(renamed) => (&renamed.ident, Some(renamed.rename.to_string())),
        };
        path.extend((last != "self").then(|| last.to_string()));
        self.imports.insert(name.unwrap_or_else(|| path[path.len() - 1].clone()), path.clone());
        self.paths.push(path);
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        let mut define = |name: &syn::Ident, seen: &Visibility| {
            self.types.push((name.to_string(), matches!(seen, Visibility::Public(_))))
        };
        match item {
            Item::Mod(module) if is_for_tests(&module.attrs) => return,
            Item::Use(used) if is_for_tests(&used.attrs) => return,
            Item::Fn(function) if is_for_tests(&function.attrs) => return,
            Item::Mod(module) => self.children.push(module.ident.to_string()),
            Item::Use(used) => self.import(Vec::new(), &used.tree),
            Item::Struct(it) => define(&it.ident, &it.vis),
            Item::Enum(it) => define(&it.ident, &it.vis),
            Item::Type(it) => define(&it.ident, &it.vis),
            Item::Trait(it) => define(&it.ident, &it.vis),
            _ => {}
        }
        visit::visit_item(self, item);
    }

    fn visit_visibility(&mut self, _: &Visibility) {}

    fn visit_path(&mut self, path: &syn::Path) {
        self.paths.push(path.segments.iter().map(|step| step.ident.to_string()).collect());
        visit::visit_path(self, path);
    }
}

impl House {
    /// `source` gives the text of a module.
    fn read(source: impl Fn(&[String]) -> String) -> Self {
        let (mut modules, mut waiting) = (BTreeMap::new(), vec![Names::new()]);
        while let Some(at) = waiting.pop() {
            let mut module = Module::default();
            module.visit_file(&syn::parse_file(&source(&at)).unwrap());
            waiting
                .extend(module.children.iter().map(|child| [&at[..], std::slice::from_ref(child)].concat()));
            modules.insert(at, module);
        }
        Self(modules)
    }

    fn ours() -> Self {
        Self::read(|at| {
            let base = at
                .iter()
                .fold(Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), |path, name| path.join(name));
            let files = [base.with_extension("rs"), base.join("mod.rs"), base.join("lib.rs")];
            files.iter().find_map(|file| fs::read_to_string(file).ok()).unwrap()
        })
    }

    /// The module that defines what a path names, past any re-exports, unless that is in another crate.
    fn home(&self, mut at: Names, path: &[String]) -> Option<Names> {
        for (index, name) in path.iter().enumerate() {
            match name.as_str() {
                "crate" => at.clear(),
                "super" => _ = at.pop(),
                "self" => {}
                _ if self.0[&at].children.contains(name) => at.push(name.clone()),
                _ if index == 0 => return None,
                _ => match self.0[&at].imports.get(name) {
                    Some(import) => return self.home(at.clone(), &[import, &path[index + 1..]].concat()),
                    None => break,
                },
            }
        }
        Some(at)
    }

    fn backward_imports(&self) -> Names {
        let all = self.0.iter().flat_map(|(at, module)| module.paths.iter().map(move |path| (at, path)));
        let backward = all.filter_map(|(at, path)| {
            let home = self.home(at.clone(), path)?;
            let fork = at.iter().zip(&home).position(|(own, other)| own != other)?;
            let place = |name: &String| self.0[&at[..fork]].children.iter().position(|child| child == name);
            (place(&home[fork]) > place(&at[fork]))
                .then(|| format!("{} uses {}", at.join("::"), home.join("::")))
        });
        backward.collect()
    }
}

#[test]
fn a_module_imports_only_from_its_ancestors_and_from_modules_declared_before_it() {
    let house = House::ours();
    assert!(house.0.len() > 200);
    assert_eq!(house.backward_imports(), [""; 0]);
}

#[test]
fn an_import_from_further_on_is_found_however_it_is_written() {
    let with = |first: &str| {
        let source = |at: &[String]| match &*at.join("/") {
            "" => "mod a; mod b;".to_owned(),
            "a" => "mod x; mod y; pub use self::y::Later as Passed; struct Own;".to_owned(),
            "a/x" => first.to_owned(),
            _ => "use crate::a::x::Earlier;".to_owned(),
        };
        House::read(source).backward_imports()
    };
    assert_eq!(with("use super::Own; #[cfg(test)] use crate::b::It; pub(in crate::b) fn f() {}"), [""; 0]);
    assert_eq!(with("use super::{Own, Passed};"), ["a::x uses a::y"]);
    assert_eq!(with("fn f() { crate::b::g() }"), ["a::x uses b"]);
    assert_eq!(with("use super::y::*;"), ["a::x uses a::y"]);
}

#[test]
fn the_name_of_a_private_type_has_one_meaning() {
    let house = House::ours();
    let mut uses: BTreeMap<&str, Vec<bool>> = BTreeMap::new();
    for (name, is_public) in house.0.values().flat_map(|module| &module.types) {
        uses.entry(name).or_default().push(*is_public);
    }
    uses.retain(|_, uses| uses.len() > 1 && uses.contains(&false));
    assert_eq!(Vec::from_iter(uses.into_keys()), [""; 0]);
}
