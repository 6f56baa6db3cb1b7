//! Learning from boxes and from legend tables.

use glyphlog::symbols::teach::Board;

use crate::drawing::*;
use crate::project::*;

#[test]
fn one_box_with_a_wire_a_tag_and_a_neighbour_in_it_finds_the_rest() {
    let project = Project::of(&[
        DIODE.at(200, 100),
        path("M100 128h200M232 60v22h40"),
        text(152, 86, "D1"),
        DIODE.wired("translate(500 300) rotate(90)"),
        DIODE.at(200, 500),
        RESISTOR.at(700, 500),
    ]);
    project.run("learn sheet.svg --box diode=150,68,250,133 -o rules.pl");

    assert_eq!(project.finds(), ["diode 2,1", "diode 2,5", "diode 5,3"]);
    assert_eq!(leads(clause(&project.read("rules.pl"), "diode")), 2);
}

#[test]
fn several_boxes_show_what_is_constant() {
    let project = Project::of(&[
        RESISTOR.at(200, 100),
        path("M185 112v9h12"),
        RESISTOR.at(500, 100),
        path("M520 88l10-9"),
        RESISTOR.at(200, 300),
        path("M200 250v100"),
        RESISTOR.at(500, 500),
    ]);
    let boxes = [(200, 100), (500, 100), (200, 300)]
        .map(|(x, y)| format!("--box resistor={}", around(x, y)));
    let tally = project.rows(&format!("learn sheet.svg {} -o rules.pl", boxes.join(" ")));

    assert_eq!(
        [
            &tally[0]["clauses"],
            &tally[0]["boxes_found"],
            &tally[0]["finds"]
        ],
        [1, 3, 4]
    );
}

