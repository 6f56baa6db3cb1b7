use kurbo::{Point, Rect, Size};

use crate::read::testing::{first_page, ink_at, of_layers, open, texts};
use crate::read::{Choice, Colour, Filter, Page};

/// A file whose pages each have some entries and a content. `shared` objects are numbered from 3.
fn pdf(pages: &[(&str, &str)], shared: &[&str]) -> String {
    let first = 3 + shared.len();
    let kids: String = (0..pages.len())
        .map(|page| format!("{} 0 R ", first + 2 * page))
        .collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R/OCProperties<</OCGs[3 0 R 4 0 R]/D<</OFF[4 0 R]>>>>>>"
            .to_owned(),
        format!(
            "<</Type/Pages/Kids[{kids}]/Count {}/MediaBox[0 0 40 20]>>",
            pages.len()
        ),
    ];
    objects.extend(shared.iter().map(|&object| object.to_owned()));
    for (entries, content) in pages {
        objects.push(format!(
            "<</Type/Page/Parent 2 0 R/Contents {} 0 R{entries}>>",
            objects.len() + 2
        ));
        objects.push(stream("", content));
    }
    let (mut file, mut table) = ("%PDF-1.5\n".to_owned(), "0000000000 65535 f \n".to_owned());
    for (number, object) in (1..).zip(&objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    let (count, start) = (objects.len() + 1, file.len());
    format!(
        "{file}xref\n0 {count}\n{table}trailer\n<</Size {count}/Root 1 0 R>>\nstartxref\n{start}\n%%EOF\n"
    )
}

fn stream(entries: &str, content: &str) -> String {
    format!(
        "<<{entries}/Length {}>>\nstream\n{content}\nendstream",
        content.len()
    )
}

fn page(entries: &str, content: &str) -> Page {
    first_page("a.pdf", pdf(&[(entries, content)], &[])).unwrap()
}

fn samples(page: &Page) -> String {
    ink_at(page, &[5.0, 15.0, 25.0, 35.0].map(|x| (x, 10.0)))
}

const BAR: &str = "0 5 40 10 re f";
const LAYERS: [&str; 2] = ["<</Type/OCG/Name(Wires)>>", "<</Type/OCG/Name(Old)>>"];

#[test]
fn each_feature_leaves_ink_where_a_viewer_shows_it() {
    let resources = "/Resources<</ExtGState<</Faint<</ca 0.2>>/Merge<</BM/Darken>>>>/Pattern<</Stripes 3 0 R>>>>";
    let stripes = stream(
        "/PatternType 1/PaintType 1/TilingType 1/BBox[0 0 20 20]/XStep 20/YStep 20/Resources<<>>",
        "0 0 10 20 re f",
    );
    let strip = |x| format!("q 20 0 0 20 {x} 0 cm BI/W 2/H 1/BPC 1/CS/G/F/AHx ID 40> EI Q");
    for (expected, content) in [
        ("..##", format!("{BAR} 1 g 0 0 20 20 re f")),
        ("####", format!("{BAR} /Merge gs 1 g 0 0 20 20 re f")),
        ("##..", format!("0 0 20 20 re W n {BAR}")),
        ("#...", format!("0 0 m 20 0 l 0 20 l W n {BAR}")),
        ("....", format!("/Faint gs {BAR}")),
        ("####", "0 w 1 1 0 RG 0 10 m 40 10 l S".to_owned()),
        ("#.#.", "[10] 0 d 0 10 m 40 10 l S".to_owned()),
        ("#.#.", format!("/Pattern cs /Stripes scn {BAR}")),
        ("#.#.", format!("{} {}", strip(0), strip(20))),
        (
            "##..",
            "40 0 0 20 0 0 cm BI/W 2/H 1/IM true/F/AHx ID 40> EI".to_owned(),
        ),
    ] {
        let page = first_page("a.PDF", pdf(&[(resources, &content)], &[&stripes])).unwrap();

        assert_eq!(samples(&page), expected, "{content}");
    }
}

#[test]
fn a_page_is_in_points_as_a_viewer_turns_and_crops_it() {
    let page = page("/Rotate 90/CropBox[10 0 40 20]", "10 0 5 5 re f");

    assert_eq!(page.page_size, Some(Size::new(20.0, 30.0)));
    assert_eq!(
        ink_at(&page, &[(2.0, 2.0), (18.0, 2.0), (2.0, 28.0)]),
        "#.."
    );
    assert_eq!(
        self::page("/UserUnit 2", BAR).page_size,
        Some(Size::new(80.0, 40.0))
    );
}

#[test]
fn each_page_is_drawn_by_itself() {
    let file = open("a.pdf", pdf(&[("", BAR), ("", "0 0 10 20 re f")], &[])).unwrap();
    let read = |number| file.page(number, &Filter::default());

    assert_eq!(
        [1, 2].map(|number| samples(&read(number).unwrap())),
        ["####", "#..."]
    );
    assert!(
        read(3)
            .unwrap_err()
            .to_string()
            .contains("no page 3; the file has 2")
    );
}

