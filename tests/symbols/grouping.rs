//! Clusters and concept lattices.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use clap::ValueEnum;
use fixedbitset::FixedBitSet;
use glyphlog::ink::shape::grouping::{Cut, Distances, Linkage, Tree, Validity, lattice};
use serde_json::Value;

use crate::commands::{rows, run};
use crate::drawing::*;
use crate::search::{collection, middle};

fn on_a_line(places: &[f32]) -> Distances {
    Distances::by_rows(places.len(), |one| {
        (places[one + 1..].iter())
            .map(|other| (other - places[one]).abs())
            .collect()
    })
}

/// What `of` says of the members of each group.
fn groups<T: Ord>(jsonl: &str, of: impl Fn(&Value) -> T) -> BTreeSet<BTreeSet<T>> {
    let mut groups = BTreeMap::<String, BTreeSet<T>>::new();
    for row in rows(jsonl) {
        groups
            .entry(row["group"].to_string())
            .or_default()
            .insert(of(&row));
    }
    groups.into_values().collect()
}

#[test]
fn the_linkages_merge_at_their_own_heights() {
    let distances = on_a_line(&[0.0, 1.0, 3.0, 7.0]);
    let trees =
        [Linkage::Single, Linkage::Complete, Linkage::Average].map(|by| Tree::new(&distances, by));
    let heights = |tree: &Tree| {
        Vec::from_iter(
            tree.merges
                .iter()
                .map(|merge| (merge.height * 6.0).round() as i32),
        )
    };

    assert_eq!(
        trees.each_ref().map(heights),
        [[6, 12, 24], [6, 18, 42], [6, 15, 34]]
    );
    // Of the distances 1, 3, 2, 7, 6, 4 with the heights 1, 2, 2, 4, 4, 4.
    let correlation = 83.0 / (161.0_f64 * 53.0).sqrt();
    assert!((trees[0].cophenetic_correlation - correlation).abs() < 1e-9);
    assert_eq!(Tree::truest(trees).linkage, Linkage::Average);
}

#[test]
fn each_index_has_the_value_that_its_formula_gives() {
    let distances = on_a_line(&[0.0, 2.0, 10.0, 14.0]);
    let tree = Tree::new(&distances, Linkage::Average);
    let silhouette = (10.0 / 12.0 + 8.0 / 10.0 + 5.0 / 9.0 + 9.0 / 13.0) / 4.0;
    // The centroids are 1 and 12, about 6.5, and the scatters 1 and 2.
    let score = 1.0 - (-(22.0 / 8.0 - 3.0_f64).exp()).exp();

    for (validity, wanted) in
        Validity::value_variants()
            .iter()
            .zip([2.0, 3.0 / 11.0, silhouette, score])
    {
        let found = tree.indices(&distances, *validity);
        assert!(
            matches!(found[..], [(2, index)] if (index - wanted).abs() < 1e-9),
            "{validity:?} {found:?}"
        );
    }
}

#[test]
fn every_linkage_and_index_recovers_clear_clusters() {
    let places: Vec<f32> = (0..15_u8)
        .map(|at| f32::from(at % 3) + f32::from(at / 3) / 20.0)
        .collect();
    let distances = on_a_line(&places);
    for &linkage in Linkage::value_variants() {
        for validity in [
            Validity::Dunn,
            Validity::DaviesBouldin,
            Validity::Silhouette,
        ] {
            let clusters = Tree::new(&distances, linkage).cut(&distances, Cut::Best(validity));
            let is_pure = |own: &Vec<usize>| own.iter().all(|at| at % 3 == own[0] % 3);
            assert!(
                clusters.len() == 3 && clusters.iter().all(is_pure),
                "{linkage:?} {validity:?}"
            );
        }
    }
}

#[test]
fn few_or_identical_things_make_one_cluster() {
    for (places, count) in [(&[][..], 0), (&[1.0], 1), (&[1.0; 6], 1)] {
        let distances = on_a_line(places);
        let tree = Tree::new(&distances, Linkage::Average);
        assert_eq!(
            tree.cut(&distances, Cut::Best(Validity::Silhouette)).len(),
            count
        );
        assert_eq!(tree.cut(&distances, Cut::Into(99)).len(), places.len());
    }
}

