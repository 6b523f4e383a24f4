//! The names of all rewrites and inferences, and the record of which fired.

use term::{Op, TermId};

macro_rules! rules {
    ($($rule:ident)*) => {
        /// Each rule is stated where it is applied.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Rule { $($rule,)* }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$rule,)*];
        }
    };
}

rules! {
    // Rewrites of Booleans and integers.
    FoldConstants SameSides BooleanEquality DistinctPairs IteCondition IteBranches BooleanIte LiftIte
    NormalSum NormalComparison AbsAsIte DivideExactly

    // Rewrites of strings.
    NormalConcat NormalLength StripEqualEnds ClashingEnds EmptyEquation UnequalLengths MissingComponent
    AtAsWindow EmptyWindow WholeWindow WindowToEnd WindowSkipsPart WindowTakesPart WindowDropsPart
    ContainsComponent ContainsTooLong ContainsCharacter ContainsThroughReplace ContainsStripsEnd
    AffixAsEquation IndexKnown IndexMissing ReplaceKnown ReplaceNothing UpdateAsWindows OrderAsStrict
    DigitAsMembership CodeRoundTrip

    // Rewrites of memberships.
    TrivialLanguage ComplementAsNegation WordAsEquation LoopAsLength ConsumeConstantEnds CutAtCounter
    DistributeMembership

    // Definitions of terms.
    DefineIte DefineDivision DefineLength DefineWindow DefineEquation DefineContains DefineIndex
    DefineLastIndex DefineReplace DefineOrder DefineCode DefineRepeat MembershipLength

    // Inferences from a candidate model.
    ConstantsClash ReadOfConstant ReadsAgree Mismatch Cardinality AbsentConstant AbsentCharacter AbsentAt
    MembershipConflict MembershipLengths LanguageInclusion RefuteArrangement UnfoldMembership
    CompareLanguages Congruence SeparateArguments EvaluateFunction

    // Overlaps.
    OverlapConflict OverlapLengths

    // Conversions.
    NumeralRoundTrip ValueOfChoice NotANumeral SignAsMembership NumeralEquation DefineToInt DefineFromInt
    DigitSum SpellValue NumeralWidth BelowPower PowerSecant ComparePowers ValueGap LeadingGap GapAtLength
    PartBelowWhole SumOfParts EqualNumerals SameSpelling FirstDigit LastDigit TrailingGap ResidueLanguage

    // Products.
    DistributeProduct FixFactor TangentPlane SquareSecant CompareProducts SquareOfSum

    // Bit-vectors.
    OrderOperands GatherConstants SamePolynomial CollectMonomials CancelMonomials RepeatedOperand MaskAsFields
    ConstantShift DivideByPower ExtendAsConcat NarrowExtract JoinExtracts SplitConcat StrictOrder BitsRoundTrip
    ConvertSummands IntegerValue IntegerView LinkViews

    // Transducers.
    Preimage ChainsAgree Injective NothingMatches ReplaceInLiteral WindowOfMapping ReverseInward
    IndexFromStart DefineMapping DefineMatchIndex ReplaceAllLength RelationConflict RelationLengths RelationAtLengths
    RelationImage SplitMembership CharacterOfReplacement UnfoldReplace EarlierMatch MapCharacter

    // JavaScript.
    TestAsMembership MatchAsExec PatternAsTest ReadBranches CountOfExec MissingItem CountAsMembership
    PatternAsWord DefineTest DefineSearch DefineItem ChooseItem BoundMatches CountMatches
    UnfoldMatches FollowPath
}

/// An inference: where all premises hold, so does the conclusion.
///
/// A premise that is not Boolean is always true. It only says that the lemma matters while that term does.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lemma {
    pub rule: Rule,
    pub premises: Vec<TermId>,
    pub conclusion: TermId,
}

impl Lemma {
    pub fn new(rule: Rule, premises: impl Into<Vec<TermId>>, conclusion: TermId) -> Self {
        Self { rule, premises: premises.into(), conclusion }
    }
}

/// One use of a rule.
#[derive(Clone, Debug)]
pub enum Step {
    Rewrite { rule: Rule, op: Op, args: Vec<TermId>, result: TermId },
    Lemma(Lemma),
}

pub struct Journal {
    pub counts: [u64; Rule::ALL.len()],
    /// Every step, when a trace or an audit wants them.
    pub steps: Option<Vec<Step>>,
}

impl Default for Journal {
    fn default() -> Self {
        Self { counts: [0; Rule::ALL.len()], steps: None }
    }
}

impl Journal {
    pub fn record(&mut self, rule: Rule, step: impl FnOnce() -> Step) {
        self.counts[rule as usize] += 1;
        if let Some(steps) = &mut self.steps {
            steps.push(step());
        }
    }
}
