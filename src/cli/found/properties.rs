//! The predicates whose first argument is a found symbol.

use std::collections::BTreeSet;

use kurbo::Point;

use super::set::{Position, Spotted};
use crate::cli::{Error, drawing};
use crate::ink::geometry::rounded;
use crate::logic::syntax::Term;
use crate::symbols::parse::{Net, Port};
use crate::symbols::tags::Entry;

/// The other arguments, once for each answer.
pub type Rows = Result<Vec<Vec<Term>>, Error>;

pub struct Property {
    pub call: &'static str,
    pub doc: &'static str,
    pub rows: fn(&Spotted, Position) -> Rows,
}

pub const PROPERTIES: [Property; 17] = [
    Property {
        call: "found(Symbol, Class)",
        doc: "The rules find a symbol of this class. So does Class(Symbol), if that name is free.",
        rows: |set, at| atoms([&set.at(at).find.label]),
    },
    Property {
        call: "found_at(Symbol, Point)",
        doc: "The middle of the symbol's box.",
        rows: |set, at| Ok(vec![vec![point(set.at(at).find.bounds.center(), set, at)]]),
    },
    Property {
        call: "found_box(Symbol, Least, Greatest)",
        doc: "The corners of the symbol's upright box with the least and the greatest coordinates.",
        rows: |set, at| {
            let bounds = set.at(at).find.bounds;
            let corners = [bounds.origin(), Point::new(bounds.x1, bounds.y1)];
            Ok(vec![corners.map(|corner| point(corner, set, at)).into()])
        },
    },
    Property {
        call: "found_pose(Symbol, Degrees, Hand)",
        doc: "How far the symbol is turned clockwise, and whether it is plain or mirrored.",
        rows: |set, at| {
            let find = &set.at(at).find;
            let degrees = Term::integer((find.angle.round() as i64).rem_euclid(360));
            let hand = Term::atom(if find.mirrored { "mirrored" } else { "plain" });
            Ok(vec![vec![degrees, hand]])
        },
    },
    Property {
        call: "found_score(Symbol, Score)",
        doc: "How well the symbol fits its rule, from 0 to 1.",
        rows: |set, at| Ok(vec![vec![Term::float(rounded(set.at(at).find.score, 3))]]),
    },
    Property {
        call: "found_port(Symbol, Point)",
        doc: "The outer end of one of the symbol's leads.",
        rows: |set, at| {
            let ports = set.at(at).find.ports();
            Ok(ports.map(|port| vec![point(port, set, at)]).collect())
        },
    },
    Property {
        call: "on_sheet(Symbol, File, Page)",
        doc: "The symbol is on that page of that file.",
        rows: |set, (page, _)| {
            let place = &set.pages[page].findings.place;
            let file = Term::atom(&place.file.to_string_lossy());
            Ok(vec![vec![file, Term::integer(place.number as i64)]])
        },
    },
    Property {
        call: "tag(Symbol, Tag)",
        doc: "The symbol's tag, as an atom.",
        rows: |set, at| atoms(&set.at(at).tag.tag),
    },
    Property {
        call: "value(Symbol, Value)",
        doc: "The symbol's value as it is written, as an atom.",
        rows: |set, at| atoms(&set.at(at).tag.value),
    },
    Property {
        call: "field(Symbol, Name, Text)",
        doc: "A field of the symbol: its tag, value or rating, or one that field/4 names.",
        rows: |set, at| {
            let row = |one: &Entry| vec![Term::atom(&one.name), Term::atom(&one.text)];
            Ok(set.at(at).tag.fields.iter().map(row).collect())
        },
    },
    Property {
        call: "doubtful(Symbol, Name)",
        doc: "That field of the symbol may well be wrong.",
        rows: |set, at| atoms(set.at(at).tag.doubtful()),
    },
    Property {
        call: "zone(Symbol, Zone)",
        doc: "The symbol lies in a zone that `mark` has named.",
        rows: |set, at| atoms(&set.at(at).zone),
    },
    Property {
        call: "port(Symbol, Number, Point)",
        doc: "A lead of the symbol, or a place where a wire or a pipe ends on it.",
        rows: |set, at| {
            let row = |(_, port): (_, &Port)| {
                vec![Term::integer(port.number as i64), point(port.at, set, at)]
            };
            Ok(ports(set, at)?.into_iter().map(row).collect())
        },
    },
    Property {
        call: "on_net(Symbol, Number, Net)",
        doc: "The symbol's port of that number is on the net. Names join nets, from page to page too.",
        rows: |set, at| {
            let row = |(net, port): (&Net, &Port)| {
                vec![Term::integer(port.number as i64), Term::atom(&net.name)]
            };
            Ok(ports(set, at)?.into_iter().map(row).collect())
        },
    },
    Property {
        call: "wired(Symbol, Other)",
        doc: "The two symbols share a net that is drawn solid.",
        rows: |set, at| neighbours(set, at, "solid"),
    },
    Property {
        call: "signals(Symbol, Other)",
        doc: "A dashed line runs between the two symbols.",
        rows: |set, at| neighbours(set, at, "dashed"),
    },
    Property {
        call: "on_line(Symbol, Line)",
        doc: "The nearest line number along the symbol's pipes.",
        rows: |set, (page, find)| atoms(&set.netlists()?[page].lines[find]),
    },
];

impl Property {
    pub fn functor(&self) -> (&'static str, usize) {
        (
            self.call.split('(').next().unwrap_or_default(),
            self.call.split(',').count(),
        )
    }
}

fn atoms(texts: impl IntoIterator<Item = impl AsRef<str>>) -> Rows {
    let row = |text| vec![Term::atom(AsRef::as_ref(&text))];
    Ok(texts.into_iter().map(row).collect())
}

fn point(units: Point, set: &Spotted, (page, _): Position) -> Term {
    // One more decimal than `spot` prints, so that a distance is as good as its boxes.
    let decimals = drawing::decimals(set.pages[page].findings.place.size) + 1;
    Term::compound(
        "p",
        [units.x, units.y].map(|own| Term::float(rounded(own, decimals))),
    )
}

fn ports(set: &Spotted, (page, find): Position) -> Result<Vec<(&Net, &Port)>, Error> {
    let nets = set.netlists()?[page].nets.iter();
    let all = nets.flat_map(|net| net.ports.iter().map(move |port| (net, port)));
    let mut own: Vec<_> = all.filter(|(_, port)| port.find == find).collect();
    own.sort_by_key(|(_, port)| port.number);
    Ok(own)
}

fn neighbours(set: &Spotted, at: Position, style: &str) -> Rows {
    let own = (ports(set, at)?.into_iter()).filter(|(net, _)| net.style() == style);
    let names: BTreeSet<&str> = own.map(|(net, _)| &*net.name).collect();
    let mut others = BTreeSet::new();
    for (page, netlist) in set.netlists()?.iter().enumerate() {
        let shared = netlist.nets.iter().filter(|net| names.contains(&*net.name));
        others.extend(
            shared
                .flat_map(|net| &net.ports)
                .map(|port| (page, port.find)),
        );
    }
    others.remove(&at);
    atoms((others.into_iter()).map(|(page, find)| &set.pages[page].symbols.names[find]))
}
