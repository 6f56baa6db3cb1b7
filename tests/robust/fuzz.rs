//! Whatever a file holds, a command ends with a result or with a message. It never panics or hangs.
//!
//! For a long run: `PROPTEST_CASES=5000 PROPTEST_RNG_SEED=2 cargo test --test robust fuzz`.
//! The file that failed is kept in `target/tmp`.

use std::io::Cursor;
use std::path::Path;

use fastrand::Rng;
use image::{GrayImage, ImageFormat};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::desk::Desk;
use crate::mutate;

/// Puts what `damage` makes of the file `name` in its place, and runs one of the commands.
fn fuzz(desk: &Desk, name: &str, damage: impl Fn(&[u8], &mut Rng) -> Vec<u8>, commands: &[&str]) {
    // Were the sample itself refused, its damaged copies would test little.
    commands.iter().for_each(|command| drop(desk.out(command)));
    let sample = desk.read(name);
    let config = Config {
        cases: 40,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    proptest!(config, |(seed in any::<u64>().no_shrink())| {
        let random = &mut Rng::with_seed(seed);
        let (content, command) = (damage(&sample, random), random.choice(commands).unwrap());
        desk.write(name, &content);
        // `learn` would build on its earlier output.
        let _ = std::fs::remove_file(desk.path().join("out.pl"));
        let ending = desk.run(command);
        let is_sound = matches!(ending.status, Some(0 | 1)) || ending.status == Some(2) && !ending.said.is_empty();
        // A panic in someone else's decoder is that file's error.
        let is_excused = ending.said.contains("cannot be decoded") && !ending.said.contains("panicked at src");
        if !is_sound || ending.said.contains("panicked") && !is_excused {
            let kept = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{seed}-{}", name.replace('/', "-")));
            std::fs::write(&kept, content).unwrap();
            prop_assert!(false, "`{command}` on {}: {:?} {}", kept.display(), ending.status, ending.said);
        }
    });
}

fn fuzz_text(name: &str, commands: &[&str]) {
    fuzz(&Desk::new(), name, mutate::text, commands);
}

#[test]
fn prolog() {
    fuzz_text(
        "program.pl",
        &[
            "query -l program.pl forall(try(G),ignore(catch(call_with_inference_limit(G,9999,_),_,true)))",
        ],
    );
}

#[test]
fn bias_files() {
    fuzz_text("popper/bias.pl", &["induce popper --timeout 0.2"]);
}

#[test]
fn aleph_tasks() {
    fuzz_text("aleph.b", &["induce aleph --timeout 0.2"]);
}

#[test]
fn rules_files() {
    let commands = [
        "spot rules.pl sheet.svg --overlay out.svg",
        "nets rules.pl sheet.svg",
        "explain rules.pl sheet.svg --at 70,40",
        "classify rules.pl legend",
        "export rules.pl -o out.html",
        "export rules.pl -o out.pl",
    ];
    fuzz_text("rules.pl", &commands);
}

#[test]
fn grammars() {
    fuzz_text(
        "grammar.pl",
        &[
            "parse grammar.pl --budget 500",
            "parse grammar.pl --budget 500 --tree --format dot",
        ],
    );
}

#[test]
fn csv_labels() {
    fuzz_text(
        "labels.csv",
        &[
            "spot rules.pl sheet.svg --labels labels.csv",
            "learn labels.csv -o out.pl",
        ],
    );
}

#[test]
fn coco_labels() {
    fuzz_text("coco.json", &["spot rules.pl sheet.svg --labels coco.json"]);
}

#[test]
fn yolo_labels() {
    for name in ["yolo/sheet.txt", "yolo/data.yaml"] {
        fuzz_text(name, &["spot rules.pl sheet.svg --labels yolo"]);
    }
}

#[test]
fn results_to_score() {
    fuzz_text(
        "finds.jsonl",
        &["score finds finds.jsonl finds.jsonl --errors ."],
    );
}

#[test]
fn vec_files() {
    fuzz_text(
        "sheet.vec",
        &[
            "vectorize sheet.vec -o out.dxf",
            "score vectors sheet.vec sheet.vec",
        ],
    );
}

#[test]
fn dxf_files() {
    // The sample has a record on each line, so that whole records are lost and repeated.
    let as_groups = |records: &[u8]| {
        records
            .iter()
            .map(|&byte| if byte == b' ' { b'\n' } else { byte })
            .collect::<Vec<_>>()
    };
    let desk = Desk::new();
    let records = desk.read("dxf-records.txt");
    desk.write("sheet.dxf", as_groups(&records));
    let damage = |_: &[u8], random: &mut Rng| as_groups(&mutate::text(&records, random));
    fuzz(
        &desk,
        "sheet.dxf",
        damage,
        &["query -d sheet.dxf findall(T,text(_,T,_),L)"],
    );
}

#[test]
fn dwg_files() {
    // Later versions are compressed, and a checksum stops most damage.
    let mut drawing = acadrust::CadDocument::with_version(acadrust::DxfVersion::AC1015);
    let line = acadrust::Line::from_coords(0.0, 0.0, 0.0, 40.0, 30.0, 0.0);
    drawing
        .add_entity(acadrust::EntityType::Line(line))
        .unwrap();
    let desk = Desk::new();
    desk.write(
        "a.dwg",
        acadrust::DwgWriter::write_to_vec(&drawing).unwrap(),
    );
    fuzz(&desk, "a.dwg", mutate::bytes, &["query -d a.dwg true"]);
}

#[test]
fn svg_files() {
    fuzz_text("sheet.svg", &["spot rules.pl sheet.svg"]);
}

#[test]
fn pictures_and_pdf_files() {
    let desk = Desk::new();
    let picture = glyphlog::ink::read::read(&desk.path().join("legend/diode.svg"))
        .unwrap()
        .grey;
    picture.save(desk.path().join("a.jpg")).unwrap();
    desk.write("a.tif", tiff());
    desk.out("spot rules.pl legend/diode.svg --pdf a.pdf");

    fuzz(&desk, "a.jpg", mutate::bytes, &["query -d a.jpg true"]);
    fuzz(&desk, "a.tif", mutate::bytes, &["query -d a.tif true"]);
    fuzz(
        &desk,
        "a.pdf",
        mutate::text,
        &["query -d a.pdf --annotations true"],
    );
}

#[test]
fn indexes() {
    // With a true checksum, so that the damage reaches the decoder.
    let damage = |sample: &[u8], random: &mut Rng| {
        let mut bytes = mutate::bytes(&sample[..sample.len() - 4], random);
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    };
    let desk = Desk::new();
    desk.out("index legend -o all.index");
    let commands = [
        "search legend all.index --contact-sheet out.svg",
        "search legend all.index --method zernike",
    ];
    fuzz(&desk, "all.index", damage, &commands);
}

#[test]
fn the_tracer() {
    let desk = Desk::new();
    desk.write(
        "blots.png",
        png(
            &glyphlog::ink::read::read(&desk.path().join("legend/diode.svg"))
                .unwrap()
                .grey,
        ),
    );
    let commands = [
        "facts blots.png",
        "vectorize blots.png -o out.svg",
        "spot rules.pl blots.png",
        "classify rules.pl blots.png",
        "nets rules.pl blots.png",
    ];
    fuzz(
        &desk,
        "blots.png",
        |_, random| png(&blots(random)),
        &commands,
    );
}

/// Discs, rings, stripes, checks and specks, which run off the edges of a picture as small as one pixel.
fn blots(random: &mut Rng) -> GrayImage {
    let [width, height] = [(); 2].map(|()| 1 + (random.f64().powi(2) * 200.0) as u32);
    let mut picture = GrayImage::from_pixel(width, height, [255].into());
    for _ in 0..random.usize(..12) {
        let [left, top] = [width, height].map(|side| random.f64() * f64::from(side));
        let (size, pen, kind) = (
            random.f64() * 80.0,
            0.5 + random.f64().powi(3) * 12.0,
            random.u8(..6),
        );
        let (sine, cosine) = (f64::from(random.u8(..24)) * 15.0).to_radians().sin_cos();
        let level = random.choice([0, 0, 0, 120, 255]).unwrap();
        for (x, y, pixel) in picture.enumerate_pixels_mut() {
            let (x, y) = (f64::from(x) - left, f64::from(y) - top);
            let (radius, across) = (x.hypot(y), x * sine + y * cosine);
            let is_inked = match kind {
                0 => radius < size / 2.0,
                1 => (radius - size).abs() < pen,
                2 => across.abs() < pen,
                3 => radius < size && across.rem_euclid(4.0 * pen) < pen,
                4 => radius < size && ((x / pen).floor() + (y / pen).floor()) % 2.0 == 0.0,
                _ => radius < size && random.f64() < 0.3,
            };
            if is_inked {
                pixel.0 = [level];
            }
        }
    }
    picture
}

pub fn png(picture: &GrayImage) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    picture.write_to(&mut file, ImageFormat::Png).unwrap();
    file.into_inner()
}

pub fn tiff() -> Vec<u8> {
    let mut tiff = Cursor::new(Vec::new());
    let mut encoder = tiff::encoder::TiffEncoder::new(&mut tiff).unwrap();
    encoder
        .write_image::<tiff::encoder::colortype::Gray8>(4, 4, &[0, 255].repeat(8))
        .unwrap();
    tiff.into_inner()
}
