//! Terms, sorts, names and literals as SMT-LIB text.
//!
//! Invariants: the text is one line, its size is linear in the term's graph, and unless it holds a
//! solver-only operator it reads back as a term with the same meaning.

use std::fmt::{self, Display, Formatter, Write};

use base::{Int, Map};

use crate::{Js, Op, Sort, TermId, Terms};

/// A shared term of more nodes than this is named by a `let`. Smaller ones read better in place.
const LARGEST_REPEATED: usize = 24;

const RESERVED: [&str; 9] = ["!", "_", "as", "exists", "forall", "lambda", "let", "match", "par"];

/// A symbol, between bars if it needs them.
pub fn display_name(name: &str) -> impl Display {
    let simple = |byte: u8| byte.is_ascii_alphanumeric() || b"~!@$%^&*_-+=<>.?/".contains(&byte);
    let bare = name.bytes().all(simple)
        && name.bytes().next().is_some_and(|first| !first.is_ascii_digit())
        && !RESERVED.contains(&name);
    fmt::from_fn(move |f| if bare { f.write_str(name) } else { write!(f, "|{name}|") })
}

/// The inside of a string literal, with only printable ASCII and no quote or bare backslash.
pub fn display_chars(chars: &[u32]) -> impl Display {
    fmt::from_fn(move |f| {
        chars.iter().try_for_each(|&code| match u8::try_from(code) {
            Ok(byte @ b' '..=b'~') if byte != b'"' && byte != b'\\' => f.write_char(byte.into()),
            _ => write!(f, "\\u{{{code:x}}}"),
        })
    })
}

pub fn display_int(value: &Int) -> impl Display {
    fmt::from_fn(
        move |f| if value.is_negative() { write!(f, "(- {})", -value) } else { write!(f, "{value}") },
    )
}

/// Hexadecimal where the width allows it, and binary otherwise.
pub fn display_bits(value: &Int, width: u32) -> impl Display {
    let (prefix, radix, digits) =
        if width.is_multiple_of(4) { ("#x", 16, width / 4) } else { ("#b", 2, width) };
    let text = value.to_radix(radix);
    format!("{prefix}{}{text}", "0".repeat((digits as usize).saturating_sub(text.len())))
}

enum Step {
    Term(TermId),
    Text(&'static str),
    /// The pattern and the flags of a JavaScript operation.
    Pattern(crate::PatternId),
}

impl Terms {
    pub fn display_sort(&self, sort: Sort) -> impl Display {
        fmt::from_fn(move |f| match sort {
            Sort::BitVec(width) => write!(f, "(_ BitVec {width})"),
            Sort::Seq => f.write_str("(Seq String)"),
            Sort::Free(id) => write!(f, "{}", display_name(self.sort_name(id))),
            Sort::Bool | Sort::Int | Sort::String | Sort::RegLan => write!(f, "{sort:?}"),
        })
    }

    pub fn display(&self, term: TermId) -> impl Display {
        fmt::from_fn(move |f| {
            let shared = self.large_shared_terms(term);
            for &named in &shared {
                write!(f, "(let ((.t{} ", named.index())?;
                self.write_term(f, named, &shared)?;
                f.write_str(")) ")?;
            }
            self.write_term(f, term, &shared)?;
            shared.iter().try_for_each(|_| f.write_char(')'))
        })
    }

    /// The terms to name, in increasing order.
    fn large_shared_terms(&self, root: TermId) -> Vec<TermId> {
        let mut uses: Map<TermId, usize> = Map::default();
        let (mut pending, mut order) = (vec![root], Vec::new());
        while let Some(term) = pending.pop() {
            let count = uses.entry(term).or_default();
            *count += 1;
            if *count == 1 {
                order.push(term);
                pending.extend(self.args(term));
            }
        }
        order.sort_unstable();
        let mut sizes: Map<TermId, usize> = Map::default();
        order.retain(|&term| {
            let own = 1 + self.as_word(term).map_or(0, |word| word.len() / 8);
            let size = own + self.args(term).iter().map(|arg| sizes[arg]).sum::<usize>();
            let named = size > LARGEST_REPEATED && uses[&term] > 1;
            sizes.insert(term, if named { 1 } else { size });
            named
        });
        order
    }

    fn write_term(&self, f: &mut Formatter<'_>, root: TermId, shared: &[TermId]) -> fmt::Result {
        let mut steps = vec![Step::Term(root)];
        while let Some(step) = steps.pop() {
            match step {
                Step::Text(text) => f.write_str(text)?,
                Step::Pattern(id) => self.write_pattern(f, id)?,
                Step::Term(term) if term != root && shared.binary_search(&term).is_ok() => {
                    write!(f, ".t{}", term.index())?;
                }
                Step::Term(term) => self.open(f, term, &mut steps)?,
            }
        }
        Ok(())
    }

    fn write_pattern(&self, f: &mut Formatter<'_>, id: crate::PatternId) -> fmt::Result {
        let pattern = self.pattern(id);
        write!(f, " \"{}\" \"{}\"", display_chars(&pattern.source), display_chars(&pattern.flags))
    }

