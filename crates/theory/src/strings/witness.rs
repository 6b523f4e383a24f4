//! The positions that the string procedure introduces.

use base::Int;
use normal::Role;
use term::Value;

/// `(s, p)`: where `p` first occurs in `s`, or 0.
pub static FIRST_MATCH: Role = Role::natural(|_, _, args, budget| {
    let Some((s, pattern)) = args[0].as_str().zip(args[1].as_str()) else { return Ok(None) };
    Ok(Some(Value::Int(s.find(pattern, &Int::ZERO, budget)?.unwrap_or_default())))
});

/// `(s, t)`: the length of the longest common prefix.
pub static MISMATCH: Role = Role::natural(|_, _, args, budget| {
    let Some((a, b)) = args[0].as_str().zip(args[1].as_str()) else { return Ok(None) };
    Ok(Some(Value::Int(a.mismatch(b, budget)?.unwrap_or(a.len().min(b.len())))))
});