#[test]
fn layers_and_colours_are_kept_and_can_be_chosen() {
    let content = "/OC/A BDC 1 0 0 rg 0 5 10 10 re f EMC /OC/B BDC 10 5 10 10 re f EMC 0 0 1 rg 20 5 10 10 re f";
    let file = open(
        "a.pdf",
        pdf(
            &[("/Resources<</Properties<</A 3 0 R/B 4 0 R>>>>", content)],
            &LAYERS,
        ),
    )
    .unwrap();
    let read = |filter| file.page(1, &filter).unwrap();
    let layer = |name: &str| Filter {
        layers: Choice {
            only: vec![name.to_owned()],
            skip: vec![],
        },
        ..Filter::default()
    };
    let whole = read(Filter::default());
    let origin = whole
        .origins
        .at(whole.to_units().inverse() * Point::new(5.0, 10.0), 1.0);

    assert_eq!(samples(&whole), "#.#.");
    assert_eq!(
        (origin.colour, origin.layer.as_deref()),
        (Some(Colour::Red), Some("Wires"))
    );
    assert_eq!(samples(&read(layer("wi*"))), "#...");
    assert!(
        read(layer("pipes"))
            .warnings
            .concat()
            .contains("the layers in use are Wires")
    );
    assert_eq!(
        samples(&read(Filter {
            colours: Choice {
                only: vec![],
                skip: vec![Colour::Red]
            },
            ..Filter::default()
        })),
        "..#."
    );
    assert_eq!(
        samples(&read(Filter {
            region: Some(Rect::new(18.0, 2.0, 99.0, 18.0)),
            ..Filter::default()
        })),
        "..#."
    );
}

#[test]
fn mark_ups_are_left_out_unless_asked_for() {
    let look = stream("/Subtype/Form/BBox[0 0 1 1]", "0 0 1 1 re f");
    let file = open(
        "a.pdf",
        pdf(
            &[(
                "/Annots[<</Subtype/Square/Rect[0 0 10 20]/AP<</N 3 0 R>>>>]",
                "",
            )],
            &[&look],
        ),
    )
    .unwrap();
    let [without, with] = [false, true].map(|annotations| {
        file.page(
            1,
            &Filter {
                annotations,
                ..Filter::default()
            },
        )
        .unwrap()
    });

    assert_eq!([samples(&without), samples(&with)], ["....", "#..."]);
    assert!(without.warnings.concat().contains("--annotations"));
}

#[test]
fn glyphs_become_lines_of_text_whether_they_show_or_not() {
    let font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>";
    let page = page(
        font,
        "BT/F 4 Tf 2 2 Td[(R1)-300(10)20(k)]TJ 3 Tr 0 1 -1 0 30 2 Tm(up)Tj ET",
    );
    let start = page.to_units() * page.texts[0].place.start;

    assert_eq!(texts(&page), ["R1 10k", "up"]);
    assert!(start.distance(Point::new(2.0, 18.0)) < 0.01);
}

#[test]
fn hidden_words_are_one_line_though_they_are_narrow_or_in_utf_16() {
    let font = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>";
    let words = "BT/F 4 Tf 3 Tr 2 12 Td(470n )Tj 15 0 Td(C0G)Tj -15 -8 Td<FEFF0031006B03A9>Tj ET";

    assert_eq!(texts(&page(font, words)), ["470n C0G", "1kΩ"]);
}

