//! Has the peer for a file's format draw it, and measures how far that is from our page.

use std::path::Path;
use std::process::Command;

use glyphlog_ink::read::{Page, read};
use image::{GrayImage, RgbImage};

/// Debian's name for ImageMagick, which no other program called `convert` shadows.
pub const IMAGEMAGICK: &str = "convert-im6";
pub const EZDXF: &str = concat!(
    env!("CARGO_MANIFEST_DIR"),
    "/tests/differential/ezdxf_peer.py"
);

/// The output of a command line, whose words `{}` stand for the `paths`.
pub fn run(line: &str, paths: &[&Path]) -> Result<Vec<u8>, String> {
    let mut paths = paths.iter();
    let mut words = line
        .split_whitespace()
        .map(|word| match word.split_once("{}") {
            Some((before, after)) => format!("{before}{}{after}", paths.next().unwrap().display()),
            None => word.to_owned(),
        });
    let program = words.next().unwrap();
    let output = Command::new(&program).args(words).output();
    let output = output.unwrap_or_else(|cause| panic!("{program}: {cause}; .ci/run installs it"));
    if !output.status.success() {
        let said = String::from_utf8_lossy(&output.stderr);
        return Err(format!(
            "{program} refuses it: {}",
            said.lines().last().unwrap_or_default()
        ));
    }
    Ok(output.stdout)
}

fn picture(png: Vec<u8>) -> Result<RgbImage, String> {
    let decoded =
        image::load_from_memory(&png).map_err(|cause| format!("the peer drew nothing: {cause}"));
    Ok(decoded?.into_rgb8())
}

/// The share of the first page's ink that only one of the two readers has. Of a picture, it is of all pixels.
pub fn difference(file: &Path) -> Result<f64, String> {
    let page = read(file).map_err(|error| format!("we refuse it: {}", error.fault))?;
    let (width, height) = page.grey.dimensions();
    let scratch = tempfile::tempdir().unwrap();
    let rsvg = |file: &Path| {
        picture(run(
            &format!("rsvg-convert -b white -w {width} -h {height} {{}}"),
            &[file],
        )?)
    };
    let extension = file.extension().unwrap().to_string_lossy().to_lowercase();
    let (theirs, has_own_fonts) = match &*extension {
        "svg" => (rsvg(file)?, true),
        "pdf" => {
            let dpi = 72.0 * page.pixels_per_unit;
            let line =
                format!("pdftoppm -png -singlefile -cropbox -hide-annotations -r {dpi} {{}}");
            (picture(run(&line, &[file])?)?, false)
        }
        "dxf" => {
            let drawn = scratch.path().join("drawn.svg");
            let (corner, scale) = (page.corner, page.pixels_per_unit);
            let line = format!(
                "python3 {{}} draw {{}} {{}} {} {} {scale} {width} {height}",
                corner.x, corner.y
            );
            let text = run(&line, &[EZDXF.as_ref(), file, &drawn])?;
            check_text(&page, &String::from_utf8_lossy(&text))?;
            (rsvg(&drawn)?, true)
        }
        _ => {
            let line = format!(
                "{IMAGEMAGICK} {{}}[0] -auto-orient -colorspace sRGB -background white -alpha remove png24:-"
            );
            return pixel_difference(&page.grey, &picture(run(&line, &[file])?)?);
        }
    };
    Ok(ink_difference(&page, &theirs, has_own_fonts))
}

/// Readers break lines at different places, so only the letters are compared.
fn check_text(page: &Page, theirs: &str) -> Result<(), String> {
    let ours: String = page.texts.iter().map(|text| text.text.as_str()).collect();
    let [own, other] = [&ours, theirs].map(|text| {
        let mut letters: Vec<char> = text
            .chars()
            .filter(|letter| letter.is_alphanumeric())
            .collect();
        letters.sort_unstable();
        letters
    });
    if own == other {
        return Ok(());
    }
    Err(format!(
        "its text has {} letters, and the peer's {}: {ours:.80}",
        own.len(),
        other.len()
    ))
}

fn lightness(pixel: &image::Rgb<u8>) -> u8 {
    let [red, green, blue] = pixel.0.map(f32::from);
    (0.299 * red + 0.587 * green + 0.114 * blue).round() as u8
}

fn pixel_difference(ours: &GrayImage, theirs: &RgbImage) -> Result<f64, String> {
    /// Decoders of JPEG, and conversions between depths, round differently.
    const ROUNDING: u8 = 10;
    if ours.dimensions() != theirs.dimensions() {
        return Err(format!(
            "it has {:?} pixels, and the peer's {:?}",
            ours.dimensions(),
            theirs.dimensions()
        ));
    }
    let pairs = ours.iter().zip(theirs.pixels());
    let differing = pairs.filter(|(own, other)| own.abs_diff(lightness(other)) > ROUNDING);
    Ok(differing.count() as f64 / ours.len() as f64)
}

/// Pens and colours have their own tones here, so dark pixels only need some ink nearby in the other picture.
fn ink_difference(page: &Page, theirs: &RgbImage, has_own_fonts: bool) -> f64 {
    const DARK: u8 = 100;
    const PAPER: u8 = 245;
    const REACH: u32 = 2;
    let theirs = GrayImage::from_fn(theirs.width(), theirs.height(), |x, y| {
        [lightness(&theirs[(x, y)])].into()
    });
    let is_lettering = |x: u32, y: u32| {
        let point = (f64::from(x), f64::from(y)).into();
        has_own_fonts
            && page
                .texts
                .iter()
                .any(|text| text.place.gap_to(point) < text.place.height)
    };
    let (mut dark, mut alone) = (0, 0);
    for (one, other) in [(&*page.grey, &theirs), (&theirs, &*page.grey)] {
        for (x, y, _) in one.enumerate_pixels().filter(|(.., level)| level[0] < DARK) {
            let about = |centre: u32| centre.saturating_sub(REACH)..=centre + REACH;
            let mut near =
                about(y).flat_map(|y| about(x).filter_map(move |x| other.get_pixel_checked(x, y)));
            dark += 1;
            alone += u32::from(!near.any(|level| level[0] < PAPER) && !is_lettering(x, y));
        }
    }
    f64::from(alone) / f64::from(dark.max(1))
}
