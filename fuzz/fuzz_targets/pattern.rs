//! Lines of flags, an ECMAScript pattern and a subject: no panic, and no hang within a budget.
#![no_main]

const TICKS: u64 = 20_000;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let mut lines = text.splitn(3, '\n');
    let [flags, source, subject] = [(); 3].map(|()| {
        let chars = lines.next().unwrap_or_default().chars().map(u32::from);
        chars.filter(|&code| code <= base::MAX_CHAR).collect::<Vec<u32>>()
    });
    match js::Pattern::parse(&source, &flags) {
        Ok(pattern) => drop(pattern.exec(&subject, &base::Budget::of_ticks(TICKS))),
        Err(error) => assert!(error.offset <= if error.in_flags { flags.len() } else { source.len() }),
    }
});
