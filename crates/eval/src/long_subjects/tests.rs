use base::{Budget, Dialect, Int, Rope, chars};
use js::Pattern;
use term::{Js, Op, PatternId, Value};

use crate::Operand;
use crate::javascript::run_written;
use crate::semantics::Args;

const PATTERNS: [&str; 12] = [
    "a",
    "a+",
    "a*",
    "(a)|(b)",
    "(a+?)(b*)c",
    "^a|c$",
    "(?:(a)|b)+",
    "a(?=b)",
    "(?<=a)b",
    r"\b",
    "[^a]{2,3}",
    "(ab|a)(c|bc)?",
];

fn random_rope(rng: &mut fastrand::Rng, depth: u32) -> Rope {
    let word = |rng: &mut fastrand::Rng| {
        let letters = chars("aabbc \u{1f600}");
        Rope::from(Vec::from_iter((0..rng.usize(1..4)).map(|_| letters[rng.usize(..letters.len())])))
    };
    let Some(depth) = depth.checked_sub(1) else { return word(rng) };
    let count = Int::from(if depth == 0 { rng.usize(100..300) } else { rng.usize(1..4) });
    Rope::concat([word(rng), random_rope(rng, depth).repeat(&count), random_rope(rng, depth)])
}

#[test]
fn ropes_give_what_the_matcher_gives() {
    let (mut rng, budget, mut compared) = (fastrand::Rng::with_seed(1), Budget::unlimited(), 0);
    for (source, flags) in
        PATTERNS.iter().flat_map(|source| ["", "g", "gu", "y"].map(|flags| (source, flags)))
    {
        let pattern = Pattern::parse_in(Dialect::JavaScript, &chars(source), &chars(flags)).unwrap();
        let expand = true;
        for operation in
            [Js::Search, Js::Exec, Js::Match, Js::Split, Js::Replace { expand }, Js::ReplaceN { expand }]
        {
            let (subject, template) = (random_rope(&mut rng, 2), "<$1$&$&>");
            let operands = [Value::Str(subject.clone()), Value::Str(template.into()), Value::Int(3.into())]
                .map(Operand::Value);
            let args = Args { op: Op::Js(operation, PatternId::new(0)), operands: &operands };
            let limit = if operation == (Js::ReplaceN { expand }) {
                Some(3)
            } else {
                (!flags.contains('g')).then_some(1)
            };
            if let Ok(result) = super::run(
                operation,
                &pattern,
                &subject,
                (&pattern.template(&chars(template)), limit),
                &budget,
            ) {
                assert!(
                    result == run_written(operation, &pattern, args, &budget).unwrap(),
                    "{operation:?} /{source}/{flags}"
                );
                compared += 1;
            }
        }
    }
    assert!(compared > 240, "only {compared} had a result");
}
