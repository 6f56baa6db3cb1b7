//! Random documents of nested groups, with styles, clips and links.

use fastrand::Rng;

use crate::assert_all_agree;

const DEFINITIONS: &str = r##"<style>.wire { stroke: navy; fill: none } .wire.dashed { stroke-dasharray: 9 6 } g > .hidden { display: none }</style>
<defs><clipPath id="round"><circle cx="60" cy="50" r="40"/></clipPath><clipPath id="box"><rect width="70" height="60"/></clipPath>
<mask id="mask"><rect x="20" width="60" height="100" fill="white"/></mask>
<marker id="dot" overflow="visible" markerUnits="userSpaceOnUse"><circle r="3"/></marker>
<symbol id="valve" viewBox="0 0 20 10"><path d="M1 1v8l18-8v8z" fill="none" stroke="black"/></symbol></defs>"##;

fn element(random: &mut Rng, depth: u32) -> String {
    let [x, y, u, v] = [(); 4].map(|()| random.u32(5..95));
    let style = *random
        .choice(&[
            r#"class="wire""#,
            r#"class="wire dashed""#,
            r#"class="hidden""#,
            r#"fill="white" stroke="black""#,
            r#"style="fill: maroon; fill-rule: evenodd""#,
            r#"fill="none" stroke="black" stroke-width="3" stroke-linecap="square""#,
            r#"fill="none" stroke="black" style="stroke-width: 1.5; vector-effect: none /* non-scaling-stroke */""#,
        ])
        .unwrap();
    match random.u32(..if depth < 3 { 8 } else { 5 }) {
        0 => format!(
            r#"<rect x="{x}" y="{y}" width="{}" height="{}" rx="3" {style}/>"#,
            u / 2,
            v / 2
        ),
        1 => format!(
            r#"<ellipse cx="{x}" cy="{y}" rx="{}" ry="{}" {style}/>"#,
            u / 3,
            v / 3
        ),
        2 => format!(r#"<path d="M{x} {y}Q{u} {x} {v} {u}a12 8 30 1 0 9 9z" {style}/>"#),
        3 => format!(r#"<path d="M{x} {y}H{u}V{v}" class="wire" marker-end="url(#dot)"/>"#),
        4 => format!(r##"<use href="#valve" x="{x}" y="{y}" width="30" height="20"/>"##),
        _ => {
            let effect = random.choice([
                "",
                r#"clip-path="url(#round)""#,
                r#"clip-path="url(#box)""#,
                r#"mask="url(#mask)""#,
            ]);
            let content: String = (0..3).map(|_| element(random, depth + 1)).collect();
            format!(
                r#"<g transform="rotate({x} 60 50) scale(0.9 1.1)" {}>{content}</g>"#,
                effect.unwrap()
            )
        }
    }
}

#[test]
fn svg_is_drawn_as_rsvg_draws_it() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Rng::with_seed(3));
    for number in 0..40 {
        let content: String = (0..5).map(|_| element(&mut random, 0)).collect();
        let text = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="36mm" height="30mm" viewBox="-3 2 120 100">{DEFINITIONS}{content}<path d="M0 99H99" class="wire"/></svg>"#
        );
        std::fs::write(folder.path().join(format!("{number}.svg")), text).unwrap();
    }
    assert_all_agree(folder);
}
