//! What the learner takes from a sheet's repeats, from the user's predicates and from other classes.

use crate::drawing::*;
use crate::project::*;

const BOWTIE: &str =
    "bowtie(A, B, Tip, C, D) :- triangle(A, B, Tip), triangle(C, D, Tip), continues(A, Tip).\n";
const VALVE: Symbol = Symbol {
    name: "valve",
    svg: r#"<path d="M-45 0h20M25 0h20M-25-16v32L25-16v32z"/>"#,
    ..DIODE
};

fn as_picture(project: &Project) {
    let grey = page(&project.read("sheet.svg")).grey;
    grey.save(project.path("sheet.png")).unwrap();
}

#[test]
fn a_rule_that_a_users_compound_shortens_uses_it() {
    let project = Project::of(&[VALVE.at(200, 100), DIODE.at(500, 100)]);
    project.write("rules.pl", BOWTIE);
    project.write("legend/valve.svg", &VALVE.picture());
    project.run("learn legend -o rules.pl");

    let rules = project.read("rules.pl");
    assert!(clause(&rules, "valve").contains("    bowtie("), "{rules}");
    assert_eq!(rules.matches("bowtie(").count(), 2, "{rules}");
    assert_eq!(project.finds(), ["valve 2,1"]);
}

#[test]
fn a_part_that_classes_share_is_defined_once_for_as_long_as_one_calls_it() {
    let project =
        Project::of(&[DIODE.at(200, 100), LED.at(500, 100)]).with_legend(&[DIODE, LED, RESISTOR]);
    let rules = project.read("rules.pl");
    assert_eq!(
        ["\ndiode_body(", "    diode_body("].map(|call| rules.matches(call).count()),
        [1, 2]
    );
    assert_eq!(project.finds(), ["diode 2,1", "led 5,1"]);

    project.run("learn legend -o rules.pl");
    assert_eq!(project.read("rules.pl"), rules);

    for class in ["diode", "led"] {
        std::fs::remove_file(project.path(&format!("legend/{class}.svg"))).unwrap();
    }
    project.run("learn legend -o rules.pl");
    assert!(!project.read("rules.pl").contains("diode_body"));
}

#[test]
fn an_edit_to_a_shared_part_outlasts_learning_again() {
    let project = Project::of(&[DIODE.at(200, 100), LED.at(500, 100)]).with_legend(&[DIODE, LED]);
    project.edit("rules.pl", "    crossbar(", "    fail,\n    crossbar(");
    project.run("learn legend -o rules.pl");

    assert_eq!(project.read("rules.pl").matches("symbol(").count(), 2);
    assert_eq!(project.finds(), [""; 0]);
}

