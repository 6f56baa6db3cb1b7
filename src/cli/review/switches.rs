//! Choosing what is read of a sheet: its layers, its colours and its mark-ups.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};

use super::session::{Latest, Session};
use super::sheets::Listed;
use crate::cli::Error;
use crate::ink::read::{Colour, Document, MARK_UPS_LEFT_OUT};
use crate::project::Reading;

/// A kind that is not given stays as it is.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Switches {
    layers_off: Option<Vec<String>>,
    colours_off: Option<Vec<String>>,
    mark_ups: Option<bool>,
}

impl Switches {
    pub fn applied_to(self, mut reading: Reading) -> Result<Reading, String> {
        if let Some(off) = self.layers_off {
            (reading.layers, reading.skipped_layers) = (Vec::new(), off);
        }
        if let Some(off) = self.colours_off {
            let colour = |name: &String| {
                let known = Colour::ALL.into_iter().find(|colour| colour.name() == name);
                known.ok_or_else(|| format!("{name} is no colour"))
            };
            (reading.colours, reading.skipped_colours) = (
                Vec::new(),
                off.iter().map(colour).collect::<Result<_, _>>()?,
            );
        }
        reading.annotations = self.mark_ups.unwrap_or(reading.annotations);
        Ok(reading)
    }
}

impl Session {
    /// What a sheet has to choose from, and what is on. A kind that the command has set is fixed.
    pub fn switches(&self, latest: &Latest, sheet: usize) -> Result<Value, Error> {
        let (Listed { file, page, .. }, given) = (&self.sheets[sheet], &self.given);
        let (reading, read) = (self.reading(latest, sheet), self.open(latest, sheet)?);
        let everything = Reading {
            annotations: reading.annotations,
            ..Reading::default()
        };
        let whole = match reading == everything {
            true => read.board.page.clone(),
            false => everything.page(&Document::open(file)?, file, *page)?,
        };
        let [all, shown] = [&whole, &read.board.page].map(|page| {
            page.paths
                .as_deref()
                .map(|paths| paths.layers())
                .unwrap_or_default()
        });
        let layer = |name: &&str| {
            let is_on = match reading.layers.is_empty() {
                true => !reading.skipped_layers.iter().any(|own| own == name),
                false => shown.contains(name),
            };
            json!({"name": name, "isOn": is_on})
        };
        // Nothing lists the colours of a picture.
        let colours = match &whole.paths {
            Some(paths) => paths.colours(),
            None => BTreeSet::from_iter(
                Colour::ALL
                    .into_iter()
                    .filter(|&colour| colour != Colour::White),
            ),
        };
        let colour = |colour: &Colour| {
            let is_on = (reading.colours.is_empty() || reading.colours.contains(colour))
                && !reading.skipped_colours.contains(colour);
            json!({"name": colour.name(), "isOn": is_on})
        };
        let has_mark_ups = reading.annotations
            || whole
                .warnings
                .iter()
                .any(|one| one.starts_with(MARK_UPS_LEFT_OUT));
        Ok(json!({
            "layers": {"all": Vec::from_iter(all.iter().map(layer)), "isFixed": given.layers.len() + given.skipped_layers.len() > 0},
            "colours": {"all": Vec::from_iter(colours.iter().map(colour)), "isFixed": given.colours.len() + given.skipped_colours.len() > 0},
            "markUps": {
                "all": Vec::from_iter(has_mark_ups.then(|| json!({"name": "mark-ups", "isOn": reading.annotations}))),
                "isFixed": given.annotations,
            },
        }))
    }
}
