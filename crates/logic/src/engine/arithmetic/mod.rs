//! Numbers, the functions of `is/2`, and the evaluation of expressions.

mod evaluate;
mod functions;
mod integers;
mod limbs;
mod number;
mod random;

pub use evaluate::evaluate;
pub use functions::{ADD, Binary, Function, MULTIPLY, SUBTRACT, Unary, evaluable, function};
pub use number::Number;
pub use random::seed_random;