#[test]
fn what_only_the_boxed_instance_has_falls_away_in_paths_and_in_pixels() {
    let lamp = |x: u32, y: u32| {
        format!(r#"<circle cx="{x}" cy="{y}" r="22"/>"#)
            + &path(&format!("M{} {}l31 31m0-31l-31 31", x - 15, y - 15))
    };
    let lamps =
        [(100, 100), (300, 100), (500, 100), (100, 300), (300, 300)].map(|(x, y)| lamp(x, y));
    let project = Project::of(&[
        path("M60 112h90M110 60v90"),
        text(108, 88, "7"),
        lamps.concat(),
    ]);
    as_picture(&project);
    for sheet in ["sheet.svg", "sheet.png"] {
        project.run(&format!(
            "learn {sheet} --box lamp=74,74,126,126 -o {sheet}.pl"
        ));

        assert_eq!(
            project.spot(&format!("{sheet}.pl"), sheet).len(),
            5,
            "{sheet}"
        );
    }
}

#[test]
fn twins_are_told_apart_by_a_letter_beside_one_in_text_and_in_pixels() {
    let speaker = |x: u32, y: u32| {
        path(&format!(
            "M{} {}h40v40h-40zm40 20l22-18v36z",
            x - 31,
            y - 20
        ))
    };
    let ceiling = |x: u32, y: u32| speaker(x, y) + &text(x - 18, y + 44, "C");
    let project = Project::of(&[
        speaker(100, 100),
        ceiling(300, 100),
        speaker(100, 300),
        ceiling(300, 300),
        speaker(500, 300),
    ]);
    as_picture(&project);
    for sheet in ["sheet.svg", "sheet.png"] {
        project.run(&format!(
            "learn {sheet} --box wall=65,76,135,124 --box ceiling=265,76,335,124 -o {sheet}.pl"
        ));

        assert_eq!(
            project.spot(&format!("{sheet}.pl"), sheet),
            [
                "ceiling 3,1",
                "ceiling 3,3",
                "wall 1,1",
                "wall 1,3",
                "wall 5,3"
            ],
            "{sheet}"
        );
    }
}

#[test]
fn a_variant_with_a_regular_extra_part_is_not_counted_as_the_plain_one() {
    let grille = |x: u32, y: u32| path(&format!("M{} {}h60v44h-60zl60 44", x - 30, y - 22));
    let register = |x: u32, y: u32| {
        grille(x, y) + &path(&format!("M{} {}v44m15-44v44m15-44v44", x - 15, y - 22))
    };
    let project = Project::of(&[
        grille(100, 100),
        grille(300, 100),
        register(100, 300),
        register(300, 300),
        register(500, 300),
    ]);
    project.run("learn sheet.svg --box grille=66,74,134,126 -o rules.pl");

    assert_eq!(project.finds(), ["grille 1,1", "grille 3,1"]);
}

#[test]
fn a_rejection_spoils_no_right_find_whatever_is_written_near_it() {
    let project = Project::of(&[
        DIODE.at(200, 100),
        text(170, 70, "LEGEND"),
        DIODE.at(200, 300),
        DIODE.at(500, 300),
        DIODE.at(500, 500),
    ]);
    project.run(&format!(
        "learn sheet.svg --box diode={} -o rules.pl",
        around(200, 100)
    ));
    project.run(&format!(
        "learn sheet.svg --wrong {} -o rules.pl",
        around(200, 300)
    ));

    assert_eq!(project.finds(), ["diode 2,1", "diode 5,3", "diode 5,5"]);
}

#[test]
fn a_folder_of_whole_drawings_is_no_legend() {
    let project = Project::of(&[]);
    let crosses = (0..240).map(|at| {
        path(&format!(
            "M{} {}l20 20m0-20l-20 20",
            20 + 42 * (at % 20),
            20 + 46 * (at / 20)
        ))
    });
    let sheet = svg(900, 600, &crosses.collect::<String>());
    for name in ["first", "second"] {
        project.write(&format!("drawings/{name}.svg"), &sheet);
    }

    assert!(
        project
            .refuse("learn drawings -o rules.pl")
            .contains("they are no legend")
    );
}

#[test]
fn a_ring_is_not_found_in_the_letters_of_a_sheets_own_text() {
    let ring = |x: u32| format!(r#"<circle cx="{x}" cy="100" r="13"/>"#);
    let note = |x: u32| {
        format!(
            r#"<text x="{x}" y="315" font-size="38" font-family="sans-serif" fill="black" stroke="none">O</text>"#
        )
    };
    let project = Project::of(&[ring(100), ring(300), note(100), note(300), note(500)]);
    project.run("learn sheet.svg --box terminal=83,83,117,117 -o rules.pl");

    assert_eq!(project.finds(), ["terminal 1,1", "terminal 3,1"]);
}

#[test]
fn a_letter_that_every_instance_has_as_text_is_asked_for_but_not_in_a_picture() {
    let square = |x: u32, y: u32| path(&format!("M{} {}h36v36h-36z", x - 18, y - 18));
    let station = |x: u32| square(x, 100) + &text(x - 6, 107, "F");
    let project = Project::of(&[
        station(100),
        station(300),
        station(500),
        square(100, 300) + &text(94, 307, "E"),
    ]);
    project.run("learn sheet.svg --box station=79,79,121,121 -o rules.pl");
    as_picture(&project);

    assert_eq!(
        project.finds(),
        ["station 1,1", "station 3,1", "station 5,1"]
    );
    assert!(
        project
            .spot("rules.pl", "sheet.png")
            .contains(&"station 5,1".to_owned())
    );
}

#[test]
fn a_lone_symbol_is_not_worn_down_to_the_corner_that_pipes_share_with_it() {
    let corner = |at: u32| {
        let (x, y) = (100 + 110 * (at % 7), 260 + 110 * (at / 7));
        let (up, along) = (26 + at % 3 * 20, 36 + at % 2 * 30);
        path(&format!("M{x} {y}v-{up}h{along}"))
    };
    let valve = path("M60 104h22M118 104h22M82 112V86h36M82 92l36 20V92");
    let project = Project::of(&Vec::from_iter((0..21).map(corner).chain([valve])));
    as_picture(&project);
    project.run("learn sheet.png --box check=76,80,124,118 -o rules.pl");

    assert_eq!(project.spot("rules.pl", "sheet.png"), ["check 1,1"]);
}
