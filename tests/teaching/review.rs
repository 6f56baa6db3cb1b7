//! The review page: its guard, and its use in a browser.

use serde_json::{Value, json};

use crate::browser::{Browser, Running, http};
use crate::drawing::*;
use crate::files::awkward;
use crate::project::*;

const ENTER: &str = "\u{e007}";
const LIT: [u8; 3] = [0xff, 0x95, 0x00];

struct Served {
    port: u16,
    secret: String,
    _program: Running,
}

impl Served {
    fn start(project: &Project, arguments: &str) -> Self {
        let mut program = Running::start(&mut project.command(&format!("review {arguments}")));
        let address = program.after("http://127.0.0.1:");
        let (port, secret) = address.trim_end_matches('/').split_once('/').unwrap();
        Self {
            port: port.parse().unwrap(),
            secret: secret.to_owned(),
            _program: program,
        }
    }

    fn browse(&self) -> Browser {
        Browser::open(&format!("http://127.0.0.1:{}/{}/", self.port, self.secret))
    }

    fn ask(&self, method: &str, path: &str, headers: &str, body: &str) -> (u16, String, String) {
        http(
            self.port,
            &format!("{method} /{}/{path}", self.secret),
            headers,
            body,
        )
    }

    fn json(&self, method: &str, path: &str, body: &Value) -> Value {
        let (status, _, answer) = self.ask(method, path, "", &body.to_string());
        assert_eq!(status, 200, "{path}: {answer}");
        serde_json::from_str(&answer).unwrap()
    }
}

fn circuit() -> Project {
    Project::of(&[
        DIODE.at(200, 100),
        ZENER.at(500, 100),
        ZENER.at(500, 300),
        RESISTOR.at(200, 300),
        RESISTOR.at(200, 500),
        // A diode with no bar.
        r#"<path transform="translate(700 500)" d="M-65 0h50M15 0h50M-15-16v32L15 0z"/>"#
            .to_owned(),
    ])
    .with_legend(&[DIODE])
}

#[test]
fn only_the_pages_own_requests_are_answered() {
    let project = circuit();
    let served = Served::start(&project, "rules.pl sheet.svg");
    let mark =
        json!({"kind": "symbol", "label": "resistor", "box": [155, 275, 245, 325]}).to_string();

    let (status, head, page) = served.ask("GET", "", "", "");
    assert!(status == 200 && head.contains("default-src 'none'") && !page.contains("http"));
    for request in ["GET /", "GET /0/view", "POST /guess/0/mark"] {
        let (status, head, body) = http(served.port, request, "", &mark);
        assert!(
            status == 403 && !(head + &body).contains(&served.secret),
            "{request}"
        );
    }
    for foreign in [
        "Host: rebound.example\r\n",
        "Origin: http://other.example\r\n",
        "Origin: null\r\n",
    ] {
        assert_eq!(
            served.ask("POST", "0/mark", foreign, &mark).0,
            403,
            "{foreign}"
        );
    }
    for (method, path, body, status) in [
        ("GET", "0/mark", &*mark, 404),
        ("GET", "../rules.pl", "", 404),
        ("GET", "9/view", "", 404),
        ("GET", "0/tile/0,99999999,0", "", 404),
        ("POST", "0/mark", "{", 400),
        ("POST", "0/mark", &mark.replace("resistor", " "), 400),
        ("POST", "0/mark", &" ".repeat(20_000), 413),
        ("POST", "0/undo", "", 400),
    ] {
        assert_eq!(served.ask(method, path, "", body).0, status, "{path}");
    }
    assert!(!project.path("rules.labels.csv").exists());
}

#[test]
fn a_sitting_keeps_poses_and_the_classes_of_a_lost_labels_file() {
    let project = circuit();
    let bounds = around(200, 300);
    project.run(&format!(
        "learn sheet.svg --box resistor={bounds} --upright resistor -o rules.pl"
    ));
    let (rules, finds) = (project.read("rules.pl"), project.finds());
    drop(Served::start(&project, "rules.pl sheet.svg"));
    assert_eq!(project.read("rules.pl"), rules);

    std::fs::remove_file(project.path("rules.labels.csv")).unwrap();
    let served = Served::start(&project, "rules.pl sheet.svg");
    served.json(
        "POST",
        "0/mark",
        &json!({"kind": "ignore", "label": "", "box": [0, 0, 20, 20]}),
    );
    assert_eq!(project.finds(), finds);
    served.json("POST", "0/undo", &json!({}));
    assert_eq!(project.finds(), finds);
}

