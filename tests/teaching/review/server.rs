//! The review page's server: its guard, and what it keeps.

use super::*;

#[test]
fn only_the_pages_own_requests_are_answered() {
    let project = circuit();
    let served = Served::start(&project, "rules.pl sheet.svg");
    let mark =
        json!({"step": "mark", "add": [{"kind": "symbol", "label": "resistor", "box": [155, 275, 245, 325]}]}).to_string();

    let (status, head, page) = served.ask("GET", "", "", "");
    assert!(status == 200 && head.contains("default-src 'none'") && !page.contains("http"));
    for request in ["GET /", "GET /0/view", "POST /guess/0/step"] {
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
            served.ask("POST", "0/step", foreign, &mark).0,
            403,
            "{foreign}"
        );
    }
    for (method, path, body, status) in [
        ("GET", "0/step", &*mark, 404),
        ("GET", "../rules.pl", "", 404),
        ("GET", "9/view", "", 404),
        ("GET", "0/tile/0,99999999,0/any", "", 404),
        ("POST", "0/step", "{", 400),
        ("POST", "0/step", &mark.replace("resistor", " "), 400),
        ("POST", "0/step", &" ".repeat(1 + (1 << 20)), 413),
        ("POST", "0/step", r#"{"step": "undo"}"#, 400),
        ("POST", "0/why", r#"{"at": [1]}"#, 400),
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
    served.mark("ignore", "", json!([0, 0, 20, 20]));
    assert_eq!(project.finds(), finds);
    served.json("POST", "0/step", &json!({"step": "undo"}));
    assert_eq!(project.finds(), finds);
}

#[test]
fn a_correction_outlives_the_server_and_needs_no_rules_to_start_from() {
    let project = circuit();
    Served::start(&project, "sheet.svg").mark("symbol", "resistor", json!([155, 275, 245, 325]));
    std::fs::remove_file(project.path("sheet.pl")).unwrap();

    let view = Served::start(&project, "sheet.svg").get("0/view");
    assert_eq!(view["classes"][0]["finds"].as_array().unwrap().len(), 2);
    assert_eq!(
        project.spot("sheet.pl", "sheet.svg"),
        ["resistor 2,3", "resistor 2,5"]
    );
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
    let view = served.get("0/view");
    let why = served.json(
        "GET",
        finds_of(&view, "diode")[0]["why"].as_str().unwrap(),
        &Value::Null,
    );

    let shown = why["parts"].as_array().unwrap();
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
    let miss = served.json(
        "POST",
        "0/why",
        &json!({"at": [200, 100], "class": "capacitor"}),
    );
    assert!(
        miss["verdict"]
            .as_str()
            .unwrap()
            .starts_with("Not capacitor"),
        "{miss}"
    );
}

#[test]
fn beside_weighted_clauses_a_box_and_a_rejection_both_teach() {
    let project = voted_circuit();
    let served = Served::start(&project, "rules.pl sheet.svg");
    let mark = |kind: &str, label: &str, bounds: &Value| {
        served.mark(kind, label, bounds.clone());
        served.get("0/view")
    };

    let view = served.get("0/view");
    let diode = &finds_of(&view, "diode")[0]["box"];
    let view = mark("wrong", "diode", diode);
    assert!(view["marks"][0]["problem"].is_null(), "{view}");
    assert!(project.read("rules.pl").contains("\nmistaken_for(diode, ["));
    let view = mark("ignore", "", diode);
    assert!(finds_of(&view, "diode").is_empty() && view["marks"][0]["problem"].is_null());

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
    let mark = json!({"kind": "symbol", "label": "resistor", "box": [155, 275, 245, 325]});

    served.json(
        "POST",
        "0/step",
        &json!({"step": "mark", "add": [mark], "teaches": false}),
    );
    let mut resistors = project.finds();
    resistors.retain(|find| find.starts_with("resistor"));
    assert_eq!(resistors, ["resistor 2,3"]);
    assert!(!project.read("rules.pl").contains("resistor"));

    served.json("POST", "0/step", &json!({"step": "mark", "remove": [mark]}));
    assert_eq!(project.finds(), finds);
}
