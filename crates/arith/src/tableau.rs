//! A sparse tableau over the integers, with the current value of each column.
//!
//! Invariant: a row reads `denominator * basic = sum of entries`, over nonbasic columns, in lowest terms and
//! with a positive denominator. Nonbasic columns hold integers, so only a row's own value can be a fraction.
//! That goes for real columns too, whose infinitesimal parts are kept elsewhere.
//! Rows and columns point at each other's places, so an entry is removed in constant time.

use base::Int;

use crate::form::{self, Column, Fraction};

const ABSENT: u32 = u32::MAX;

pub struct Entry {
    pub column: Column,
    pub coefficient: Int,
    /// Its place among the column's occurrences.
    place: u32,
}

#[derive(Clone, Copy)]
struct Occurrence {
    row: u32,
    place: u32,
}

pub struct Row {
    pub basic: Column,
    pub entries: Vec<Entry>,
    /// The basic column's value, whose denominator is the row's.
    pub value: Fraction,
}

struct Slot {
    /// Meaningful while the column is nonbasic.
    value: Int,
    row: u32,
    occurrences: Vec<Occurrence>,
    /// The column's place in the row that is being rewritten.
    scattered: u32,
}

#[derive(Default)]
pub struct Tableau {
    rows: Vec<Row>,
    slots: Vec<Slot>,
    /// Entry operations that have not been charged yet.
    pub work: usize,
}

