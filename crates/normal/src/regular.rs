//! Memberships. A constant regular expression is a `Language` leaf.

use base::{Int, Map, Rope};
use lang::{LengthSet, Regex, View};
use term::{Op, Sort, TermId};

use crate::concat::End;
use crate::{Builder, Linear, Rewrite, rules};

/// A loop that counts further than this leaves the counting to arithmetic.
const MAX_AUTOMATON_COUNT: i64 = 64;

impl Builder {
    pub fn member(&mut self, s: TermId, language: Regex) -> TermId {
        let language = self.language(language);
        self.apply(Op::InRe, &[s, language])
    }

    /// The string that `atom` tests against a constant language or word, if it does.
    pub fn regular_subject(&self, atom: TermId) -> Option<TermId> {
        let &[a, b] = self.terms.args(atom) else { return None };
        let is_word = |term| self.terms.as_word(term).is_some();
        match self.terms.op(atom) {
            Op::InRe => self.as_language(b).map(|_| a),
            Op::Eq | Op::PrefixOf | Op::SuffixOf if is_word(a) => Some(b),
            Op::Eq | Op::Contains if is_word(b) => Some(a),
            _ => None,
        }
    }

    /// The string and the language, if `atom` says that one string is in a constant language.
    pub fn as_membership(&mut self, atom: TermId) -> Option<(TermId, Regex)> {
        let (s, op, args) = (self.regular_subject(atom)?, self.terms.op(atom), self.terms.args(atom));
        let constant = if args[0] == s { args[1] } else { args[0] };
        let Some(word) = self.terms.as_word(constant) else { return Some((s, self.as_language(constant)?)) };
        let word = self.semantics.languages.word(word);
        let [before, after] = [Op::SuffixOf, Op::PrefixOf]
            .map(|open| if op == open || op == Op::Contains { Regex::ALL } else { Regex::EMPTY_WORD });
        Some((s, self.languages().concat_all(&[before, word, after])))
    }

    /// The words for which `formula` holds, given those for each of its atoms. Connectives are followed to `depth`.
    pub fn language_of(
        &mut self,
        formula: TermId,
        depth: u32,
        known: &mut Map<TermId, Regex>,
        atom: &mut dyn FnMut(&mut Self, TermId) -> Option<Regex>,
    ) -> Option<Regex> {
        let (op, args) = (self.terms.op(formula), self.args(formula));
        if let Some(&language) = known.get(&formula) {
            return Some(language);
        } else if !matches!(op, Op::Not | Op::And | Op::Or | Op::Ite | Op::Eq)
            || self.terms.sort(args[0]) != Sort::Bool
        {
            return atom(self, formula);
        }
        let depth = depth.checked_sub(1)?;
        let parts: Vec<Regex> =
            args.iter().map(|&arg| self.language_of(arg, depth, known, atom)).collect::<Option<_>>()?;
        let languages = self.languages();
        let result = match op {
            Op::Not => languages.complement(parts[0]),
            Op::And => languages.inter(&parts),
            Op::Or => languages.union(&parts),
            _ => {
                let otherwise = if op == Op::Ite { parts[2] } else { languages.complement(parts[1]) };
                let unless = languages.complement(parts[0]);
                let cases = [languages.inter(&[parts[0], parts[1]]), languages.inter(&[unless, otherwise])];
                languages.union(&cases)
            }
        };
        known.insert(formula, result);
        Some(result)
    }

    pub(crate) fn rewrite_membership(&mut self, s: TermId, language: TermId) -> Rewrite {
        let Some(regex) = self.as_language(language) else { return self.distribute(s, language) };
        if regex == Regex::ALL || regex == Regex::NONE {
            return Some((rules::TrivialLanguage, TermId::of_bool(regex == Regex::ALL)));
        } else if let View::Complement(inner) = self.languages().view(regex) {
            let member = self.member(s, inner);
            return Some((rules::ComplementAsNegation, self.not(member)));
        } else if let Some(word) = self.languages().as_word(regex) {
            let word = self.terms.string(word);
            return Some((rules::WordAsEquation, self.eq(s, word)));
        }
        self.loop_as_length(s, regex)
            .or_else(|| self.consume_ends(s, regex))
            .or_else(|| self.cut_at_counter(s, regex))
    }

    /// `s ∈ a·b` is one membership on each side of a known offset if `a` or `b` has one length. Arithmetic then
    /// does the counting.
    fn cut_at_counter(&mut self, s: TermId, regex: Regex) -> Rewrite {
        let [front, back] = self.languages().cut_at_counter(regex)?;
        let length = self.length(s);
        let [ahead, behind] = [front, back].map(|half| {
            let (least, most) = self.languages().length_bounds(half);
            most.filter(|most| *most == least).map(Linear::constant)
        });
        let cut = ahead.or_else(|| Some(&length - behind?))?;
        let (head, tail) = (self.prefix(s, &cut), self.suffix(s, &cut));
        let parts = [
            self.between(&Linear::default(), &cut, &length),
            self.member(head, front),
            self.member(tail, back),
        ];
        Some((rules::CutAtCounter, self.and(parts)))
    }