    /// Writes the head of `term` and schedules the rest.
    fn open(&self, f: &mut Formatter<'_>, term: TermId, steps: &mut Vec<Step>) -> fmt::Result {
        let (op, mut args) = (self.op(term), self.args(term));
        match (op, args) {
            (Op::And, []) => return f.write_str("true"),
            (Op::Or, []) => return f.write_str("false"),
            (Op::Concat, []) => return f.write_str("\"\""),
            (_, []) => return self.write_head(f, op),
            _ => f.write_char('(')?,
        }
        if op == Op::ReLoop {
            match args[1..] {
                [TermId::ZERO] => f.write_str("re.*")?,
                [least] if self.as_int(least) == Some(&Int::ONE) => f.write_str("re.+")?,
                _ => {
                    f.write_str("(_ re.loop")?;
                    args[1..].iter().try_for_each(|&bound| write!(f, " {}", self.display(bound)))?;
                    f.write_char(')')?;
                }
            }
            args = &args[..1];
        } else {
            self.write_head(f, op)?;
        }
        steps.push(Step::Text(")"));
        // A literal replacement would have its `$` forms expanded when it is read back.
        let verbatim =
            matches!(op, Op::Js(Js::Replace { expand: false } | Js::ReplaceN { expand: false }, _));
        for (index, &arg) in args.iter().enumerate().rev() {
            if let (Op::Js(_, pattern), 0) = (op, index) {
                steps.push(Step::Pattern(pattern));
            }
            if verbatim && index == 1 && self.as_word(arg).is_some() {
                steps.extend([Step::Text(")"), Step::Term(arg), Step::Text(" (str.++ \"\" ")]);
            } else {
                steps.extend([Step::Term(arg), Step::Text(" ")]);
            }
        }
        Ok(())
    }

    fn write_head(&self, f: &mut Formatter<'_>, op: Op) -> fmt::Result {
        use Op::*;
        let name = match op {
            Bool(value) => return write!(f, "{value}"),
            Int(id) => return write!(f, "{}", display_int(self.numeral(id))),
            Str(id) => return write!(f, "\"{}\"", display_chars(self.word(id))),
            Bv(id, width) => return write!(f, "{}", display_bits(self.numeral(id), width)),
            Symbol(id) => return write!(f, "{}", display_name(&self.symbol(id).name)),
            ReEcma(id) => {
                f.write_str("(re.from_ecma2020_flags")?;
                self.write_pattern(f, id)?;
                ")"
            }
            BvExtract(high, low) => return write!(f, "(_ extract {high} {low})"),
            BvZeroExtend(bits) => return write!(f, "(_ zero_extend {bits})"),
            BvSignExtend(bits) => return write!(f, "(_ sign_extend {bits})"),
            IntToBv(bits) => return write!(f, "(_ int_to_bv {bits})"),
            Language(index) => return write!(f, "@language{index}"),
            Witness(role, number) => return write!(f, "@witness{role}_{number}"),
            Read => "@read",
            Not => "not",
            And => "and",
            Or => "or",
            Eq => "=",
            Distinct => "distinct",
            Ite => "ite",
            Add => "+",
            Neg => "-",
            Mul => "*",
            Div => "div",
            Mod => "mod",
            Abs => "abs",
            Le => "<=",
            Lt => "<",
            Concat => "str.++",
            Len => "str.len",
            At => "str.at",
            Substr => "str.substr",
            Contains => "str.contains",
            PrefixOf => "str.prefixof",
            SuffixOf => "str.suffixof",
            IndexOf => "str.indexof",
            LastIndexOf => "seq.last_indexof",
            IndexOfRe => "str.indexof_re",
            Replace => "str.replace",
            ReplaceAll => "str.replace_all",
            ReplaceRe => "str.replace_re",
            ReplaceReAll => "str.replace_re_all",
            Update => "str.update",
            Reverse => "str.rev",
            ToLower => "str.to_lower",
            ToUpper => "str.to_upper",
            Repeat => "str.repeat",
            StrLt => "str.<",
            StrLe => "str.<=",
            ToCode => "str.to_code",
            FromCode => "str.from_code",
            ToInt => "str.to_int",
            FromInt => "str.from_int",
            IsDigit => "str.is_digit",
            InRe => "str.in_re",
            ReNone => "re.none",
            ReAll => "re.all",
            ReAllChar => "re.allchar",
            ToRe => "str.to_re",
            ReRange => "re.range",
            ReConcat => "re.++",
            ReUnion => "re.union",
            ReInter => "re.inter",
            ReComp => "re.comp",
            ReLoop => "re.loop",
            SeqLen => "seq.len",
            SeqNth => "seq.nth",
            BvConcat => "concat",
            UbvToInt => "ubv_to_int",
            SbvToInt => "sbv_to_int",
            BvNot => "bvnot",
            BvAnd => "bvand",
            BvOr => "bvor",
            BvXor => "bvxor",
            BvNeg => "bvneg",
            BvAdd => "bvadd",
            BvSub => "bvsub",
            BvMul => "bvmul",
            BvUdiv => "bvudiv",
            BvUrem => "bvurem",
            BvSdiv => "bvsdiv",
            BvSrem => "bvsrem",
            BvSmod => "bvsmod",
            BvShl => "bvshl",
            BvLshr => "bvlshr",
            BvAshr => "bvashr",
            BvUlt => "bvult",
            BvSlt => "bvslt",
            Js(self::Js::Test, _) => "js.test",
            Js(self::Js::Search, _) => "js.search",
            Js(self::Js::Replace { .. }, _) => "js.replace",
            Js(self::Js::ReplaceN { .. }, _) => "js.replace_n",
            Js(self::Js::Split, _) => "js.split",
            Js(self::Js::Match, _) => "js.match",
            Js(self::Js::Exec, _) => "js.exec",
        };
        f.write_str(name)
    }
}
