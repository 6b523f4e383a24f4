//! Links the optimised executable statically on Linux, where loading shared libraries takes longer than
//! a small query does. `ROPEWALK_LINK=dynamic` turns this off.
//!
//! The `crt-static` target feature cannot be set for one executable alone, and would break the procedural
//! macros and the Python module. So the linker is given stand-ins for the shared libraries that `std` names.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

const SHARED_LIBRARIES: [&str; 7] = ["c", "dl", "gcc_s", "m", "pthread", "rt", "util"];
const STAND_IN: &str = "GROUP(-l:libc.a -l:libm.a -l:libgcc_eh.a -l:libgcc.a)";

/// Uses what a static C library is most likely to break: threads and unwinding.
const PROBE: &str = "fn main() { assert!(std::thread::spawn(|| panic!()).join().is_err()) }";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=ROPEWALK_LINK");
    let var = |name| env::var(name).unwrap_or_default();
    let wanted =
        var("ROPEWALK_LINK") != "dynamic" && var("PROFILE") == "release" && var("CARGO_FEATURE_CLI") == "1";
    // The probe knows nothing of a cross-compiler, of another linker, or of flags such as a sanitizer's.
    let plain = var("TARGET") == var("HOST")
        && var("RUSTC_LINKER").is_empty()
        && var("CARGO_ENCODED_RUSTFLAGS").is_empty();
    if wanted && plain && var("TARGET").ends_with("-linux-gnu") {
        for arg in static_link_args(&var("RUSTC"), &PathBuf::from(var("OUT_DIR"))).unwrap_or_default() {
            println!("cargo::rustc-link-arg-bins={arg}");
        }
    }
}

/// `None` unless a program that is linked with these arguments runs.
fn static_link_args(rustc: &str, folder: &Path) -> Option<Vec<String>> {
    for name in SHARED_LIBRARIES {
        fs::write(folder.join(format!("lib{name}.so")), STAND_IN).ok()?;
    }
    let args = vec![format!("-L{}", folder.to_str()?), "-static".into(), "-no-pie".into()];
    fs::write(folder.join("probe.rs"), PROBE).ok()?;
    let succeeds =
        |command: &mut Command| command.current_dir(folder).output().is_ok_and(|run| run.status.success());
    let linked = succeeds(
        Command::new(rustc).arg("probe.rs").args(args.iter().map(|arg| format!("-Clink-arg={arg}"))),
    );
    (linked && succeeds(&mut Command::new(folder.join("probe")))).then_some(args)
}