#[test]
fn what_cannot_be_read_is_reported() {
    let whole = pdf(&[("", BAR)], &[]);
    let lock = format!(
        "/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<{0}>/U<{0}>>>/ID[<00><00>]/Root",
        "ab".repeat(32)
    );
    for (file, cause) in [
        (whole.replace("/Root", &lock), "encrypted"),
        (whole[..whole.len() - 30].to_owned(), "cut short"),
    ] {
        let message = first_page("a.pdf", file).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
    let bad_picture = page("", "BI/W 9/H 9/BPC 8/CS/G/F/DCT ID junk EI");
    assert!(bad_picture.warnings.concat().contains("picture is damaged"));
    let deep = first_page(
        "a.pdf",
        pdf(&[("", &"0 0 m 9 1 l 1 9 l W n ".repeat(300))], &[]),
    );
    assert!(deep.unwrap_err().to_string().contains("nests"));
}

const FONT: &str = "/Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>";

#[test]
fn only_a_dark_rectangle_that_shows_is_a_ground() {
    let (dark, line) = ("0 0 40 20 re f", "0 10 m 20 10 l S");
    for content in [
        format!("{dark} 1 G {line}"),
        format!("50 0 40 20 re f {line}"),
        format!("q 0 0 m 3 0 l 0 3 l W n {dark} Q {line}"),
        format!("{dark} 1 g 0 0 40 12 re f 0 12 40 8 re f {line}"),
        format!("{dark} 1 g 1 1 38 18 re f {line}"),
    ] {
        assert_eq!(samples(&page("", &content)), "##..", "{content}");
    }
}

#[test]
fn text_counts_once_in_every_mode_and_not_where_it_is_clipped_away() {
    let content = "BT/F 3 Tf 1 Tr 1 1 Td(a)Tj 2 Tr 0 5 Td(b)Tj 0 Tr ET \
        0 0 m 40 0 l 0 20 l W n BT/F 3 Tf 1 12 Td(c)Tj 30 0 Td(gone)Tj ET";

    assert_eq!(
        texts(&page(&format!("/Resources<<{FONT}>>"), content)),
        ["a", "b", "c"]
    );
}

#[test]
fn autocads_notes_of_stroked_text_are_text() {
    let note = |area, words| {
        format!("<</Subtype/Square/T(AutoCAD SHX Text)/Rect[{area}]/Contents({words})>>")
    };
    let notes = [note("2 2 12 6", "%%UR12"), note("20 2 24 18", r"90\260 up")].concat();
    let page = page(
        &format!("/Annots[{notes}<</Subtype/Square/T(Ann)/Rect[0 0 9 9]/Contents(no)>>]"),
        BAR,
    );

    assert_eq!(texts(&page), ["R12", "90° up"]);
    assert_eq!(
        page.texts
            .iter()
            .map(|text| text.place.way().y.round())
            .collect::<Vec<_>>(),
        [0.0, -1.0]
    );
}

#[test]
fn a_layer_holds_all_that_lies_within_it() {
    let resources = "/Resources<</Properties<</A 3 0 R/B 5 0 R/M<</Type/OCMD/OCGs[5 0 R]>>>>/XObject<</X 6 0 R>>>>";
    let content = "/OC/A BDC 0 5 10 10 re f /OC/B BDC 10 5 10 10 re f EMC EMC /OC/M BDC 20 5 10 10 re f EMC /X Do";
    let form = stream("/Subtype/Form/BBox[0 0 40 20]/OC 3 0 R", "30 5 10 10 re f");
    let shared = [
        LAYERS[0],
        LAYERS[1],
        r"<</Type/OCG/Name(T\374ren \240)>>",
        &form,
    ];
    let file = open("a.pdf", pdf(&[(resources, content)], &shared)).unwrap();
    let read =
        |only: &[&str], skip: &[&str]| samples(&file.page(1, &of_layers(only, skip)).unwrap());

    assert_eq!(read(&["wires"], &[]), "##.#");
    assert_eq!(read(&[], &["wires"]), "..#.");
    assert_eq!(read(&["Türen €"], &[]), ".##.");
}

#[test]
fn content_that_is_damaged_or_elsewhere_is_reported() {
    let form = |entries: &str, content| {
        stream(&format!("/Subtype/Form/BBox[0 0 40 20]{entries}"), content)
    };
    for (object, content, warning) in [
        (form("", BAR), "/X Do", ""),
        (form("", BAR), "/Y Do", "missing"),
        (form("", BAR), "1 m /X Do", "damaged"),
        (form("", "1 m 0 0 9 9 re f"), "/X Do", "damaged"),
        (form("/Filter/FlateDecode", "junk"), "/X Do", "damaged"),
        (
            form("/Filter/Unheard", "junk"),
            "/X Do",
            "cannot be decoded",
        ),
        (form("/F(other.bin)", ""), "/X Do", "another file"),
        (
            form("/Ref<</F(other.pdf)/Page 0>>", ""),
            "/X Do",
            "another file",
        ),
    ] {
        let file = pdf(
            &[(
                "/Resources<</XObject<</X 3 0 R>>>>",
                &format!("{BAR} {content}"),
            )],
            &[&object],
        );
        let said = first_page("a.pdf", file).unwrap().warnings.concat();

        assert!(
            said.contains(warning) && said.is_empty() == warning.is_empty(),
            "{object} {content}: {said}"
        );
    }
    let parts = pdf(&[("", BAR)], &[]).replace(
        "/Parent 2 0 R/Contents 4 0 R",
        "/Contents[4 0 R 9 0 R]      ",
    );
    assert!(
        first_page("a.pdf", parts)
            .unwrap()
            .warnings
            .concat()
            .contains("missing")
    );
}

#[test]
fn a_picture_that_is_drawn_twice_shows_twice() {
    let entries = "/Subtype/Image/Width 40/Height 1/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/ASCIIHexDecode";
    let upright = stream(entries, &format!("{0}00{0}FF>", "FF".repeat(19)));
    let content = "q 9.6 0 0 400 0 10 cm /Line Do Q q 9.6 0 0 400 20 10 cm /Line Do Q";
    let entries = "/MediaBox[0 0 40 420]/Resources<</XObject<</Line 3 0 R>>>>";
    let file = pdf(&[(entries, content)], &[&upright]);
    let page = first_page("a.pdf", file).unwrap();
    let pictures = page.paths.unwrap().pictures();

    assert_eq!(pictures.areas().len(), 2);
    for area in pictures.areas() {
        let grey = pictures.paint(area);
        let inked = grey
            .rows()
            .filter(|row| row.clone().any(|level| level[0] < 200));
        assert!(inked.count() + 2 >= grey.height() as usize);
    }
}
