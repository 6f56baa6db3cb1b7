//! DXF's colours, as they plot on white paper.

use super::record::{Groups, Record, numbers};
use crate::read::Rgb;
use crate::read::colour::luma;

/// Screen colours are made for a black ground. None plots lighter than this.
const LIGHTEST_INK: u8 = 110;

const BY_BLOCK: i64 = 0;
const BY_LAYER: i64 = 256;

/// The colour that a record asks for.
pub fn colour(record: &Record, by_layer: Rgb, by_block: Rgb) -> Rgb {
    let channels = |colour: f64| [16, 8, 0].map(|shift| (colour as i64 >> shift) as u8);
    // A hatch's gradient is drawn flat, as in the other formats.
    if let [one, other] = Vec::from_iter(numbers(record, 421).map(channels))[..]
        && record.integer(450) == 1
    {
        return [0, 1, 2].map(|channel| one[channel].midpoint(other[channel]));
    }
    if let Some(colour) = record.number(420) {
        return channels(colour);
    }
    // A layer that is switched off has its colour negated.
    match record
        .number(62)
        .map_or(BY_LAYER, |index| index.abs() as i64)
    {
        BY_BLOCK => by_block,
        BY_LAYER.. => by_layer,
        index => indexed(index as u8),
    }
}

/// Draughtsmen also take a colour just off white for masks, since some plotters make white black.
pub fn is_white(colour: Rgb) -> bool {
    colour.iter().all(|&channel| channel >= 250)
}

/// The same hue, dark enough to be ink. White is black, as it is to a plotter.
pub fn as_ink(colour: Rgb) -> Rgb {
    match luma(colour) {
        _ if is_white(colour) => [0; 3],
        ..=LIGHTEST_INK => colour,
        level => {
            colour.map(|part| (u16::from(part) * u16::from(LIGHTEST_INK) / u16::from(level)) as u8)
        }
    }
}

fn indexed(index: u8) -> Rgb {
    match index {
        1..=6 => from_hue(f64::from(index - 1) * 60.0, 1.0, 255.0),
        8 => [128; 3],
        9 => [192; 3],
        // 24 hues, each in five shades that are full and pale by turns.
        10..=249 => from_hue(
            f64::from(index / 10 - 1) * 15.0,
            if index.is_multiple_of(2) { 1.0 } else { 0.5 },
            [255.0, 204.0, 153.0, 127.0, 76.0][usize::from(index % 10 / 2)],
        ),
        250.. => [[51, 91, 132, 173, 214, 255][usize::from(index - 250)]; 3],
        _ => [0; 3],
    }
}

fn from_hue(degrees: f64, saturation: f64, value: f64) -> Rgb {
    [5.0, 3.0, 1.0].map(|offset: f64| {
        let sector = (offset + degrees / 60.0) % 6.0;
        (value * (1.0 - saturation * sector.min(4.0 - sector).clamp(0.0, 1.0))) as u8
    })
}
