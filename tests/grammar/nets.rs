//! The conventions of `nets`, and its netlists.

use serde_json::Value;

use crate::{Scratch, assert_has};

/// A sheet with resistors a and b down its left side and c and d down its right. Their inner leads
/// end at x = 100 and 500, and y = 100 and 300. `ink` is a path, and `more` is any SVG.
pub fn sheet(ink: &str, more: &str) -> String {
    let resistor = |(x, y): (i32, i32)| {
        format!(r#"<path transform="translate({x} {y})" d="M-30 0h13m34 0h13M-17-6h34v12h-34z"/>"#)
    };
    let resistors = [(70, 100), (70, 300), (530, 100), (530, 300)]
        .map(resistor)
        .concat();
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="6in" height="4in" viewBox="0 0 600 400" font-size="10.5">
        <g fill="none" stroke="black" stroke-width="1.25" stroke-linecap="round">{resistors}<path d="{ink}"/></g>{more}</svg>"#
    )
}

/// The nets of two or more resistors, as `ac bd`, with a `?` for each doubt.
pub fn nets(ink: &str, more: &str, options: &str) -> String {
    let scratch = Scratch::with_rules();
    scratch.write("sheet.svg", &sheet(ink, more));
    let out = scratch.out(&format!("nets rules.pl sheet.svg --format jsonl {options}"));
    let name = |port: &Value| {
        let [x, y] = [0, 1].map(|axis| port["at"][axis].as_f64().unwrap());
        ['a', 'b', 'c', 'd']
            [2 * usize::from(x > port_middle(&out)) + usize::from(y > port_middle(&out) / 1.5)]
    };
    let net = |line: &str| {
        let net: Value = serde_json::from_str(line).unwrap();
        let mut names: Vec<char> = net["ports"].as_array().unwrap().iter().map(name).collect();
        names.sort_unstable();
        (names.len() > 1).then(|| {
            String::from_iter(names) + &"?".repeat(net["doubtful"].as_array().unwrap().len())
        })
    };
    let mut nets: Vec<String> = out.lines().filter_map(net).collect();
    nets.sort();
    nets.join(" ")
}

/// Half the width of the page.
fn port_middle(out: &str) -> f64 {
    let first: Value = serde_json::from_str(out.lines().next().unwrap()).unwrap();
    first["page_size"][0].as_f64().unwrap() / 2.0
}

const CROSSING: &str = "M100 100H300V300H500M100 300H200V200H400V100H500";

