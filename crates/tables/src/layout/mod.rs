//! What each column of a file is for. Every format describes its columns as a [`Head`], and parses
//! its rows by the [`Plan`] made from it.

pub(crate) mod names;
pub(crate) mod results;

use std::collections::HashSet;

use crate::Dialect;
use crate::error::{Result, fail, list, quote};
use crate::keys::whole_number;
use crate::number::{Cell, Notation, Rules};

/// The most rows, and roughly the most cells, that the layout is judged by.
pub(crate) const SAMPLE_ROWS: usize = 200;
pub(crate) const SAMPLE_CELLS: usize = 30_000;

/// What the first cells of a column hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Empty,
    /// At least one number.
    Numbers,
    /// Four or more whole numbers that count up from 0 or 1.
    Counter,
    /// Text that differs in every row.
    Ids,
    Text,
}

impl Kind {
    fn of<'a>(cells: impl Iterator<Item = &'a [u8]> + Clone, notation: Notation) -> Self {
        let any = |wanted: fn(Cell) -> bool| cells.clone().any(|cell| wanted(notation.parse(cell)));
        let counts_from = |first| cells.clone().zip(first..).all(|(cell, n)| whole_number(cell) == Some(n));
        if cells.clone().nth(3).is_some() && (counts_from(0) || counts_from(1)) {
            Self::Counter
        } else if any(|cell| matches!(cell, Cell::Number(_) | Cell::Unclear)) {
            Self::Numbers
        } else if !any(|cell| cell == Cell::Text) {
            Self::Empty
        } else if cells.clone().collect::<HashSet<_>>().len() == cells.count() {
            Self::Ids
        } else {
            Self::Text
        }
    }
}

/// A file's columns, as its first rows show them.
#[derive(Debug)]
pub(crate) struct Head {
    /// Columns of a file with no header are called 0, 1, 2, …
    pub(crate) names: Vec<String>,
    pub(crate) named: bool,
    pub(crate) kinds: Vec<Kind>,
    pub(crate) rules: Rules,
    /// The names as [`names::plain`] spells them.
    plain: Vec<String>,
    first_row: Vec<Vec<u8>>,
}

impl Head {
    pub(crate) fn new<T: AsRef<[u8]>>(names: Option<Vec<String>>, rows: &[Vec<T>], rules: Rules) -> Self {
        let width = names.as_ref().map_or_else(|| rows.first().map_or(0, Vec::len), Vec::len);
        let kind = |column: usize| {
            Kind::of(rows.iter().filter_map(|row| row.get(column)).map(AsRef::as_ref), rules.notation)
        };
        let first_row = rows.iter().take(1).flatten().map(|cell| cell.as_ref().to_vec()).collect();
        Self { first_row, ..Self::of_kinds(names, (0..width).map(kind).collect(), rules) }
    }

    /// Typed columns, each with its first cells unless it is known to hold numbers.
    #[cfg(feature = "parquet")]
    pub(crate) fn of_samples(
        names: Vec<String>,
        samples: &[Option<crate::keys::Texts>],
        rules: Rules,
    ) -> Self {
        let kinds = samples.iter().map(|sample| match sample {
            Some(cells) => Kind::of((0..cells.len()).map(|row| cells.get(row)), rules.notation),
            None => Kind::Numbers,
        });
        let first_row =
            samples.iter().map(|sample| sample.as_ref().map_or(Vec::new(), |cells| cells.get(0).into()));
        Self { first_row: first_row.collect(), ..Self::of_kinds(Some(names), kinds.collect(), rules) }
    }

    /// The columns of a bare array, whose reader does any transposing itself.
    pub(crate) fn of_array(columns: usize, rules: Rules) -> Self {
        Self::of_kinds(None, vec![Kind::Numbers; columns], rules)
    }

    pub(crate) fn is_array(&self) -> bool {
        !self.named && self.first_row.is_empty()
    }

    pub(crate) fn of_kinds(names: Option<Vec<String>>, kinds: Vec<Kind>, rules: Rules) -> Self {
        let named = names.is_some();
        let names = names.unwrap_or_else(|| (0..kinds.len()).map(|column| column.to_string()).collect());
        let plain = names.iter().map(|name| names::plain(name)).collect();
        Self { names, named, kinds, rules, plain, first_row: Vec::new() }
    }

    pub(crate) fn is_text(&self, column: usize) -> bool {
        matches!(self.kinds[column], Kind::Ids | Kind::Text)
    }

    /// False and true, spelled as in the column's first cell, if that is one of them.
    pub(crate) fn truth_words(&self, column: usize) -> Option<[&'static str; 2]> {
        let first = self.first_row.get(column)?.trim_ascii();
        let spellings = [["False", "True"], ["false", "true"], ["FALSE", "TRUE"]];
        spellings.into_iter().find(|words| words.iter().any(|word| word.as_bytes() == first))
    }

