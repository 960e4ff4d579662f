//! A submission holds only what its problem needs.

use syn::visit::{self, Visit};

use crate::build::{Submission, engine, with_engine};

#[test]
fn no_submission_holds_another_problems_code() {
    let marks = [
        ("flying_chess", "Yueyue"),
        ("guess", "Candidates"),
        ("hanoi_vii", "PositionError"),
        ("many_aplusb", "MAX_TERM"),
        ("shortest_path", "BinaryHeap"),
        ("tour", "untangle"),
        ("tower_of_hanoi", "shortest_solution"),
    ];
    assert!(
        marks
            .iter()
            .map(|(name, _)| name)
            .eq(engine().binaries.keys())
    );
    for (name, _) in marks {
        let source = Submission::source(name);
        for (owner, mark) in marks {
            assert_eq!(source.contains(mark), owner == name, "{mark} in {name}");
        }
        for unused in ["Reader", "read_float", "Chars", "occurs_by_parity"] {
            assert!(!source.contains(unused), "{unused} in {name}");
        }
    }
}

#[test]
fn a_solution_without_numbers_holds_no_code_for_them() {
    let source = Submission::source("guess");
    assert!(!source.contains("parse_digits") && !source.contains("format_integer"));
}

#[test]
fn a_plus_b_is_small() {
    let project = with_engine("");
    for (print, most) in [
        (r#"println!("{}", a + b)"#, 10_000),
        ("output!(a + b)", 14_000),
    ] {
        let body = format!("    input! {{ a: i64, b: i64 }}\n    {print};\n");
        let source = format!("use engine::{{input, output}};\n\nfn main() {{\n{body}}}\n");
        project.write("src/main.rs", source);
        let bundle = project.solo("bundle app --stdout").exits(0).stdout;
        assert!(bundle.len() <= most, "{} bytes", bundle.len());
    }
}

/// The names of free functions and inherent methods.
#[derive(Default)]
struct Functions(Vec<String>);

impl Visit<'_> for Functions {
    fn visit_item_fn(&mut self, function: &syn::ItemFn) {
        self.0.push(function.sig.ident.to_string());
        visit::visit_item_fn(self, function);
    }

    fn visit_item_impl(&mut self, block: &syn::ItemImpl) {
        for item in &block.items {
            if let (syn::ImplItem::Fn(method), None) = (item, &block.trait_) {
                self.0.push(method.sig.ident.to_string());
            }
        }
        visit::visit_item_impl(self, block);
    }
}

#[test]
fn every_function_in_a_submission_is_named_by_it() {
    for name in engine().binaries.keys() {
        let source = Submission::source(name);
        let mut functions = Functions::default();
        functions.visit_file(&syn::parse_file(&source).unwrap());
        let words = source.split(|c: char| !c.is_alphanumeric() && c != '_');
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        for function in functions.0.iter().filter(|function| *function != "main") {
            let function = function.trim_start_matches("r#");
            let is_use = |pair: &[&str]| pair[0] != "fn" && pair[1] == function;
            assert!(words.windows(2).any(is_use), "{function} in {name}");
        }
    }
}