#[test]
fn the_lattice_holds_every_closed_set_once_under_its_nearest_wider_ones() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..50 {
        let features: Vec<usize> = (0..6).map(|_| random.usize(..256)).collect();
        let shared = |chosen: usize| {
            (0..6)
                .filter(|at| chosen >> at & 1 == 1)
                .fold(255, |all, at| all & features[at])
        };
        let closed: BTreeSet<usize> = (0..64).map(shared).collect();
        let sets = Vec::from_iter(
            features
                .iter()
                .map(|&bits| FixedBitSet::with_capacity_and_blocks(8, [bits])),
        );
        let concepts: Vec<_> = lattice(8, &sets).collect();
        let extent = |at: usize| concepts[at].extent.as_slice()[0];
        let is_above = |wide: usize, narrow: usize| wide != narrow && wide & narrow == narrow;

        assert_eq!(concepts.len(), closed.len());
        for (at, concept) in concepts.iter().enumerate() {
            let wider = || {
                closed
                    .iter()
                    .copied()
                    .filter(|&wide| is_above(wide, extent(at)))
            };
            let nearest = wider().filter(|&wide| !wider().any(|between| is_above(wide, between)));
            assert_eq!(
                BTreeSet::from_iter(concept.parents.iter().map(|&parent| extent(parent))),
                nearest.collect()
            );
            assert_eq!(
                shared(concept.intent.iter().map(|feature| 1 << feature).sum()),
                extent(at)
            );
        }
    }
}

#[test]
fn unlabelled_symbols_are_sorted_into_their_classes() {
    let folder = collection(&[DIODE, RESISTOR, COIL]);
    let command = "cluster symbols -o groups --dendrogram tree.svg --format jsonl";
    let (status, found, said) = run(folder.path(), command);
    let class = |row: &Value| {
        row["file"]
            .as_str()
            .unwrap()
            .split('/')
            .nth(1)
            .unwrap()
            .to_owned()
    };

    assert_eq!(status, 0, "{said}");
    assert_eq!(
        groups(&found, class),
        ["coil", "diode", "resistor"]
            .map(|name| [name.to_owned()].into())
            .into()
    );
    assert_eq!(
        fs::read_dir(folder.path().join("groups/group_3"))
            .unwrap()
            .count(),
        3
    );
    let tree = fs::read_to_string(folder.path().join("tree.svg")).unwrap();
    assert_eq!(tree.matches("<image").count(), 9);
    let (status, _, said) = run(folder.path(), command);
    assert!(
        status == 2 && said.contains("not an empty folder"),
        "{said}"
    );
}

#[test]
fn the_repeated_shapes_of_a_sheet_teach_rules_that_spot_them() {
    let folder = collection(&[]);
    let (_, found, said) = run(folder.path(), "cluster sheet.svg -o groups --format jsonl");
    let wanted = [
        [[120, 100], [420, 120], [700, 480]],
        [[120, 300], [420, 330], [720, 200]],
    ];
    assert_eq!(
        groups(&found, middle),
        wanted.map(BTreeSet::from).into(),
        "{said}"
    );

    assert_eq!(run(folder.path(), "learn groups -o rules.pl").0, 0);
    let (_, finds, _) = run(folder.path(), "spot rules.pl sheet.svg --format jsonl");
    let count = |label: &str| {
        rows(&finds)
            .iter()
            .filter(|find| find["label"] == label)
            .count()
    };
    assert_eq!([count("group_1"), count("group_2")], [3, 3]);
}

#[test]
fn each_clause_of_a_lattice_holds_of_just_its_concepts_members() {
    let folder = collection(&[NPN, RESISTOR]);
    assert_eq!(
        run(folder.path(), "cluster symbols --lattice lattice.pl").0,
        0
    );
    let mut seen = BTreeSet::new();
    for file in [
        "symbols/npn/1.svg",
        "symbols/npn/3.svg",
        "symbols/resistor/2.svg",
    ] {
        let goal =
            format!("findall(C,concept(C,drawing),Cs),reverse(Cs,Held),symbol_in('{file}',Listed)");
        let (_, answer, said) = run(
            folder.path(),
            &format!("query -l lattice.pl -d {file} {goal} --format jsonl"),
        );
        let answer = rows(&answer).pop().expect(&said);

        assert_eq!(answer["Held"], answer["Listed"]);
        seen.insert(answer["Held"].to_string());
    }
    assert_eq!(seen.len(), 3);
}
