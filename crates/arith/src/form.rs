//! Linear forms and fractions.
//!
//! Invariant: a form's terms are sorted by column, distinct and nonzero.

use base::Int;

base::id! {
    /// A variable of a system: an unknown, or the slack that names a linear form.
    pub Column
}

/// A form without a constant.
pub type Form = base::Summands<Column>;
pub type Affine = base::Linear<Column>;

/// Sorts terms, adds up those of one column, and drops zeros.
pub fn collect(terms: Form) -> Form {
    Affine::new(terms, Int::ZERO).summands
}

pub fn scaled<'a>(form: &'a [(Column, Int)], factor: &'a Int) -> impl Iterator<Item = (Column, Int)> + 'a {
    form.iter().map(move |(column, coefficient)| (*column, coefficient * factor))
}

/// Divides a nonempty form so that its coefficients are coprime and the first is positive. Returns the divisor.
pub fn normalise(form: &mut Form) -> Int {
    let mut divisor = gcd(Int::ZERO, form.iter().map(|(_, coefficient)| coefficient));
    if form[0].1.is_negative() {
        divisor = -divisor;
    }
    if divisor != 1 {
        form.iter_mut().for_each(|(_, coefficient)| *coefficient = coefficient.div_euclid(&divisor));
    }
    divisor
}

pub fn gcd<'a>(mut divisor: Int, numbers: impl Iterator<Item = &'a Int>) -> Int {
    for number in numbers {
        if divisor == 1 {
            break;
        }
        divisor = divisor.gcd(number);
    }
    divisor
}

pub fn lcm(a: &Int, b: &Int) -> Int {
    if *b == 1 { a.clone() } else { a.div_euclid(&a.gcd(b)) * b }
}

pub fn is_unit(number: &Int) -> bool {
    *number == 1 || *number == -1
}

/// The integer nearest to `numerator / denominator`.
pub fn nearest(numerator: &Int, denominator: &Int) -> Int {
    (numerator * 2 + denominator).div_floor(&(denominator * 2))
}

/// The ticks that one operation on `number` takes.
pub fn cost(number: &Int) -> usize {
    if number.to_i64().is_some() { 1 } else { 4 + number.bit_len() / 64 }
}

/// A quotient with a positive denominator, not always in lowest terms.
#[derive(Clone, Debug)]
pub struct Fraction {
    pub numerator: Int,
    pub denominator: Int,
}

impl Fraction {
    pub fn whole(numerator: Int) -> Self {
        Self { numerator, denominator: Int::ONE }
    }

    pub fn is_integer(&self) -> bool {
        self.denominator == 1 || self.numerator.rem_euclid(&self.denominator).is_zero()
    }

    pub fn floor(&self) -> Int {
        self.numerator.div_euclid(&self.denominator)
    }

    pub fn round(&self) -> Int {
        nearest(&self.numerator, &self.denominator)
    }

    /// The numerator of `self - integer`.
    pub fn excess(&self, integer: &Int) -> Int {
        &self.numerator - integer * &self.denominator
    }

    pub fn add_multiple(&mut self, factor: &Int, other: &Self) {
        if self.denominator == other.denominator {
            self.numerator += factor * &other.numerator;
        } else {
            let common = lcm(&self.denominator, &other.denominator);
            self.numerator = &self.numerator * common.div_euclid(&self.denominator)
                + factor * &other.numerator * common.div_euclid(&other.denominator);
            self.denominator = common;
        }
    }
}