#[test]
fn wires_join_at_ends_tees_and_dots() {
    assert_eq!(
        nets("M100 100H500M100 300H200V350H400V300H500", "", ""),
        "ac bd"
    );
    assert_eq!(nets("M100 100H500M100 300H500M300 100V300", "", ""), "abcd");
    assert_eq!(
        nets(CROSSING, r#"<circle cx="300" cy="200" r="3"/>"#, ""),
        "abcd"
    );
}

#[test]
fn wires_do_not_join_at_crossings_or_hops() {
    assert_eq!(nets(CROSSING, "", ""), "ad bc");
    assert_eq!(
        nets(
            "M100 100H300V300H500M100 300H200V200H292a8 8 0 0 1 16 0H400V100H500",
            "",
            ""
        ),
        "ad bc"
    );
    assert_eq!(
        nets(
            "M100 100H300V300H500M100 300H200V200H294M306 200H400V100H500",
            "",
            ""
        ),
        "ad bc?"
    );
}

#[test]
fn boxes_tables_dashes_and_text_conduct_nothing() {
    let pins = "M100 100H250M100 300H250M350 100H500M350 300H500";
    let dashed = r#"<path d="M250 50V350M350 50V350" stroke="black" stroke-width="1.25" stroke-dasharray="9 5"/>"#;

    assert_eq!(nets(&format!("{pins}M250 60h100v280h-100z"), "", ""), "");
    assert_eq!(
        nets(
            &format!("{pins}M250 60h100v280h-100zM250 130h100M250 200h100"),
            "",
            ""
        ),
        ""
    );
    assert_eq!(
        nets(
            &format!(
                "{pins}M260 60h80a10 10 0 0 1 10 10v260a10 10 0 0 1-10 10h-80a10 10 0 0 1-10-10v-260a10 10 0 0 1 10-10"
            ),
            "",
            ""
        ),
        ""
    );
    assert_eq!(nets(pins, dashed, ""), "");
    assert_eq!(
        nets(
            "M100 100H280M322 100H500",
            r#"<text x="280" y="104">HEATER</text>"#,
            ""
        ),
        ""
    );
}

#[test]
fn a_small_break_is_bridged_with_a_doubt_and_a_large_one_is_not() {
    assert_eq!(
        nets("M100 100H300M306 100H500M100 300H290M315 300H500", "", ""),
        "ac?"
    );
}

#[test]
fn labels_join_only_on_request() {
    let labels = r#"<text x="150" y="96">CLK</text><text x="420" y="296">CLK</text><text x="150" y="296">DATA</text>"#;
    let stubs = "M100 100H200M100 300H200M400 100H500M400 300H500";

    assert_eq!(nets(stubs, labels, ""), "");
    assert_eq!(nets(stubs, labels, "--by-name"), "ad");
}

#[test]
fn a_user_can_change_the_conventions() {
    let scratch = Scratch::with_rules();
    let every_crossing = "\n:- phase(mine).\nlive(A), live(B), meet(A, Over, B, _, At, _, _) ==> Over > 0 | join(A, B, At, sure).";
    scratch.write(
        "mine.pl",
        &(scratch.out("parse nets --source") + every_crossing),
    );
    let conventions = format!(
        "--conventions '{}'",
        scratch.0.path().join("mine.pl").display()
    );

    assert_eq!(nets(CROSSING, "", &conventions), "abcd");
}

#[test]
fn pipes_join_valves_that_have_no_leads() {
    let svg = |width: u32, height: u32, content: &str| {
        let [across, down] = [width, height].map(|units| f64::from(units) / 100.0);
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{across}in" height="{down}in" viewBox="0 0 {width} {height}">
            <g fill="none" stroke="black" stroke-width="1.1" stroke-linejoin="round">{content}</g></svg>"#
        )
    };
    let valve = |pose: &str| format!(r#"<path transform="{pose}" d="M-16-10v20L16-10v20z"/>"#);
    let valves = [
        "translate(100 60)",
        "translate(300 60)",
        "translate(200 160) rotate(90)",
        "translate(360 220)",
    ]
    .map(valve);
    // The third valve drains into a tank that no rule knows, and the fourth leaves it.
    let pipes = r#"<path d="M20 60H84M116 60H284M316 60H400M200 60V144M200 176V200M160 200h120v60h-120zM280 220H344M376 220H430"/>"#;
    let scratch = Scratch::with(&[("plant.svg", &svg(450, 300, &(valves.concat() + pipes)))]);
    std::fs::create_dir(scratch.0.path().join("legend")).unwrap();
    scratch.write("legend/valve.svg", &svg(60, 50, &valve("translate(30 25)")));
    scratch.out("learn legend -o rules.pl");
    let out = scratch.out("nets rules.pl plant.svg --format jsonl");
    let ids = |line: &str| {
        let net: Value = serde_json::from_str(line).unwrap();
        net["ports"]
            .as_array()
            .unwrap()
            .iter()
            .map(|port| port["id"].to_string())
            .collect::<String>()
    };
    let mut nets: Vec<String> = out.lines().map(ids).collect();
    nets.sort();

    assert_eq!(nets, ["1", "123", "2", "3", "4", "4"]);
}

#[test]
fn ngspice_finds_the_gain_of_the_example_amplifier() {
    let scratch = Scratch::with_rules();
    let netlist = scratch.out("nets rules.pl examples/sheet.svg --format spice --overlay nets.svg");
    assert_has(
        &netlist,
        &[
            "\nR13 0 OUT 32.0\n",
            "\nC1 V+ 0 0.00047\n",
            " V+ pnp ; BD140\n",
        ],
    );
    assert_has(&scratch.read("nets.svg"), &["V+"]);

    let bench = "Vin IN 0 dc 0 ac 1\n.ac lin 1 1k 1k\n.print ac vm(OUT)\n.end";
    scratch.write("sheet.cir", &netlist.replace(".op\n.end", bench));
    let ngspice = std::process::Command::new("ngspice")
        .args(["-b", "sheet.cir"])
        .current_dir(scratch.0.path())
        .output();
    let out = String::from_utf8(ngspice.expect("ngspice is installed").stdout).unwrap();
    let row = out
        .lines()
        .find(|line| line.starts_with("0\t"))
        .expect(&out);
    let gain: f64 = row.split_whitespace().nth(2).unwrap().parse().unwrap();

    assert!((gain - (1.0 + 10.0 / 2.2)).abs() < 0.15, "{gain}");
}

#[test]
fn two_dots_that_face_each_other_are_no_break() {
    let dots = r#"<circle cx="300" cy="194" r="3"/><circle cx="300" cy="206" r="3"/>"#;

    assert_eq!(
        nets(
            "M100 100H300V194M200 194H400M500 300H300V206M200 206H400",
            dots,
            ""
        ),
        ""
    );
}