#[test]
fn a_correction_outlives_the_server_and_needs_no_rules_to_start_from() {
    let project = circuit();
    let mark =
        json!({"kind": "symbol", "label": "resistor", "box": [155, 275, 245, 325]}).to_string();
    assert_eq!(
        Served::start(&project, "sheet.svg")
            .ask("POST", "0/mark", "", &mark)
            .0,
        200
    );
    std::fs::remove_file(project.path("sheet.pl")).unwrap();

    let (_, _, view) = Served::start(&project, "sheet.svg").ask("GET", "0/view", "", "");
    let view: Value = serde_json::from_str(&view).unwrap();
    assert_eq!(view["classes"][0]["finds"].as_array().unwrap().len(), 2);
    assert_eq!(
        project.spot("sheet.pl", "sheet.svg"),
        ["resistor 2,3", "resistor 2,5"]
    );
}

#[test]
fn in_a_browser_symbols_are_explained_taught_relabelled_rejected_and_undone() {
    let project = circuit();
    project.edit(
        "rules.pl",
        "placed(diode, Frame),",
        "placed(diode, Frame), % Mine.",
    );
    let original = project.read("rules.pl");
    let served = Served::start(&project, "rules.pl sheet.svg");
    let browser = served.browse();
    browser.sees("nav h2", "diode3");

    browser.click([200, 100]);
    browser.sees("#literals", "points right from Base to Tip");
    assert_eq!(browser.pixels_of(LIT), 0);
    browser.value("document.querySelector('li.inked').focus()");
    assert!(browser.pixels_of(LIT) > 100);
    browser.click([700, 500]);
    browser.sees("#verdict", "Not diode");
    browser.sees("#literals", "a bar 32 long runs");

    browser.press("b");
    browser.drag([155, 275], [245, 325]);
    browser.press(&format!("<script>{ENTER}"));
    browser.sees("nav h2", "<script>2");
    browser.click([500, 100]);
    browser.press(&format!("rzener{ENTER}"));
    browser.sees("nav h2", "diode1|<script>2|zener2");

    project.write("again.pl", &original);
    project.run("learn rules.labels.csv -o again.pl");
    assert_eq!(project.read("again.pl"), project.read("rules.pl"));

    browser.press("u");
    browser.sees("nav h2", "diode3");
    browser.click([500, 300]);
    browser.press("x");
    browser.sees("nav h2", "diode1|<script>2");
    browser.press("u");
    browser.sees("nav h2", "diode3|<script>2");
    browser.press("u");
    browser.sees("#status", "<script>: removed");
    assert_eq!(project.read("rules.pl").trim_end(), original.trim_end());
    assert_eq!(browser.errors(), json!([]));
}

#[test]
fn the_view_as_one_file_works_by_keyboard_and_changes_nothing() {
    let project = awkward();
    project.run("review rules.pl sheet.svg --html view.html");
    let browser = Browser::open(&format!("file://{}", project.path("view.html").display()));
    browser.sees("nav h2", "<script>2|=1+11|it's1|Überdruck ventil1");

    let zoom = || browser.value("view.zoom").as_f64().unwrap();
    let fitted = zoom();
    browser.press("+");
    assert_eq!(zoom(), 1.5 * fitted);
    browser.press("nnn");
    browser.sees("#verdict", "Found =1+1.");
    browser.sees("#tag", "=R1");
    assert!(browser.pixels_of([0, 0, 0]) > 500);
    browser.press("xrb");
    assert_eq!(browser.value("[document.querySelector('dialog').open, document.querySelector('#reject').checkVisibility()]"), json!([false, false]));
    assert_eq!(browser.errors(), json!([]));
}

