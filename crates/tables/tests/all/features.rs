//! Raw features with a label.

use rademacher_tables::{Dialect, Features, LabelColumn, Labels, Result, read_features};

use crate::support::{data, refused};

fn parse(text: &str, label: LabelColumn<'_>) -> Result<Features> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    read_features(file.path(), label, &Dialect::default(), &|_, _| {})
}

#[test]
fn headerless_columns_are_called_by_their_position() {
    let read = parse("1.5,1,-20\r\n0.5,0,3e4\r\n", LabelColumn::Required("1")).unwrap();
    assert_eq!(
        (read.names, read.columns),
        (vec!["0".into(), "2".into()], vec![vec![1.5, 0.5], vec![-20.0, 3e4]])
    );
    assert_eq!(read.labels, Some(Labels { values: vec![1.0, 0.0], texts: Vec::new() }));
}

#[test]
fn text_labels_are_numbered_in_sorted_order_and_ids_are_left_out() {
    for (text, label) in
        [(",id,x,kind\n0,a,5,spam\n1,b,6,ham\n2,c,7,spam\n", "kind"), ("5,spam\n6,ham\n7,spam\n", "1")]
    {
        let read = parse(text, LabelColumn::Required(label)).unwrap();
        assert_eq!(read.columns, [[5.0, 6.0, 7.0]]);
        assert_eq!(
            read.labels,
            Some(Labels { values: vec![1.0, 0.0, 1.0], texts: vec!["ham".into(), "spam".into()] })
        );
        assert_eq!(read.notes.concat().contains("\"id\""), label == "kind");
    }
}

#[test]
fn rows_to_predict_need_no_label() {
    let label = LabelColumn::Unused { features: &["x".into(), "z".into()] };
    for text in ["x,z\n5,1\n6,2\n", "z,note,y,x\n1,red,,5\n2,blue,no,6\n", "5,1\n6,2\n"] {
        let read = parse(text, label).unwrap();
        assert_eq!((read.columns, read.labels), (vec![vec![5.0, 6.0], vec![1.0, 2.0]], None));
    }
    refused(parse("x,y\n5,1\n", label), &["\"z\" is missing"]);
}

#[test]
fn true_and_false_keep_their_spelling() {
    let read = parse("x,y\n5,TRUE\n6,FALSE\n", LabelColumn::Required("y")).unwrap();
    assert_eq!(
        read.labels,
        Some(Labels { values: vec![1.0, 0.0], texts: vec!["FALSE".into(), "TRUE".into()] })
    );
}

#[test]
fn errors_name_the_column() {
    let label = LabelColumn::Required("y");
    refused(parse("a,b\n1,2\n", label), &["--label", "\"y\"", "\"a\", \"b\""]);
    refused(parse("a,colour,y\n1,red,0\n", label), &["\"colour\"", "--ignore"]);
    refused(parse("a,y\n1,0\n?,1\n", label), &["line 3, column \"a\"", "\"?\""]);
    refused(parse("a,y\n1,0\ninf,1\n", label), &["line 3", "finite"]);
    refused(parse("a,y\n1,no\n2,\n", label), &["line 3, column \"y\"", "no label"]);
    refused(parse("y\n1\n", label), &["no feature"]);
}

#[test]
fn every_format_gives_the_same_features() {
    let read = |file: &str, label| {
        let read = read_features(&data(file), LabelColumn::Required(label), &Dialect::default(), &|_, _| {})
            .unwrap();
        (read.columns, read.labels)
    };
    let expected = read("formats/wide.csv", "b");
    assert_eq!(expected.0[1][..6], [0.0, 0.25, 0.5, 0.75, 1.0, 0.0]);
    assert_eq!(read("formats/wide.jsonl", "b"), expected);
    assert_eq!(read("formats/c-order.npy", "1"), expected);
    assert_eq!(read("formats/fortran-order.npy", "1"), expected);
    #[cfg(feature = "parquet")]
    assert_eq!(read("formats/wide.parquet", "b"), expected);
}
