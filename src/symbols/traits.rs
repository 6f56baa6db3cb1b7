//! The numbers in a rules file that settle scores, scale and competition.

use std::fmt;

use kurbo::Rect;

use crate::logic::syntax::TermRef;

/// The `setting/2` facts, which hold for every class.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    /// A find with a lower score is not counted.
    pub least_score: f64,
    /// A find with a lower score is doubtful.
    pub sure_score: f64,
    /// A find is dropped when better ones claim more than this share of its ink.
    pub most_shared: f64,
    /// On a sheet in another style, how far a part may lie from its place, as a share of the symbol's size.
    pub flex: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            least_score: 0.6,
            sure_score: 0.8,
            most_shared: 0.35,
            flex: 0.15,
        }
    }
}

impl Settings {
    fn fields(&mut self) -> [(&'static str, &mut f64); 4] {
        [
            ("least_score", &mut self.least_score),
            ("sure_score", &mut self.sure_score),
            ("most_shared", &mut self.most_shared),
            ("flex", &mut self.flex),
        ]
    }

    pub fn set(&mut self, name: TermRef<'_>, value: TermRef<'_>) -> Result<(), String> {
        let names = self.fields().map(|(name, _)| name).join(", ");
        let field = self
            .fields()
            .into_iter()
            .find(|(own, _)| name.as_atom() == Some(own));
        let (_, field) =
            field.ok_or_else(|| format!("unknown setting {name}; the settings are {names}"))?;
        *field = value
            .as_number()
            .filter(|number| (0.0..=1.0).contains(number))
            .ok_or_else(|| {
                format!("{name} is a score or a share, so it must be a number from 0 to 1")
            })?;
        Ok(())
    }
}

impl fmt::Display for Settings {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut own = *self;
        own.fields()
            .iter()
            .try_for_each(|(name, value)| writeln!(out, "setting({name}, {value})."))
    }
}

/// A class's `traits/2` fact. A trait that is left out sets no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Traits {
    /// The width of the example's thin strokes, in the frame's units.
    pub pen: Option<f64>,
    /// How many times larger or smaller than the rest of its sheet the symbol may be drawn.
    pub scale_play: Option<f64>,
    /// How many times longer one way than the example it may be, on a sheet whose symbols are stretched.
    pub stretch: Option<f64>,
    /// How much unexplained ink may lie within the body, as a share of the explained ink.
    pub clutter: Option<f64>,
    /// The share of its strokes that usually runs into other ink. Much more is a sign of a fill or bold lettering.
    pub crowding: Option<f64>,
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
    fn numbers(&mut self) -> [(&'static str, &mut Option<f64>); 9] {
        [
            ("pen", &mut self.pen),
            ("scale_play", &mut self.scale_play),
            ("stretch", &mut self.stretch),
            ("clutter", &mut self.clutter),
            ("crowding", &mut self.crowding),
            ("turns", &mut self.turns),
            ("mirror", &mut self.mirror),
            ("least_score", &mut self.least_score),
            ("precedence", &mut self.precedence),
        ]
    }

    pub fn set(&mut self, item: TermRef<'_>) -> Result<(), String> {
        let numbers: Option<Vec<f64>> = item.args().map(TermRef::as_number).collect();
        let name = item.functor().map(|(name, _)| name);
        let field = self
            .numbers()
            .into_iter()
            .find(|(own, _)| name == Some(own));
        match (field, numbers.as_deref()) {
            (Some(("least_score", _)), Some(&[score])) if score > 1.0 => {
                return Err("least_score must be a number from 0 to 1".into());
            }
            (Some((_, field)), Some(&[number])) if number >= 0.0 => *field = Some(number),
            (None, Some(&[x0, y0, x1, y1])) if name == Some("extent") => {
                self.extent = Some(Rect::new(x0, y0, x1, y1))
            }
            _ => {
                let names = self
                    .numbers()
                    .map(|(name, _)| format!("{name}(N)"))
                    .join(", ");
                return Err(format!(
                    "{item} is no trait; the traits are {names} and extent(X0, Y0, X1, Y1)"
                ));
            }
        }
        Ok(())
    }
}

impl fmt::Display for Traits {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut own = *self;
        let numbers = own
            .numbers()
            .into_iter()
            .filter_map(|(name, number)| Some(format!("{name}({})", (*number)?)));
        let extent = self
            .extent
            .map(|Rect { x0, y0, x1, y1 }| format!("extent({x0}, {y0}, {x1}, {y1})"));
        write!(
            out,
            "[{}]",
            numbers.chain(extent).collect::<Vec<_>>().join(", ")
        )
    }
}