fn voted_circuit() -> Project {
    let content = [
        DIODE.at(200, 100),
        RESISTOR.at(500, 300),
        CAPACITOR.at(200, 500),
        COIL.at(700, 500),
    ];
    Project::of(&content).with_weighted(&[DIODE, RESISTOR, CAPACITOR])
}

/// The finds of a class in a view.
fn finds_of<'a>(view: &'a Value, label: &str) -> &'a [Value] {
    let mut classes = view["classes"].as_array().unwrap().iter();
    classes.find(|class| class["label"] == label).unwrap()["finds"]
        .as_array()
        .unwrap()
}

#[test]
fn a_voted_find_shows_the_votes_that_explain_gives_and_so_does_a_miss() {
    let project = voted_circuit();
    let votes = project.rows("explain rules.pl sheet.svg --at 200,100");
    let served = Served::start(&project, "rules.pl sheet.svg");
    let view = served.json("GET", "0/view", &Value::Null);
    let why = served.json(
        "GET",
        finds_of(&view, "diode")[0]["why"].as_str().unwrap(),
        &Value::Null,
    );

    let shown = why["literals"].as_array().unwrap();
    assert!(
        why["verdict"].as_str().unwrap().starts_with("Found diode"),
        "{why}"
    );
    assert_eq!(shown.len(), votes.len());
    for vote in &votes {
        let line = shown
            .iter()
            .find(|line| line["text"] == vote["body"])
            .unwrap();
        let share: f64 = line["share"].as_str().unwrap().parse().unwrap();
        assert!(
            (share - vote["vote"].as_f64().unwrap()).abs() < 0.01,
            "{line} {vote}"
        );
    }
    // The classes count from 1, in the order of the file.
    let miss = served.json("GET", "0/point/200,100,1", &Value::Null);
    assert!(
        miss["verdict"]
            .as_str()
            .unwrap()
            .starts_with("Not capacitor"),
        "{miss}"
    );

    project.run("review rules.pl sheet.svg --html view.html");
    let browser = Browser::open(&format!("file://{}", project.path("view.html").display()));
    browser.sees("nav h2", "diode1");
    browser.click([200, 100]);
    browser.sees("#details", "Chances: diode");
    browser.sees("#literals", votes[0]["english"].as_str().unwrap());
    assert_eq!(browser.errors(), json!([]));
}

#[test]
fn beside_weighted_clauses_a_box_teaches_and_a_rejection_says_that_it_cannot() {
    let project = voted_circuit();
    let served = Served::start(&project, "rules.pl sheet.svg");
    let mark = |kind: &str, label: &str, bounds: &Value| {
        served.json(
            "POST",
            "0/mark",
            &json!({"kind": kind, "label": label, "box": bounds}),
        )
    };

    let view = served.json("GET", "0/view", &Value::Null);
    let diode = &finds_of(&view, "diode")[0]["box"];
    let view = mark("wrong", "diode", diode);
    let problem = view["boxes"][0]["problem"].as_str().unwrap();
    assert!(
        problem.starts_with("diode is left out here only by its mark: weighted"),
        "{problem}"
    );
    let view = mark("ignore", "", diode);
    assert!(finds_of(&view, "diode").is_empty() && view["boxes"][0]["problem"].is_null());

    let view = mark("symbol", "coil", &json!([640, 480, 760, 510]));
    assert_eq!(
        ["coil", "resistor"].map(|label| finds_of(&view, label).len()),
        [1, 1]
    );
    assert_eq!(
        project.finds(),
        ["capacitor 2,5", "coil 7,5", "resistor 5,3"]
    );
}

#[test]
fn a_mark_that_teaches_nothing_counts_until_it_is_removed() {
    let project = circuit();
    let finds = project.finds();
    let served = Served::start(&project, "rules.pl sheet.svg");
    let mark = json!({"kind": "symbol", "label": "resistor", "box": [155, 275, 245, 325], "teaches": false});

    served.json("POST", "0/mark", &mark);
    let mut resistors = project.finds();
    resistors.retain(|find| find.starts_with("resistor"));
    assert_eq!(resistors, ["resistor 2,3"]);
    assert!(!project.read("rules.pl").contains("resistor"));

    served.json("POST", "0/unmark", &json!([200, 300]));
    assert_eq!(project.finds(), finds);
}