    pub(crate) fn is_called(&self, column: usize, names: &[&str]) -> bool {
        names.contains(&self.plain[column].as_str())
    }

    /// Whether a column numbers the rows, going by its name or, for the first, by its cells.
    pub(crate) fn is_index(&self, column: usize) -> bool {
        self.is_named_index(column) || (column == 0 && self.kinds[0] == Kind::Counter)
    }

    /// Whether a column has one of the names of a row index, or is the first and has none.
    pub(crate) fn is_named_index(&self, column: usize) -> bool {
        match (self.plain[column].as_str(), self.kinds[column]) {
            (_, Kind::Empty) => false,

            ("", Kind::Counter) => true,
            ("", _) => self.kinds[..column].iter().all(|&kind| kind == Kind::Empty),
            (name, _) => names::is_index(name),
        }
    }

    /// The column that `flag` names.
    pub(crate) fn find(&self, flag: &str, name: &str) -> Result<usize> {
        let matching = |names: &[String], name: &str| -> Vec<usize> {
            (0..names.len()).filter(|&column| names[column] == name).collect()
        };
        let exact = matching(&self.names, name);
        match if exact.is_empty() { matching(&self.plain, &names::plain(name)) } else { exact }[..] {
            [column] => Ok(column),
            [] => fail!("{flag} names {}, but the columns are {}", quote(name), list(&self.names)),
            _ => fail!("{flag} names {}, but several columns have that name. Rename one", quote(name)),
        }
    }

    /// The roles that `--ignore` and `--keep` give, and those of empty columns with no name.
    pub(crate) fn stated_roles(&self, dialect: &Dialect) -> Result<Vec<Option<Role>>> {
        let is_blank = |column: usize| self.kinds[column] == Kind::Empty && self.names[column].is_empty();
        let mut roles: Vec<_> = (0..self.names.len()).map(|at| is_blank(at).then_some(Role::Blank)).collect();
        for name in &dialect.ignore {
            roles[self.find("--ignore", name)?] = Some(Role::Skip);
        }
        for name in &dialect.keep {
            roles[self.find("--keep", name)?] = Some(Role::Value);
        }
        Ok(roles)
    }
}

/// A column whose text says where a row's values belong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Key {
    Example,
    Candidate,
    Group,
    /// The label of a row of features, when it is text.
    Label,
}

impl Key {
    pub(crate) const COUNT: usize = 4;

    #[inline]
    pub(crate) fn check(self, text: &[u8]) -> Result<&[u8]> {
        if text.is_empty() {
            let what = ["example", "candidate", "group", "label"][self as usize];
            fail!("the cell is empty, so the row has no {what}. Fill it in, or remove the row");
        }
        Ok(text)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Value,
    Key(Key),
    Skip,
    /// No name and, so far, no cells, as a delimiter at the end of each line leaves.
    Blank,
}

/// A column, such as `filter`, whose rows must all agree unless a flag picks some of them.
#[derive(Debug)]
pub(crate) struct Choice {
    pub(crate) column: usize,
    pub(crate) flag: &'static str,
    pub(crate) wanted: Vec<u8>,
    pub(crate) stated: bool,
}

impl Choice {
    pub(crate) fn accepts(&self, text: &[u8]) -> Result<bool> {
        if text != self.wanted && !self.stated {
            let Self { flag, wanted, .. } = self;
            fail!("there is more than one {flag}: {}. Choose one with --{flag}", list([wanted, text]));
        }
        Ok(text == self.wanted)
    }
}

/// How to parse a file's rows.
#[derive(Debug)]
pub(crate) struct Plan {
    pub(crate) names: Vec<String>,
    pub(crate) roles: Vec<Role>,
    /// The columns whose role is [`Role::Value`].
    pub(crate) values: Vec<usize>,
    pub(crate) choices: Vec<Choice>,
    /// Whether a column of numbers that turns up late would have held values.
    pub(crate) takes_every_number: bool,
    pub(crate) rules: Rules,
}

impl Plan {
    pub(crate) fn new(head: &Head, roles: Vec<Role>, choices: Vec<Choice>) -> Result<Self> {
        let values: Vec<usize> = (0..roles.len()).filter(|&column| roles[column] == Role::Value).collect();
        if values.is_empty() {
            fail!(
                "no column holds values: the columns are {}. If one was taken for an id, name it with \
                 --keep; if the cells are not divided properly, pass --delimiter",
                list(&head.names)
            );
        }
        Ok(Self {
            names: head.names.clone(),
            roles,
            values,
            choices,
            takes_every_number: true,
            rules: head.rules,
        })
    }

    pub(crate) fn key(&self, key: Key) -> Option<usize> {
        self.roles.iter().position(|&role| role == Role::Key(key))
    }

    /// A column, as messages name it.
    pub(crate) fn place(&self, column: usize) -> String {
        match self.names[column].as_str() {
            "" => format!("column {}", column + 1),
            name => format!("column {}", quote(name)),
        }
    }
}