    /// `s ∈ r{m,n}` is `s ∈ r* ∧ k·m ≤ |s| ≤ k·n` if all words of `r` have the length `k`.
    fn loop_as_length(&mut self, s: TermId, regex: Regex) -> Rewrite {
        let (body, least, most) = match self.languages().view(regex) {
            View::Loop(body, least, most) => (body, least.clone(), most.cloned()),
            _ if regex == Regex::ANY_CHAR => (regex, Int::ONE, Some(Int::ONE)),
            _ => return None,
        };
        let (size, longest) = self.languages().length_bounds(body);
        let worthwhile = body == Regex::ANY_CHAR || *most.as_ref().unwrap_or(&least) > MAX_AUTOMATON_COUNT;
        if !worthwhile || size.is_zero() || longest.as_ref() != Some(&size) {
            return None;
        }
        let (length, star) = (self.length(s), self.languages().star(body));
        let parts = [
            if body == Regex::ANY_CHAR { TermId::TRUE } else { self.member(s, star) },
            self.within(&length, &(least * &size), most.map(|most| most * &size).as_ref()),
        ];
        Some((rules::LoopAsLength, self.and(parts)))
    }

    /// `w·s ∈ r` is `s ∈ w⁻¹r`, and likewise at the back.
    fn consume_ends(&mut self, s: TermId, regex: Regex) -> Rewrite {
        let parts = self.parts(s);
        if parts.len() < 2 {
            return None;
        }
        End::BOTH.into_iter().find_map(|end| {
            let word = Rope::from(self.terms.as_word(parts[end.index(parts.len(), 0)])?.clone());
            let rest = self.attempt(|this, budget| match end {
                End::Front => this.languages().after(regex, &word, budget),
                End::Back => this.languages().before(regex, &word, budget),
            })?;
            let shorter = self.concat(end.without(&parts, 1));
            Some((rules::ConsumeConstantEnds, self.member(shorter, rest)))
        })
    }

    /// Membership commutes with the Boolean structure of a language that is not constant, and a word at the
    /// end of a concatenation is an affix.
    fn distribute(&mut self, s: TermId, language: TermId) -> Rewrite {
        let (op, args) = (self.terms.op(language), self.args(language));
        let mut member = |language| self.descend(Op::InRe, &[s, language]);
        let result = match (op, &args[..]) {
            (Op::ToRe, &[word]) => self.eq(s, word),
            (Op::ReConcat, &[only]) => member(only),
            (Op::ReUnion | Op::ReInter | Op::ReComp, _) => {
                let cases: Vec<TermId> = args.iter().copied().map(member).collect();
                self.apply(
                    if op == Op::ReUnion {
                        Op::Or
                    } else if op == Op::ReInter {
                        Op::And
                    } else {
                        Op::Not
                    },
                    &cases,
                )
            }
            (Op::Ite, &[condition, then, otherwise]) => {
                let [then, otherwise] = [then, otherwise].map(member);
                self.ite(condition, then, otherwise)
            }
            (Op::ReRange, &[low, high]) => {
                let [low, code, high] = [low, s, high].map(|s| self.apply(Op::ToCode, &[s]));
                let chain =
                    [[TermId::ZERO, low], [low, code], [code, high]].map(|pair| self.apply(Op::Le, &pair));
                self.and(chain)
            }
            (Op::ReConcat, &[first, ref rest @ ..]) if self.terms.op(first) == Op::ReConcat => {
                let flat = self.apply(op, &[self.terms.args(first), rest].concat());
                self.descend(Op::InRe, &[s, flat])
            }
            (Op::ReConcat, _) => self.strip_word(s, &args)?,
            _ => return None,
        };
        Some((rules::DistributeMembership, result))
    }

    fn strip_word(&mut self, s: TermId, factors: &[TermId]) -> Option<TermId> {
        let any = self.language(Regex::ALL);
        if let [first, middle, last] = *factors
            && let Some([word]) = self.matches(middle, Op::ToRe).filter(|_| first == any && last == any)
        {
            return Some(self.contains(s, word));
        }
        End::BOTH.into_iter().find_map(|end| {
            let [word] = self.matches(factors[end.index(factors.len(), 0)], Op::ToRe)?;
            let size = self.length(word);
            let (affix, rest) = if end == End::Front {
                (Op::PrefixOf, self.suffix(s, &size))
            } else {
                let kept = self.length(s) - size;
                (Op::SuffixOf, self.prefix(s, &kept))
            };
            let others = self.apply(Op::ReConcat, end.without(factors, 1));
            let parts = [self.apply(affix, &[word, s]), self.apply(Op::InRe, &[rest, others])];
            Some(self.and(parts))
        })
    }

    /// `least ≤ value ≤ most`
    pub fn within(&mut self, value: &Linear, least: &Int, most: Option<&Int>) -> TermId {
        let above = self.at_most(&Linear::constant(least.clone()), value);
        let below = most.map_or(TermId::TRUE, |most| self.at_most(value, &Linear::constant(most.clone())));
        self.and([above, below])
    }

    /// `length ∈ set`, for a length that is not negative.
    pub fn has_length(&mut self, length: &Linear, set: &LengthSet) -> TermId {
        if set.is_all() {
            return TermId::TRUE;
        }
        let mut cases = Vec::new();
        for run in set.progressions() {
            let mut case = self.within(length, &run.first, run.last.as_ref());
            if run.step > 1 && run.last.as_ref() != Some(&run.first) {
                let args = [self.sum(length), self.terms.int(run.step.clone())];
                let (residue, expected) = (self.apply(Op::Mod, &args), run.first.rem_euclid(&run.step));
                let aligned = self.within(&self.linear(residue), &expected, Some(&expected));
                case = self.and([case, aligned]);
            }
            cases.push(case);
        }
        self.or(cases)
    }

    /// `code ∈ set`, for the code of a character.
    pub fn has_code(&mut self, code: &Linear, set: &lang::CharSet) -> TermId {
        let mut gaps = Vec::new();
        for &(low, high) in set.complement().ranges() {
            let inside = self.within(code, &low.into(), Some(&high.into()));
            gaps.push(self.not(inside));
        }
        self.and(gaps)
    }
}
