//! Links the optimised executable statically on Linux, where loading shared libraries takes longer than
//! a small query does. `ROPEWALK_LINK=dynamic` turns this off.
//!
//! The `crt-static` target feature cannot be set for one executable alone, and would break the procedural
//! macros and the Python module. So the linker is given stand-ins for the shared libraries that `std` names.
//!
//! Paging in code is the next greatest cost, so the functions that most queries run are placed together.
//! `bench/link_order.py` lists them. A name that is out of date is ignored, and only loses its share of the gain.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const SHARED_LIBRARIES: [&str; 7] = ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"];
const STAND_IN: &str = "GROUP(-l:libc.a -l:libm.a -l:libgcc_eh.a -l:libgcc.a)";

const LINK_ORDER: &str = "link-order.txt";

/// Uses what a static C library is most likely to break: threads and unwinding.
const PROBE: &str = "fn main() { assert!(std::thread::spawn(|| panic!()).join().is_err()) }";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-changed={LINK_ORDER}");
    println!("cargo::rerun-if-env-changed=ROPEWALK_LINK");
    let var = |name| env::var(name).unwrap_or_default();
    let wanted =
        var("ROPEWALK_LINK") != "dynamic" && var("PROFILE") == "release" && var("CARGO_FEATURE_CLI") == "1";
    // The probe knows nothing of a cross-compiler, of another linker, or of flags such as a sanitizer's.
    let plain = var("TARGET") == var("HOST")
        && var("RUSTC_LINKER").is_empty()
        && var("CARGO_ENCODED_RUSTFLAGS").is_empty();
    if wanted && plain && var("TARGET").ends_with("-linux-gnu") {
        let folder = PathBuf::from(var("OUT_DIR"));
        let order = format!("-Wl,--symbol-ordering-file={}/{LINK_ORDER}", var("CARGO_MANIFEST_DIR"));
        let ordered = vec![order, "-Wl,--no-warn-symbol-ordering".into()];
        for args in [static_link_args(&folder), Some(ordered)].into_iter().flatten() {
            if probe_runs(&var("RUSTC"), &folder, &args) {
                args.iter().for_each(|arg| println!("cargo::rustc-link-arg-bins={arg}"));
            }
        }
    }
}

fn static_link_args(folder: &Path) -> Option<Vec<String>> {
    for name in SHARED_LIBRARIES {
        fs::write(folder.join(format!("lib{name}.so")), STAND_IN).ok()?;
    }
    Some(vec![format!("-L{}", folder.to_str()?), "-static".into(), "-no-pie".into()])
}

/// Whether a program that is linked with these arguments runs.
fn probe_runs(rustc: &str, folder: &Path, args: &[String]) -> bool {
    let succeeds =
        |command: &mut Command| command.current_dir(folder).output().is_ok_and(|run| run.status.success());
    let link_args = args.iter().map(|arg| format!("-Clink-arg={arg}"));
    fs::write(folder.join("probe.rs"), PROBE).is_ok()
        && succeeds(Command::new(rustc).arg("probe.rs").args(link_args))
        && succeeds(&mut Command::new(folder.join("probe")))
}
