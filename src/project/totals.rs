//! Adding up finds: by class, and within a class by what is written at them or where they lie.

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Classes, Counted, Findings};
use crate::facts::letters;
use crate::symbols::Source;

/// What a class's count is split by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Split {
    /// The whole tag, as FD-12
    Tag,
    /// The letters that the tag starts with, as FD
    Letters,
    /// The value, as 10k
    Value,
    /// The zone that it lies in
    Zone,
    /// The words that --subscript picks out
    Subscript,
}

impl Split {
    pub fn name(self) -> &'static str {
        ["tag", "letters", "value", "zone", "subscript"][self as usize]
    }

    fn of(self, one: &Counted) -> Option<&str> {
        match self {
            Self::Tag => one.tag.tag.as_deref(),
            Self::Letters => one.tag.tag.as_deref().map(letters),
            Self::Value => one.tag.value.as_deref(),
            Self::Zone => one.zone.as_deref(),
            Self::Subscript => one.subscript.as_deref(),
        }
    }
}

/// How many finds there are, and how many of those are doubtful or are the user's alone.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Sum {
    pub count: usize,
    pub doubtful: usize,
    pub by_user: usize,
}

/// The sums of some pages. Its size does not grow with their number.
#[derive(Clone, Debug)]
pub struct Totals {
    pub split: Option<Split>,
    sums: BTreeMap<String, BTreeMap<Option<String>, Sum>>,
}

impl Totals {
    pub fn new(split: Option<Split>) -> Self {
        Self {
            split,
            sums: BTreeMap::new(),
        }
    }

    /// Those of one page, as it is drawn.
    pub fn of(findings: &Findings, split: Option<Split>) -> Self {
        let mut totals = Self::new(split);
        totals.add_times(findings, 1);
        totals
    }

    /// Adds a page as many times as it counts.
    pub fn add(&mut self, findings: &Findings) {
        self.add_times(findings, findings.times);
    }

    fn add_times(&mut self, findings: &Findings, times: usize) {
        for one in findings.counted().filter(|_| times > 0) {
            let text = self
                .split
                .and_then(|split| split.of(one))
                .map(str::to_owned);
            let sum = (self.sums.entry(one.find.label.clone()).or_default())
                .entry(text)
                .or_default();
            sum.count += times;
            sum.doubtful += times * usize::from(!one.find.sure);
            sum.by_user += times * usize::from(one.find.source == Source::User);
        }
    }

    /// The sum of each class, or of each text of each class. A class with no find has one that is zero.
    pub fn rows<'a>(
        &'a self,
        classes: &'a Classes,
    ) -> impl Iterator<Item = (&'a str, Option<&'a str>, Sum)> {
        classes.names().flat_map(|class| {
            let own = self.sums.get(class);
            let sums = own
                .into_iter()
                .flatten()
                .map(move |(text, sum)| (class, text.as_deref(), *sum));
            sums.chain(own.is_none().then_some((class, None, Sum::default())))
        })
    }
}
