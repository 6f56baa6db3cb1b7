//! What is past a limit is refused with its cause, and the rest of the batch goes on.

use image::GrayImage;

use crate::desk::Desk;
use crate::fuzz::png;

/// A PNG file that declares a size and 16-bit colour with alpha, and has the data of one pixel.
fn declaring(width: u32, height: u32) -> Vec<u8> {
    let mut file = png(&GrayImage::new(1, 1));
    file[16..26]
        .copy_from_slice(&[&width.to_be_bytes()[..], &height.to_be_bytes(), &[16, 6]].concat());
    let checksum = crc32fast::hash(&file[12..29]);
    file[29..33].copy_from_slice(&checksum.to_be_bytes());
    file
}

#[test]
fn a_picture_of_too_many_pixels_or_too_long_a_side_is_refused() {
    let desk = Desk::new();
    for (width, height) in [(100_000, 100_000), (1, 500_000_000)] {
        desk.write("huge.png", declaring(width, height));
        let ending = desk.run("spot rules.pl huge.png sheet.svg");

        ending.assert_refused(&format!(
            "huge.png: the picture is {width} by {height} pixels, and the limit is"
        ));
        assert!(ending.printed.contains("diode"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_picture_that_memory_cannot_hold_spoils_only_itself() {
    let desk = Desk::new();
    desk.write("deep.png", declaring(24_000, 24_000));
    let ending = desk.script("ulimit -v 3000000; $0 spot rules.pl deep.png sheet.svg --threads 2");

    ending.assert_refused("deep.png: the picture needs 4608 MB of memory");
    assert!(ending.printed.contains("diode"));
}

#[cfg(unix)]
#[test]
fn an_endless_file_is_not_read() {
    let desk = Desk::new();
    // It is one hole, and takes no room.
    std::fs::File::create(desk.path().join("long.tif"))
        .unwrap()
        .set_len(5_000_000_000)
        .unwrap();

    desk.run("facts long.tif")
        .assert_refused("long.tif: the file is over the limit of 4 GB");
}

#[test]
fn every_command_refuses_a_page_of_noise() {
    let (desk, mut random) = (Desk::new(), fastrand::Rng::with_seed(1));
    desk.write(
        "noise.png",
        png(&GrayImage::from_fn(1100, 1100, |_, _| {
            [if random.bool() { 0 } else { 255 }].into()
        })),
    );
    desk.write("noise/noise.png", desk.read("noise.png"));
    for line in [
        "spot rules.pl noise.png",
        "nets rules.pl noise.png",
        "explain rules.pl noise.png --at 9,9",
        "query -d noise.png true",
        "repl noise.png",
        "facts noise.png",
        "classify rules.pl noise.png",
        "learn noise -o out.pl",
        "parse texture noise.png",
        "vectorize noise.png -o out.svg",
        "index noise.png -o out.index",
    ] {
        desk.run(line)
            .assert_refused("noise.png: page 1 is noise or a halftone");
    }
}

#[test]
fn a_list_of_names_that_would_fill_memory_is_refused() {
    let desk = Desk::new();
    let doubling = (0..40).map(|level| format!("a{0}: &a{0} [*a{level}, *a{level}]\n", level + 1));
    for (yaml, cause) in [
        (
            format!("a0: &a0 x\n{}", doubling.collect::<String>()),
            "data.yaml: line 2: the alias *a0",
        ),
        (
            "- ".repeat(100_000),
            "data.yaml: line 1: lists may nest 64 deep",
        ),
    ] {
        desk.write("yolo/data.yaml", yaml);
        desk.run("learn yolo sheet.svg -o out.pl")
            .assert_refused(cause);
    }
}

#[test]
fn deep_terms_are_refused_wherever_they_cannot_be_used() {
    let deep = format!("{}a{}", "f(".repeat(100_000), ")".repeat(100_000));
    for (file, added, line, cause) in [
        (
            "popper/bias.pl",
            format!("type(x, {deep})."),
            "induce popper",
            "this rule is too long",
        ),
        (
            "aleph.b",
            format!(":- modeb(1, has(+symbol, {deep}))."),
            "induce aleph",
            "a mode may have",
        ),
        (
            "grammar.pl",
            format!("link({deep}, _) <=> true."),
            "parse grammar.pl",
            "a production may have",
        ),
        (
            "rules.pl",
            format!("symbol(a, F) :- {} line(F, _, _).", "\\+ ".repeat(100_000)),
            "spot rules.pl sheet.svg",
            "clause size",
        ),
    ] {
        let desk = Desk::new();
        desk.write(file, desk.text(file) + &added);
        desk.run(line).assert_refused(cause);
    }
}

#[test]
fn of_a_shape_that_runs_far_off_the_page_the_part_on_it_is_drawn() {
    let desk = Desk::new();
    let ink = |content: &str| {
        let svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="1in" height="1in" viewBox="0 0 300 300">{content}</svg>"#
        );
        let grey = glyphlog::ink::read::svg_page(&svg).unwrap().grey;
        grey.pixels()
            .map(|pixel| f64::from(!pixel[0]) / 255.0)
            .sum::<f64>()
            .round()
    };

    assert!((ink(r#"<path d="M100 100L8e6 8e6H100z"/>"#) - 200.0 * 200.0 / 2.0).abs() < 200.0);
    assert_eq!(
        ink(r#"<path d="M100 50H1e9" stroke="black" stroke-width="4"/>"#),
        200.0 * 4.0
    );
    for (near, far) in [
        ("M-30-12h60", "M-2147483648-12h60"),
        ("M15 0h30M-15-16", "M15 -999999999-15-16"),
    ] {
        desk.write("far.svg", desk.text("sheet.svg").replace(near, far));
        desk.out("facts far.svg");
    }
}

#[test]
fn a_setting_that_would_search_without_end_is_refused() {
    let desk = Desk::new();
    desk.write(
        "rules.pl",
        desk.text("rules.pl")
            .replace("flex, 0.15", "flex, 999999999"),
    );

    desk.run("spot rules.pl sheet.svg")
        .assert_refused("rules.pl:11:1: flex is a score or a share");
}

#[cfg(target_os = "linux")]
#[test]
fn a_tiff_tag_that_declares_millions_of_values_is_passed_over() {
    let mut file = crate::fuzz::tiff();
    // The entry for the vertical resolution: its tag, its type and its count.
    let entry = file
        .windows(8)
        .position(|entry| entry == [0x1B, 1, 5, 0, 1, 0, 0, 0])
        .unwrap();
    file[entry + 7] = 0x2A;
    let desk = Desk::new();
    desk.write("a.tif", file);

    assert_eq!(
        desk.script("ulimit -v 3000000; $0 query -d a.tif true --threads 2")
            .printed,
        "true\n"
    );
}
