use crate::read::Filter;
use crate::read::testing::{first_page, open};

/// A page's one strip, and its tags. Each has one value, or else is a palette.
type Picture<'a> = (&'a [u8], &'a [(u16, &'a [u16])]);

/// A file of pictures that are 8 by 2 pixels, one bit deep and white at zero, unless they say otherwise.
fn tiff(pictures: &[Picture]) -> Vec<u8> {
    let mut file = b"II*\0".to_vec();
    let mut link = file.len();
    file.extend([0; 4]);
    for (strip, own) in pictures {
        let (start, length) = ([file.len() as u16], [strip.len() as u16]);
        file.extend(*strip);
        let usual: [(u16, &[u16]); 6] = [
            (256, &[8]),
            (257, &[2]),
            (262, &[0]),
            (273, &start),
            (278, &[2]),
            (279, &length),
        ];
        let tags: std::collections::BTreeMap<_, _> = usual.iter().chain(*own).copied().collect();
        let mut entries = Vec::new();
        for (&tag, values) in &tags {
            let is_ratio = matches!(tag, 282 | 283);
            let mut value = u32::from(values[0]);
            if is_ratio || values.len() > 1 {
                value = file.len() as u32;
                let ratio = [values[0], 0, 1, 0];
                file.extend(
                    if is_ratio { &ratio } else { *values }
                        .iter()
                        .flat_map(|word| word.to_le_bytes()),
                );
            }
            entries.extend(
                [tag, if is_ratio { 5 } else { 3 }]
                    .map(u16::to_le_bytes)
                    .concat(),
            );
            entries.extend([values.len() as u32, value].map(u32::to_le_bytes).concat());
        }
        let directory = (file.len() as u32).to_le_bytes();
        file[link..][..4].copy_from_slice(&directory);
        file.extend((tags.len() as u16).to_le_bytes());
        file.extend(entries);
        link = file.len();
        file.extend([0; 4]);
    }
    file
}

fn packed(bits: &str) -> Vec<u8> {
    let bits: Vec<u8> = bits.bytes().filter(|&bit| bit != b' ').collect();
    bits.chunks(8)
        .map(|byte| {
            (0..8).fold(0, |all, at| {
                all << 1 | u8::from(byte.get(at) == Some(&b'1'))
            })
        })
        .collect()
}

fn rows(file: Vec<u8>) -> Vec<String> {
    let grey = first_page("a.TIF", file).unwrap().grey;
    grey.rows()
        .map(|row| {
            row.map(|level| if level[0] < 128 { '#' } else { '.' })
                .collect()
        })
        .collect()
}

const PLAIN: [u8; 2] = [0b0011_1000; 2];

#[test]
fn every_coding_gives_the_same_picture() {
    // Runs of 2 white, 3 black and 3 white, and the code that ends a line.
    let (runs, end) = ("0111 10 1000", "000000000001");
    let huffman = packed(runs).repeat(2);
    let group_3 = packed(&format!("{end} {runs} {end} {runs}"));
    let group_3_2d = packed(&format!("{end} 1 {runs} {end} 0 1 1 1"));
    let group_4 = packed("001 0111 10 1 1 1 1");
    let reversed: Vec<u8> = group_4.iter().map(|byte| byte.reverse_bits()).collect();
    let white_and_blue: &[u16] = &[65535, 0, 65535, 0, 65535, 65535];
    let pictures: [Picture; 9] = [
        (&[0b0001_1100; 2], &[(266, &[2])]),
        (&PLAIN, &[]),
        (&[0b1100_0111; 2], &[(262, &[1])]),
        (&PLAIN, &[(262, &[3]), (320, white_and_blue)]),
        (&huffman, &[(259, &[2])]),
        (&group_3, &[(259, &[3])]),
        (&group_3_2d, &[(259, &[3]), (292, &[1])]),
        (&group_4, &[(259, &[4])]),
        (&reversed, &[(259, &[4]), (266, &[2])]),
    ];
    for picture in pictures {
        assert_eq!(rows(tiff(&[picture])), ["..###..."; 2], "{:?}", picture.1);
    }
}

#[test]
fn a_page_is_turned_and_its_pixels_made_square() {
    assert_eq!(
        rows(tiff(&[(&PLAIN, &[(282, &[200]), (283, &[100])])])),
        ["..###..."; 4]
    );
    assert_eq!(rows(tiff(&[(&PLAIN, &[(274, &[3])])])), ["...###.."; 2]);
}

#[test]
fn a_thumbnail_is_no_page() {
    let file = open(
        "a.tiff",
        tiff(&[(&PLAIN, &[]), (&PLAIN, &[(254, &[1])]), (&[0xFF; 2], &[])]),
    )
    .unwrap();

    assert_eq!(file.page_count(), 2);
    assert!(
        file.page(2, &Filter::default())
            .unwrap()
            .grey
            .iter()
            .all(|&level| level == 0)
    );
}

#[test]
fn fax_data_that_break_off_are_refused() {
    let message = first_page("a.tif", tiff(&[(&[0, 0], &[(259, &[4])])]))
        .unwrap_err()
        .to_string();

    assert!(message.contains("break off at row 0"), "{message}");
}

#[test]
fn extra_samples_are_alpha_only_if_they_say_so() {
    let black_at = |pixel: [u8; 4]| [[255, 255, 255, 255], pixel].concat().repeat(8);
    for (kind, pixel, expected) in [
        (0, [0, 0, 0, 0], ".#.#.#.#"),
        (2, [0, 0, 0, 70], "........"),
        (2, [0, 0, 0, 255], ".#.#.#.#"),
        (1, [0, 0, 0, 200], ".#.#.#.#"),
    ] {
        let tags: &[(u16, &[u16])] = &[(258, &[8]), (262, &[2]), (277, &[4]), (338, &[kind])];

        assert_eq!(
            rows(tiff(&[(&black_at(pixel), tags)])),
            [expected; 2],
            "{kind} {pixel:?}"
        );
    }
}

#[test]
fn a_predictor_steps_over_the_extra_samples_too() {
    let row = [
        &[255, 255, 255, 9, 1, 1, 1, 7, 255, 255, 255, 7][..],
        &[0; 20],
    ]
    .concat();
    let tags: &[(u16, &[u16])] = &[
        (258, &[8]),
        (262, &[2]),
        (277, &[4]),
        (317, &[2]),
        (338, &[0]),
    ];

    assert_eq!(rows(tiff(&[(&row.repeat(2), tags)])), [".#......"; 2]);
}
