//! Random pages with clips, forms, layers and text, turned and cropped.

use fastrand::Rng;
use lopdf::{Document, Object, Stream, dictionary};

use crate::assert_all_agree;

fn content(random: &mut Rng, depth: u32) -> String {
    let [x, y, u, v] = [(); 4].map(|()| random.u32(5..95));
    let paint = random
        .choice([
            "S",
            "s",
            "f",
            "f*",
            "1 g B",
            "[6 4] 0 d S",
            "2 w 1 J S",
            "0 0 0.6 rg f",
        ])
        .unwrap();
    let (state, operator) = paint.rsplit_once(' ').unwrap_or(("", paint));
    let kind = random.u32(..if depth < 3 { 9 } else { 3 });
    let mut inner = || String::from_iter((0..3).map(|_| content(random, depth + 1)));
    let body = match kind {
        0 => format!("{state} {x} {y} {} {} re {operator}", u / 2, v / 2),
        1 => format!("{state} {x} {y} m {u} {v} {y} {u} {v} {x} c {u} {y} l {operator}"),
        2 => format!("BT /Font 12 Tf {} Tr {x} {y} Td (R{u}) Tj ET", v % 4),
        3 => format!("{x} {y} m 120 {v} l {u} 100 l 0 0 l W n {}", inner()),
        4 => format!("0.8 0.3 -0.3 0.8 {} 0 cm {}", x / 3, inner()),
        5 => format!(
            "/OC /{} BDC {} EMC",
            ["On", "Off", "Either"][x as usize % 3],
            inner()
        ),
        6 => format!(
            "1 0 0 1 {x} {y} cm /{} Do",
            ["Shown", "Hidden"][u as usize % 2]
        ),
        // A dark rectangle of the page's size, of which little shows.
        7 => format!("{x} {y} m {u} {y} l {x} {v} l W n -50 -50 300 300 re f"),
        _ => format!("20 0 0 10 {x} {y} cm BI /W 4 /H 2 /IM true /F /AHx ID A0 50> EI"),
    };
    format!("q {body} Q\n")
}

fn document(random: &mut Rng) -> Document {
    let numbers = |numbers: [i64; 4]| numbers.map(Object::from).to_vec();
    let mut file = Document::with_version("1.6");
    let [on, off] = ["On", "Off"].map(|name| {
        file.add_object(dictionary! { "Type" => "OCG", "Name" => Object::string_literal(name) })
    });
    let either =
        file.add_object(dictionary! { "Type" => "OCMD", "OCGs" => vec![on.into(), off.into()] });
    let [shown, hidden] = [on, off].map(|layer| {
        let about =
            dictionary! { "Subtype" => "Form", "BBox" => numbers([0, 0, 30, 20]), "OC" => layer };
        file.add_object(Stream::new(about, b"0 0 m 40 30 l 5 15 l s".to_vec()))
    });
    let parts = [(); 5].map(|()| {
        file.add_object(Stream::new(dictionary! {}, content(random, 0).into_bytes()))
            .into()
    });
    // Each reader has its own stand-in for a font that is not embedded.
    let face = Stream::new(dictionary! {}, notosans::REGULAR_TTF.to_vec()).with_compression(false);
    let about =
        dictionary! { "FontName" => "Noto", "Flags" => 32, "FontFile2" => file.add_object(face) };
    let font = dictionary! {
        "Type" => "Font", "Subtype" => "TrueType", "BaseFont" => "Noto", "Encoding" => "WinAnsiEncoding",
        "FirstChar" => 48, "LastChar" => 90, "Widths" => vec![600.into(); 43], "FontDescriptor" => file.add_object(about),
    };
    let tree = file.new_object_id();
    let page = file.add_object(dictionary! {
        "Type" => "Page", "Parent" => tree, "Contents" => parts.to_vec(), "Rotate" => 90 * random.i64(0..4),
        "MediaBox" => numbers([0, 0, 120, 100]), "CropBox" => numbers([random.i64(0..20), 5, 110, 100]),
        "Resources" => dictionary! {
            "Font" => dictionary! { "Font" => font },
            "Properties" => dictionary! { "On" => on, "Off" => off, "Either" => either },
            "XObject" => dictionary! { "Shown" => shown, "Hidden" => hidden },
        },
    });
    file.set_object(
        tree,
        dictionary! { "Type" => "Pages", "Count" => 1, "Kids" => vec![page.into()] },
    );
    let layers = dictionary! { "OCGs" => vec![on.into(), off.into()], "D" => dictionary! { "OFF" => vec![off.into()] } };
    let root = file
        .add_object(dictionary! { "Type" => "Catalog", "Pages" => tree, "OCProperties" => layers });
    file.trailer.set("Root", root);
    file.compress();
    file
}

#[test]
fn pdf_is_drawn_as_poppler_draws_it() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Rng::with_seed(4));
    for number in 0..40 {
        document(&mut random)
            .save(folder.path().join(format!("{number}.pdf")))
            .unwrap();
    }
    assert_all_agree(folder);
}
