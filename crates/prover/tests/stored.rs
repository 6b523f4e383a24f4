//! Certificates that users may have stored, one folder for each version of the format. They are never rewritten.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use base::Budget;
use checker::axioms::Axiom;
use checker::{Query, Script, Verdict, check};

/// Each script with its certificate. Only a name that starts with `trusted` has trusted steps.
fn stored() -> Vec<(PathBuf, Vec<u8>, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/certificates");
    let files =
        fs::read_dir(root).unwrap().flat_map(|version| fs::read_dir(version.unwrap().path()).unwrap());
    let paths = files.map(|file| file.unwrap().path()).filter(|path| path.extension().unwrap() == "cert");
    let read = |path: PathBuf| {
        let (script, certificate) =
            (fs::read(path.with_extension("smt2")).unwrap(), fs::read_to_string(&path).unwrap());
        (path, script, certificate)
    };
    paths.map(read).collect()
}

fn assert_accepted(path: &Path, script: &[u8], certificate: &str) {
    let is_trusted = path.file_name().unwrap().to_str().unwrap().starts_with("trusted");
    match check(&mut Script::new(script, false), certificate) {
        Verdict::Accepted(trusted) => assert_eq!(!trusted.is_empty(), is_trusted, "{path:?}"),
        rejected => panic!("{path:?}: {rejected:?}"),
    }
}

#[test]
fn each_stored_certificate_is_still_accepted() {
    stored().iter().for_each(|(path, script, certificate)| assert_accepted(path, script, certificate));
}

#[test]
fn each_axiom_is_in_a_stored_certificate() {
    let all = stored();
    let steps = all.iter().flat_map(|stored| stored.2.lines()).filter(|line| line.contains(" :"));
    let rules = BTreeSet::from_iter(steps.filter_map(|step| step.split(' ').nth(1)));
    let missing = Vec::from_iter(Axiom::ALL.iter().filter(|axiom| !rules.contains(axiom.name())));
    assert!(missing.is_empty(), "{missing:?}");
}

#[test]
fn the_prover_still_proves_each_script_and_always_in_one_way() {
    for (path, text, _) in stored() {
        let mut script = Script::new(&text, false);
        let formulas = std::iter::from_fn(|| script.next_query()).last().unwrap();
        let query = Query::new(&script.terms, formulas);
        let [first, second] =
            [(); 2].map(|()| ropewalk_prover::certify(&query, script.queries, &Budget::unlimited()));
        assert_eq!(first, second, "{path:?}");
        assert_accepted(&path, &text, &first);
    }
}

#[test]
fn without_ticks_the_whole_query_is_trusted() {
    for (path, text, _) in stored() {
        let mut script = Script::new(&text, false);
        let formulas = std::iter::from_fn(|| script.next_query()).last().unwrap();
        let certificate = ropewalk_prover::certify(
            &Query::new(&script.terms, formulas),
            script.queries,
            &Budget::of_ticks(0),
        );
        let verdict = check(&mut Script::new(&text, false), &certificate);
        assert!(matches!(&verdict, Verdict::Accepted(steps) if steps.len() == 1), "{path:?}: {verdict:?}");
    }
}
