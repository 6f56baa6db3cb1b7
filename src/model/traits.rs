//! The `traits/2` facts, which say how one class is scored.

use std::fmt;

use kurbo::Rect;

use super::{Cost, Costs};
use crate::logic::syntax::TermRef;

/// The traits of a class or a form. One that is left out sets no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Traits {
    /// The width of the example's thin strokes, in the frame's units.
    pub pen: Option<f64>,
    /// How many times larger or smaller than the rest of its zone it may be, at no cost.
    pub scale_play: Option<f64>,
    /// How many times longer one way than the example it may be, at no cost.
    pub stretch_play: Option<f64>,
    /// How much of each cost its example has, which is then free. Without this, other ink costs it nothing.
    pub usual: Option<Costs>,
    /// How many times the symbol looks the same in one full turn.
    pub turns: Option<f64>,
    /// The direction of a line in which the symbol mirrors itself, in degrees.
    pub mirror: Option<f64>,
    /// A find with a lower score is dropped. Only counter-examples set it.
    pub least_score: Option<f64>,
    /// What multiplies its claim to ink that another rule claims too. Only boxes of rivals set it.
    pub precedence: Option<f64>,
    /// The box of the example, where it has ink that the rule does not ask for.
    pub extent: Option<Rect>,
}

impl Traits {
    fn numbers(&mut self) -> [(&'static str, &mut Option<f64>); 7] {
        [
            ("pen", &mut self.pen),
            ("scale_play", &mut self.scale_play),
            ("stretch_play", &mut self.stretch_play),
            ("turns", &mut self.turns),
            ("mirror", &mut self.mirror),
            ("least_score", &mut self.least_score),
            ("precedence", &mut self.precedence),
        ]
    }

    pub fn usual_mut(&mut self) -> &mut Costs {
        self.usual.get_or_insert_default()
    }

    pub fn set(&mut self, item: TermRef<'_>) -> Result<(), String> {
        if let Some([list]) = item.args_of("usual") {
            return self.set_usual(list);
        }
        let numbers: Option<Vec<f64>> = item.args().map(TermRef::as_number).collect();
        match (item.functor().unwrap_or_default().0, numbers.as_deref()) {
            ("least_score", Some(&[score])) if score > 1.0 => {
                return Err("least_score must be a number from 0 to 1".into());
            }
            ("extent", Some(&[x0, y0, x1, y1])) => self.extent = Some(Rect::new(x0, y0, x1, y1)),
            (name, Some(&[number]))
                if number >= 0.0
                    && (self.set_number(name, number) || self.set_old(name, number)) => {}
            _ => {
                let names = self
                    .numbers()
                    .map(|(name, _)| format!("{name}(N)"))
                    .join(", ");
                return Err(format!(
                    "{item} is no trait; the traits are {names}, usual(Costs) and extent(X0, Y0, X1, Y1)"
                ));
            }
        }
        Ok(())
    }

    fn set_number(&mut self, name: &str, number: f64) -> bool {
        let field = self.numbers().into_iter().find(|(own, _)| name == *own);
        field.map(|(_, field)| *field = Some(number)).is_some()
    }

    fn set_usual(&mut self, list: TermRef<'_>) -> Result<(), String> {
        let usual = self.usual_mut();
        let amount = |item: TermRef<'_>| match item.functor()? {
            (name, 1) => Cost::named(name).zip(
                item.args()
                    .at(0)
                    .as_number()
                    .filter(|amount| *amount >= 0.0),
            ),
            _ => None,
        };
        let amounts = list
            .as_list()
            .and_then(|items| items.into_iter().map(amount).collect::<Option<Vec<_>>>());
        for (cost, amount) in amounts
            .ok_or("usual takes a list of costs with their amounts, such as [foreign(0.1)]")?
        {
            usual[cost] = amount;
        }
        Ok(())
    }
}

impl fmt::Display for Traits {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut own = *self;
        let numbers = (own.numbers().into_iter())
            .filter_map(|(name, number)| Some(format!("{name}({})", (*number)?)));
        let usual = self.usual.map(|usual| {
            let some = Cost::all().filter(|&cost| usual[cost] > 0.0);
            let amounts: Vec<_> = some
                .map(|cost| format!("{}({})", cost.name(), usual[cost]))
                .collect();
            format!("usual([{}])", amounts.join(", "))
        });
        let extent =
            (self.extent).map(|Rect { x0, y0, x1, y1 }| format!("extent({x0}, {y0}, {x1}, {y1})"));
        write!(
            out,
            "[{}]",
            numbers
                .chain(usual)
                .chain(extent)
                .collect::<Vec<_>>()
                .join(", ")
        )
    }
}