impl Tableau {
    pub fn add_column(&mut self, value: Int) -> Column {
        self.slots.push(Slot { value, row: ABSENT, occurrences: Vec::new(), scattered: ABSENT });
        Column::new(self.slots.len() - 1)
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn row(&self, basic: Column) -> Option<&Row> {
        self.rows.get(self.slots[basic.index()].row as usize)
    }

    pub fn value(&self, column: Column) -> Fraction {
        self.row(column)
            .map_or_else(|| Fraction::whole(self.nonbasic_value(column).clone()), |row| row.value.clone())
    }

    pub fn nonbasic_value(&self, column: Column) -> &Int {
        &self.slots[column.index()].value
    }

    /// The rows that mention a nonbasic column, with its coefficient in each.
    pub fn occurrences(&self, column: Column) -> impl ExactSizeIterator<Item = (&Row, &Int)> {
        self.slots[column.index()].occurrences.iter().map(|occurrence| {
            let row = &self.rows[occurrence.row as usize];
            (row, &row.entries[occurrence.place as usize].coefficient)
        })
    }

    /// Adds `change` to a nonbasic column, and reports each row whose value changes.
    pub fn shift(&mut self, column: Column, change: &Int, mut changed: impl FnMut(&Row)) {
        let slot = &mut self.slots[column.index()];
        slot.value += change;
        self.work += slot.occurrences.len() * form::cost(change);
        for occurrence in &slot.occurrences {
            let row = &mut self.rows[occurrence.row as usize];
            row.value.numerator += &row.entries[occurrence.place as usize].coefficient * change;
            changed(row);
        }
    }

    /// Makes `basic`, which occurs nowhere, equal to a sum of other columns.
    pub fn add_row(&mut self, basic: Column, terms: &[(Column, Int)]) {
        let sources = terms.iter().filter_map(|&(column, _)| self.row(column));
        let denominator = sources.fold(Int::ONE, |common, row| form::lcm(&common, &row.value.denominator));
        let target = self.rows.len();
        self.slots[basic.index()].row = target as u32;
        let value = Fraction { numerator: Int::ZERO, denominator: denominator.clone() };
        self.rows.push(Row { basic, entries: Vec::with_capacity(terms.len()), value });
        for (column, coefficient) in terms {
            let factor = coefficient * &denominator;
            let slot = &self.slots[column.index()];
            if let Some(source) = self.rows.get(slot.row as usize) {
                self.add_multiple(target, &factor.div_euclid(&source.value.denominator), slot.row as usize);
            } else {
                self.rows[target].value.numerator += &factor * &slot.value;
                self.accumulate(target, *column, factor);
            }
        }
        self.gather(target);
    }

    /// Forgets the row of a basic column, which then occurs nowhere.
    pub fn remove_row(&mut self, basic: Column) {
        let index = std::mem::replace(&mut self.slots[basic.index()].row, ABSENT) as usize;
        while let Some(last) = self.rows[index].entries.len().checked_sub(1) {
            self.remove_entry(index, last);
        }
        self.rows.swap_remove(index);
        if let Some(moved) = self.rows.get(index) {
            self.slots[moved.basic.index()].row = index as u32;
            for entry in &moved.entries {
                self.slots[entry.column.index()].occurrences[entry.place as usize].row = index as u32;
            }
        }
    }

    /// Makes `leaving` nonbasic with the value `target`, by moving the column at `place` in its row, which
    /// becomes basic. Reports each row whose value changes.
    pub fn pivot(&mut self, leaving: Column, place: usize, target: Int, mut changed: impl FnMut(&Row)) {
        let index = std::mem::replace(&mut self.slots[leaving.index()].row, ABSENT) as usize;
        let Entry { column: entering, coefficient, .. } = self.remove_entry(index, place);
        let old_value = std::mem::take(&mut self.slots[entering.index()].value);
        self.slots[entering.index()].row = index as u32;

        // `d * leaving = a * entering + rest` becomes `|a| * entering = sign(a) * (d * leaving - rest)`.
        let row = &mut self.rows[index];
        let mut own = std::mem::replace(&mut row.value.denominator, coefficient.abs());
        row.value.numerator = &row.value.numerator - &coefficient * &old_value - &own * &target;
        if coefficient.is_positive() {
            row.value.numerator = -&row.value.numerator;
            row.entries.iter_mut().for_each(|entry| entry.coefficient = -&entry.coefficient);
        } else {
            own = -own;
        }
        row.basic = entering;
        self.slots[leaving.index()].value = target;
        self.push_entry(index, leaving, own);
        changed(&self.rows[index]);

        while let Some(&Occurrence { row, place }) = self.slots[entering.index()].occurrences.last() {
            let other = row as usize;
            let mut factor = self.remove_entry(other, place as usize).coefficient;
            self.rows[other].value.numerator -= &factor * &old_value;
            let denominator = &self.rows[index].value.denominator;
            if *denominator != 1 {
                let common = factor.gcd(denominator);
                let scale = denominator.div_euclid(&common);
                factor = factor.div_euclid(&common);
                self.map_row(other, |number| number * &scale);
            }
            for (place, entry) in self.rows[other].entries.iter().enumerate() {
                self.slots[entry.column.index()].scattered = place as u32;
            }
            self.add_multiple(other, &factor, index);
            self.gather(other);
            changed(&self.rows[other]);
        }
    }

    fn map_row(&mut self, index: usize, map: impl Fn(&Int) -> Int) {
        let row = &mut self.rows[index];
        self.work += row.entries.len() * form::cost(&row.value.denominator);
        row.value =
            Fraction { numerator: map(&row.value.numerator), denominator: map(&row.value.denominator) };
        row.entries.iter_mut().for_each(|entry| entry.coefficient = map(&entry.coefficient));
    }

    /// Adds a multiple of the right side of row `source` to that of the scattered row `target`.
    fn add_multiple(&mut self, target: usize, factor: &Int, source: usize) {
        let entries = std::mem::take(&mut self.rows[source].entries);
        for entry in &entries {
            let amount = &entry.coefficient * factor;
            self.work += form::cost(&amount);
            self.accumulate(target, entry.column, amount);
        }
        self.rows[source].entries = entries;
        let change = &self.rows[source].value.numerator * factor;
        self.rows[target].value.numerator += change;
    }

    #[inline]
    fn accumulate(&mut self, row: usize, column: Column, amount: Int) {
        let scattered = &mut self.slots[column.index()].scattered;
        if let Some(entry) = self.rows[row].entries.get_mut(*scattered as usize) {
            entry.coefficient += amount;
        } else {
            *scattered = self.rows[row].entries.len() as u32;
            self.push_entry(row, column, amount);
        }
    }

    /// Ends the rewriting of a scattered row: drops zeros and restores lowest terms.
    fn gather(&mut self, index: usize) {
        self.work += self.rows[index].entries.len();
        for place in (0..self.rows[index].entries.len()).rev() {
            let entry = &self.rows[index].entries[place];
            self.slots[entry.column.index()].scattered = ABSENT;
            if entry.coefficient.is_zero() {
                self.remove_entry(index, place);
            }
        }
        let row = &self.rows[index];
        let divisor =
            form::gcd(row.value.denominator.clone(), row.entries.iter().map(|entry| &entry.coefficient));
        if divisor != 1 {
            self.map_row(index, |number| number.div_euclid(&divisor));
        }
    }

    fn push_entry(&mut self, row: usize, column: Column, coefficient: Int) {
        let (entries, occurrences) =
            (&mut self.rows[row].entries, &mut self.slots[column.index()].occurrences);
        entries.push(Entry { column, coefficient, place: occurrences.len() as u32 });
        occurrences.push(Occurrence { row: row as u32, place: entries.len() as u32 - 1 });
    }

    fn remove_entry(&mut self, row: usize, place: usize) -> Entry {
        let entry = self.rows[row].entries.swap_remove(place);
        if let Some(moved) = self.rows[row].entries.get(place) {
            self.slots[moved.column.index()].occurrences[moved.place as usize].place = place as u32;
        }
        let occurrences = &mut self.slots[entry.column.index()].occurrences;
        occurrences.swap_remove(entry.place as usize);
        if let Some(moved) = occurrences.get(entry.place as usize) {
            self.rows[moved.row as usize].entries[moved.place as usize].place = entry.place;
        }
        entry
    }
}