fn legend_sheet(rulings: &str) -> Project {
    let bare =
        |symbol: Symbol, y: u32| format!(r#"<g transform="translate(590 {y})">{}</g>"#, symbol.svg);
    Project::of(&[
        path(rulings),
        text(640, 45, "LEGEND"),
        bare(DIODE, 100),
        text(680, 107, "Rectifier"),
        bare(RESISTOR, 180),
        text(680, 175, "Fixed"),
        text(680, 198, "resistor"),
        path("M535 260h110"),
        text(680, 267, "Wire"),
        DIODE.at(200, 100),
        RESISTOR.at(200, 300),
        RESISTOR.at(400, 500),
    ])
}

#[test]
fn a_legend_table_names_its_symbols_and_is_not_counted() {
    for rulings in [
        "M520 15h360v285h-360zM520 60h360M520 140h360M520 220h360M660 60v240",
        "",
    ] {
        let project = legend_sheet(rulings);
        let (_, said) = project.run("learn sheet.svg --legend 510,5,890,310 -o rules.pl");

        assert_eq!(
            project.finds(),
            ["Fixed resistor 2,3", "Fixed resistor 4,5", "Rectifier 2,1"]
        );
        assert!(said.contains("Wire is a style of line"), "{said}");
        assert!(!project.read("rules.pl").contains("510"));
    }
}

#[test]
fn a_name_changed_in_the_labels_file_renames_the_class() {
    let project = legend_sheet("");
    project.run("learn sheet.svg --legend 510,5,890,310 -o rules.pl");
    project.edit("rules.labels.csv", "Rectifier", "diode");
    let (_, said) = project.run("learn -o rules.pl");

    assert_eq!(said, "Rectifier: removed\ndiode: added\n");
}

#[test]
fn a_box_in_another_style_adds_a_form_at_the_sheets_scale() {
    let small =
        |symbol: Symbol, x: u32, y: u32| symbol.wired(&format!("translate({x} {y}) scale(0.75)"));
    let project = Project::of(&[
        small(RESISTOR, 200, 100),
        small(DIODE, 400, 100),
        small(DIODE, 600, 100),
        small(ZIGZAG, 200, 300),
        small(ZIGZAG, 500, 500),
    ])
    .with_legend(&[RESISTOR, DIODE]);
    let (_, said) = project.run("learn sheet.svg --box resistor=165,285,235,315 -o rules.pl");

    assert!(
        said.contains("resistor: changed from 1 to 2 clauses"),
        "{said}"
    );
    let scales: Vec<_> = (project.rows("spot rules.pl sheet.svg").iter())
        .map(|row| (row["scale"].as_f64().unwrap() * 4.0).round())
        .collect();
    assert_eq!(scales, [3.0; 5]);
}

#[test]
fn boxes_that_cannot_be_meant_are_refused_and_nothing_is_written() {
    let project = Project::of(&[DIODE.at(200, 100)]);
    for (arguments, cause) in [
        (
            "sheet.svg --box diode=1000,10,1100,50",
            "the box is off the page",
        ),
        ("sheet.svg --box 10,10,50,50", "the symbol has no name"),
        (
            "sheet.svg --box diode=500,400,600,500",
            "the example is blank",
        ),
        (
            "sheet.svg --legend 500,400,600,500",
            "no symbol with a name",
        ),
        ("sheet.svg --page 2 --box diode=10,10,50,50", "page 2"),
        ("--box diode=10,10,50,50", "name the one drawing"),
        ("", "name what to learn from"),
    ] {
        let message = project.refuse(&format!("learn {arguments} -o rules.pl"));
        assert!(message.contains(cause), "{message}");
    }
    assert!(!project.path("rules.pl").exists() && !project.path("rules.labels.csv").exists());
}

#[test]
fn one_box_finds_a_bubble_whichever_way_it_is_wired() {
    let bubble = |x: u32, wires: &str| {
        format!(
            r#"<g transform="translate({x} 300)"><circle r="40"/><path d="M-40 0h80{wires}"/></g>"#
        )
    };
    let project = Project::of(&[
        bubble(100, "M0 40v60M28-28l50-50"),
        bubble(300, "M40 0h60"),
        bubble(500, ""),
        bubble(700, "M0-40v-70"),
    ]);
    project.run("learn sheet.svg --box bubble=52,252,148,350 -o rules.pl");

    assert_eq!(
        project.finds(),
        ["bubble 1,3", "bubble 3,3", "bubble 5,3", "bubble 7,3"]
    );
}

#[test]
fn a_thick_frame_round_the_sheet_takes_no_fill_from_a_symbol() {
    const PLUG: Symbol = Symbol {
        name: "plug",
        svg: r#"<path d="M-30-20h60v40h-60z"/><path d="M30-10h12v20h-12z" fill="black"/>"#,
        ports: &[],
    };
    let frame = r#"<path d="M20 20h860v560h-860z" stroke-width="9"/>"#.to_owned();
    let wires = (0..9)
        .map(|row| path(&format!("M50 {}h800", 350 + 20 * row)))
        .collect();
    let project = Project::of(&[frame, wires, PLUG.at(200, 100), path("M470 80h60v40h-60z")]);
    project.run("learn sheet.svg --box plug=167,77,245,123 -o rules.pl");

    assert_eq!(project.finds(), ["plug 2,1"]);
}

#[test]
fn a_plain_symbol_of_a_legend_is_known_by_its_size_and_its_mark() {
    let corner = |x: u32, y: u32, side: u32| path(&format!("M{x} {y}v{side}h{side}"));
    let project = Project::of(&[
        corner(600, 60, 40) + &text(562, 100, "CG") + &text(720, 90, "Guard"),
        corner(180, 280, 40) + &text(142, 320, "CG"),
        corner(380, 280, 40),
        corner(380, 420, 120) + &text(342, 500, "CG"),
    ]);
    project.run("learn sheet.svg --legend 540,30,880,130 -o rules.pl");

    // The large corner has a small one in it, whose strokes run on.
    assert_eq!(project.finds(), ["Guard 2,3", "Guard 4,5"]);
    let rows = project.rows("spot rules.pl sheet.svg");
    assert_eq!([&rows[0]["sure"], &rows[1]["sure"]], [true, false]);
}

#[test]
fn what_a_board_remembers_never_changes_what_is_found() {
    let drawn = |symbol: Symbol, pose: &str| symbol.wired(pose);
    let sheets = [
        [DIODE.at(200, 100), ZENER.at(500, 100), ZIGZAG.at(200, 300)],
        // In another style than the legend.
        [
            drawn(DIODE, "translate(200 100) scale(1.5 0.8)"),
            drawn(NPN, "translate(500 300) scale(0.8 1.2)"),
            drawn(ZIGZAG, "translate(200 400) skewX(12)"),
        ],
    ];
    let texts = [
        learn(&[DIODE, ZIGZAG]).text,
        learn(&[NPN, ZENER, ZIGZAG, DIODE]).text,
    ];
    for content in sheets {
        let board = Board::new(String::new(), page(&svg(900, 600, &content.concat())));
        for rules in [0, 1, 0].map(|text| rules(&texts[text])) {
            let remembered = board.finds(&rules, &board.spot(&rules).unwrap()).unwrap();
            assert_eq!(
                format!("{remembered:?}"),
                format!("{:?}", rules.spot(&board.sheet).unwrap())
            );
        }
    }
}

#[test]
fn a_box_with_much_room_to_spare_still_teaches() {
    let arrows = |x: u32| {
        format!(
            r#"<g transform="translate({x} 300)"><path d="M-45 0h90"/><path d="M0 0l-22-8v16zl22-8v16z" fill="black"/></g>"#
        )
    };
    let project = Project::of(&[
        arrows(200),
        arrows(500),
        RESISTOR.at(200, 100),
        RESISTOR.at(500, 100),
    ]);
    project.run("learn sheet.svg --box change=145,245,255,355 -o rules.pl");

    assert_eq!(project.finds(), ["change 2,3", "change 5,3"]);
}

#[test]
fn twins_in_a_picture_are_told_apart_by_how_much_is_written_in_them() {
    let bubble = |x: u32, y: u32, lines: &[&str]| {
        let lines = (0..)
            .zip(lines)
            .map(|(row, line)| text(x - 24, y - 2 + 22 * row, line));
        format!(
            r#"<circle cx="{x}" cy="{y}" r="50"/>{}"#,
            lines.collect::<String>()
        )
    };
    let project = Project::of(&[
        bubble(100, 100, &["SVK"]),
        bubble(300, 100, &["PDSH", "2046"]),
        bubble(100, 300, &["FQSL", "3857"]),
        bubble(300, 300, &["HVX"]),
    ]);
    page(&project.read("sheet.svg"))
        .grey
        .save(project.path("sheet.png"))
        .unwrap();
    project.run("learn sheet.png --box short=46,46,154,154 --box long=246,46,354,154 -o rules.pl");

    assert_eq!(
        project.spot("rules.pl", "sheet.png"),
        ["long 1,3", "long 3,1", "short 1,1", "short 3,3"]
    );
}

#[test]
fn pin_numbers_that_touch_an_outline_in_its_only_box_are_not_learned() {
    let numbered = |x: u32, y: u32, [left, right]: [&str; 2]| {
        RESISTOR.at(x, y) + &text(x - 43, y - 2, left) + &text(x + 30, y - 2, right)
    };
    let project = Project::of(&[
        numbered(200, 100, ["8", "2"]),
        numbered(500, 100, ["7", "4"]),
        numbered(200, 300, ["1", "5"]),
        RESISTOR.at(500, 500),
    ]);
    project.run("learn sheet.svg --box resistor=155,86,245,114 -o rules.pl");

    assert_eq!(
        project.finds(),
        [
            "resistor 2,1",
            "resistor 2,3",
            "resistor 5,1",
            "resistor 5,5"
        ]
    );
}

#[test]
fn a_box_that_shaves_a_side_off_a_square_still_teaches_the_square() {
    let panel = |x: u32, y: u32| path(&format!("M{x} {y}h80v80h-80zm0 0l80 80"));
    let project = Project::of(&[panel(160, 60), panel(460, 260)]);
    project.run("learn sheet.svg --box panel=166,56,245,145 -o rules.pl");
    let finds = project.rows("spot rules.pl sheet.svg");

    assert_eq!(project.finds(), ["panel 2,1", "panel 5,3"]);
    assert!(finds[0]["box"][0].as_f64().unwrap() < 161.0, "{finds:?}");
}

#[test]
fn a_boxed_arrow_on_a_junction_does_not_count_every_junction() {
    let junction = |x: u32| {
        path(&format!("M{x} 300v-30"))
            + &format!(r#"<circle cx="{x}" cy="300" r="4.5" fill="black"/>"#)
    };
    let project = Project::of(&[
        path("M100 300h700M191 285l9-15l9 15M400 270v-90M600 270v-90"),
        [200, 400, 600].map(junction).concat(),
    ]);
    project.run("learn sheet.svg --box supply=188,267,212,304 -o rules.pl");
    assert_eq!(project.finds().len(), 1);
}

#[test]
fn a_first_box_counts_though_no_rule_comes_of_it() {
    let blade = |at: u32| {
        let (x, y) = (100 + 20 * (at % 20), 100 + 20 * (at / 20));
        path(&format!("M{x} {y}l10 {}", at % 7 + 2))
    };
    let project = Project::of(&Vec::from_iter((0..400).map(blade)));
    project.run("learn sheet.svg --box lawn=90,90,510,510 -o rules.pl");

    assert!(!project.read("rules.pl").contains("symbol(lawn"));
    assert_eq!(project.finds(), ["lawn 3,3"]);
}

#[test]
fn a_plan_that_is_named_with_a_legend_shows_what_is_no_part_of_a_symbol() {
    let larger = |x: u32, y: u32| DIODE.wired(&format!("translate({x} {y}) scale(1.4)"));
    let plan = [(200, 100), (500, 100), (200, 300), (500, 500)].map(|(x, y)| larger(x, y));
    let project = Project::of(
        &[
            &plan[..],
            &[RESISTOR.wired("translate(700 300) scale(1.4)")],
        ]
        .concat(),
    );
    let entry =
        |symbol: Symbol, y: u32| format!(r#"<g transform="translate(100 {y})">{}</g>"#, symbol.svg);
    project.draw(
        "legend.svg",
        &[
            entry(DIODE, 100),
            text(190, 107, "diode"),
            entry(RESISTOR, 180),
            text(190, 187, "resistor"),
            path("M104 104l4 12"),
        ],
    );
    project.run("learn legend.svg sheet.svg --legend 20,50,400,230 -o rules.pl");
    let rules = project.read("rules.pl");
    project.run("learn -o rules.pl");

    assert_eq!(
        project.finds(),
        [
            "diode 2,1",
            "diode 2,3",
            "diode 5,1",
            "diode 5,5",
            "resistor 7,3"
        ]
    );
    assert!(project.read("rules.labels.csv").contains("unlabelled"));
    assert_eq!(project.read("rules.pl"), rules);
}

#[test]
fn twins_are_parted_by_the_ink_that_one_adds() {
    let cell = |x: u32, y: u32, inside: &str| {
        format!(
            r#"<g transform="translate({x} {y})">{}</g>"#,
            path(&format!("M-30-30h60v60h-60zM-30-18h60{inside}"))
        )
    };
    let (waves, cross) = (
        "M-22 4l11-14l11 14l11-14l11 14M-22 24l11-14l11 14l11-14l11 14",
        "M-14-6l28 28M14-6l-28 28",
    );
    let project = Project::of(&[
        cell(200, 100, waves),
        cell(400, 100, cross),
        cell(200, 300, cross),
        cell(400, 300, "M-14 8h28"),
        cell(600, 300, "M0-8v28"),
    ]);
    let picture = page(&project.read("sheet.svg")).grey;
    picture.save(project.path("sheet.png")).unwrap();
    project
        .run("learn sheet.png --box oven=165,65,235,135 --box washer=365,65,435,135 -o rules.pl");

    assert_eq!(
        project.spot("rules.pl", "sheet.png"),
        ["oven 2,1", "washer 2,3", "washer 4,1"]
    );
}

#[test]
fn a_word_that_varies_is_a_tag_though_another_has_most_of_its_ink() {
    let bubble = |(x, word): (u32, &str)| {
        format!(
            r#"<circle cx="{x}" cy="100" r="48"/><text x="{x}" y="92" font-size="22" font-family="sans-serif"
               text-anchor="middle" stroke="none" fill="black">{word}</text>"#
        )
    };
    let project = Project::of(&[(100, "FIC"), (300, "HS"), (500, "PT"), (700, "TIC")].map(bubble));
    project.run("learn sheet.svg --box bubble=45,45,155,155 -o rules.pl");

    assert_eq!(project.finds().len(), 4);
    assert!(!clause(&project.read("rules.pl"), "bubble").contains("stroke"));
}
