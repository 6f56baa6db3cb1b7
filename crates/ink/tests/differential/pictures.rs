//! Pictures of odd sizes, which ImageMagick and libtiff write in every layout.

use std::path::Path;

use fastrand::Rng;
use image::RgbaImage;

use crate::assert_all_agree;
use crate::peers::{IMAGEMAGICK, run};

/// Dark and coloured bars on white, with a part that is half transparent.
fn source(random: &mut Rng, path: &Path) {
    let (width, height) = (random.u32(33..100), random.u32(33..70));
    let mut picture = RgbaImage::from_pixel(width, height, [255; 4].into());
    for bar in 0..12 {
        let (left, top) = (random.u32(..width), random.u32(..height));
        let colour = [
            random.u8(..),
            random.u8(..120),
            random.u8(..),
            if bar == 11 { 128 } else { 255 },
        ];
        let (right, bottom) = (
            width.min(left + random.u32(1..40)),
            height.min(top + random.u32(1..20)),
        );
        for (x, y) in (left..right).flat_map(|x| (top..bottom).map(move |y| (x, y))) {
            picture[(x, y)] = colour.into();
        }
    }
    picture.save(path).unwrap();
}

/// Writes a new picture with these options, whose last ends in its format.
fn write(random: &mut Rng, options: &str, path: &Path) {
    let scratch = tempfile::tempdir().unwrap();
    let original = scratch.path().join("source.png");
    source(random, &original);
    run(
        &format!("{IMAGEMAGICK} {{}} {options}{{}}"),
        &[&original, path],
    )
    .unwrap();
}

fn name(options: &str) -> String {
    options.replace(|letter: char| !letter.is_alphanumeric(), "_")
}

#[test]
fn bmp_png_and_jpeg_are_read_as_imagemagick_reads_them() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Rng::with_seed(1));
    for (extension, options) in [
        ("bmp", "-alpha off -monochrome bmp3:"),
        ("bmp", "-alpha off -monochrome bmp2:"),
        ("bmp", "-alpha off -colors 16 -compress none bmp3:"),
        ("bmp", "-alpha off -colors 4 bmp:"),
        ("bmp", "-alpha off -type palette -compress rle bmp3:"),
        (
            "bmp",
            "-alpha off -define bmp:subtype=RGB565 -type truecolor bmp:",
        ),
        (
            "bmp",
            "-alpha off -define bmp:subtype=RGB555 -type truecolor bmp:",
        ),
        ("bmp", "-alpha off -type truecolor bmp3:"),
        ("bmp", "-type truecoloralpha bmp:"),
        ("png", "-alpha off -monochrome png:"),
        ("png", "-interlace png png8:"),
        ("png", "png64:"),
        (
            "jpg",
            "-alpha off -interlace plane -sampling-factor 2x2 jpg:",
        ),
        ("jpg", "-alpha off -colorspace cmyk jpg:"),
    ] {
        for round in 0..3 {
            write(
                &mut random,
                options,
                &folder
                    .path()
                    .join(format!("{}{round}.{extension}", name(options))),
            );
        }
    }
    assert_all_agree(folder);
}

#[test]
fn tiff_is_read_as_imagemagick_reads_it() {
    const BILEVEL: &str = "-alpha off -monochrome -depth 1";
    const RGB: &str = "-alpha off -type truecolor -depth 8";
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Rng::with_seed(2));
    let colours = [
        BILEVEL,
        "-alpha off -type grayscale -depth 4",
        "-alpha off -type grayscale -depth 12",
        "-alpha off -type grayscale -depth 8 -define quantum:polarity=min-is-white",
        "-alpha off -type palette",
        "-type grayscalealpha -depth 8",
        RGB,
        "-alpha off -type truecolor -depth 16",
        "-type truecoloralpha -depth 8 -define tiff:alpha=associated",
        "-type truecoloralpha -depth 16 -define tiff:alpha=unassociated",
        "-alpha off -colorspace cmyk -depth 8",
    ];
    let layouts = [
        "-define tiff:rows-per-strip=7",
        "-define tiff:tile-geometry=32x16",
        "-interlace plane -define tiff:rows-per-strip=16",
        "-interlace plane -define tiff:tile-geometry=16x32",
    ];
    for (colours, layout) in colours
        .iter()
        .flat_map(|one| layouts.map(|other| (*one, other)))
    {
        let own: &[&str] = match colours {
            BILEVEL => &["group4", "fax"],
            RGB => &["jpeg"],
            _ => &[],
        };
        for coding in ["lzw", ["none", "zip", "rle"][random.usize(..3)]]
            .iter()
            .chain(own)
        {
            let endian = ["lsb", "msb"][random.usize(..2)];
            let format = ["tiff", "tiff64"][random.usize(..2)];
            let options = format!(
                "{colours} {layout} -compress {coding} -define tiff:endian={endian} {format}:"
            );
            write(
                &mut random,
                &options,
                &folder.path().join(name(&options) + ".tif"),
            );
        }
    }
    assert_all_agree(folder);
}
