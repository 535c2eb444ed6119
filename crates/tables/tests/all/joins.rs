//! Long tables, several files, repeats, groups and missing values.

use proptest::prelude::*;

use crate::support::{cell, columns, is, parse, parse_files, refused, seeded};

#[test]
fn long_tables_need_no_flags_under_the_usual_names() {
    let expected = "A: 1 0 | B: 0 0.5";
    for text in [
        "item,model,score\nx,A,1\nx,B,0\ny,B,0.5\ny,A,0\n",
        ",Model,Question ID,Score,seconds\n0,A,7,1,30\n1,A,3,0,31\n2,B,3,0.5,9\n3,B,7,0,9\n",
        "example;candidate;brier\nx;A;1\ny;A;0\nx;B;0\ny;B;0,5\n",
        r#"{"id":1,"model":"A","score":true,"trace":{"a":[1]}}
           {"model":"\u0041","id":"2","score":false}

           {"id":1,"model":"B","score":0,"seconds":3}
           {"id":2,"model":"B","score":"0.5"}"#,
    ] {
        is(parse(text, ""), expected, &["a row per value"]);
    }
    let unusual = "q,who,x,y\n1,A,1,9\n2,A,0,9\n1,B,0,9\n2,B,0.5,9\n";
    is(parse(unusual, "--example q --candidate who --value x"), expected, &[]);
    refused(parse(unusual, "--example q --candidate who"), &["\"x\", \"y\"", "--value"]);
    refused(parse(unusual, "--example nope"), &["--example", "\"nope\"", "\"q\", \"who\""]);
    refused(parse("id,who,score\n1,A,1\n2,A,0\n1,B,0\n", ""), &["long table", "--candidate"]);
    is(parse("id,model,baseline\nx,1,0\n", ""), "model: 1 | baseline: 0", &[]);
}

#[test]
fn a_leaderboard_is_read_only_when_it_is_declared() {
    let text = "Model,Average,q1,q2\nA,0.5,1,0\nB,1,1,1\nB,0,0,0\n";
    refused(parse(text, ""), &["--transpose"]);
    assert!(parse(",v,w,x,y,z\nA,1,0,1,1,0\nB,0,0,1,1,0\n", "").unwrap().notes[0].contains("--transpose"));
    is(parse(text, "--transpose"), "A: 1 0 | B: 1 1 | B (2): 0 0", &["a row per candidate", "\"Average\""]);
    is(parse("1,0,1\n0,0,1\n", "--transpose"), "0: 1 0 1 | 1: 0 0 1", &[]);
    is(parse("model,x,y,x\nA,1,,0\nB,1,1,1\n", "--transpose --drop-rows"), "A: 0.5 | B: 1", &["1 of 2"]);
}

#[test]
fn repeats_and_groups_never_add_rows() {
    is(parse("id,a,b\nx,1,0\ny,1,1\nx,0,0\n", ""), "a: 0.5 1 | b: 0 1", &["2 repeated values", "2 examples"]);
    is(
        parse("id,model,epoch,score\nx,A,1,1\nx,A,2,0\nx,A,3,0\nx,A,4,0\nx,B,1,1\n", ""),
        "A: 0.25 | B: 1",
        &[],
    );
    is(parse("question,a,b\nWhy?,1,0\nWhy?,0,0\n", ""), "a: 0.5 | b: 0", &[]);
    is(parse("topic,a,b\nx,1,0\nx,0,0\n", ""), "a: 1 0 | b: 0 0", &["\"topic\"", "--group"]);
    is(parse(format!("id,a\n{}", "x,0.1\n".repeat(3)), "--range 0 0.1"), "a: 0.1", &[]);
    let clustered = "id,cluster_id,a\n1,p,1\n1,p,1\n1,p,1\n2,p,0\n3,q,1\n";
    is(parse(clustered, ""), "a: 1 0 1", &["--group \"cluster_id\""]);
    is(parse(clustered, "--group cluster_id"), "a: 0.5 1", &["3 examples into 2 groups"]);
    is(parse("id,g,a\n1,p,1\n2,p,0\n1,q,0\n2,q,0\n", "--group g"), "a: 0.5 0", &["more than one group"]);
}

#[test]
fn missing_values_are_refused_filled_or_dropped() {
    let jsonl = "{\"a\":1,\"b\":0}\n{\"a\":NaN,\"b\":1}\n{\"a\":0.5}\n";
    let long = "id,model,score\n1,a,1\n3,a,0.5\n1,b,0\n2,b,1\n";
    for text in ["a,b\n1,0\n,1\n0.5,NA\n", jsonl] {
        refused(parse(text, ""), &["column \"a\"", "--missing"]);
        is(parse(text, "--worst"), "a: 1 1 0.5 | b: 0 1 1", &["2 missing values", "as 1"]);
        is(parse(text, "--worst --scores"), "a: 1 0 0.5 | b: 0 1 0", &["as 0"]);
        is(parse(text, "--drop-rows"), "a: 1 | b: 0", &["2 of 3 examples"]);
    }
    refused(parse(long, ""), &["\"a\" has no value on 1 of the 3", "\"2\"", "--missing"]);
    is(parse(long, "--worst --scores"), "a: 1 0.5 0 | b: 0 0 1", &[]);
    is(parse(long, "--drop-rows"), "a: 1 | b: 0", &[]);
    refused(parse("a,b\n1,\n,1\n", "--drop-rows"), &["leaves none"]);
    refused(parse("a,b\n1,inf\n", "--worst"), &["--range"]);
}

#[test]
fn a_metric_or_filter_column_must_be_chosen_from() {
    let text = "id,model,metric,value\n1,A,acc,1\n1,A,seconds,30\n2,A,acc,0\n";
    refused(parse(text, ""), &["line 3", "\"acc\", \"seconds\"", "--metric"]);
    is(parse(text, "--metric acc"), "A: 1 0", &["metric \"acc\""]);
    refused(parse(text, "--metric f1"), &["no row", "--metric"]);
    is(parse("id,model,acc,f1\n1,A,1,0.5\n", "--metric f1"), "A: 0.5", &[]);
}

#[test]
fn a_key_that_appears_late_in_wide_json_is_not_dropped() {
    let text = "{\"a\":1,\"b\":0}\n".repeat(300) + "{\"a\":1,\"b\":0,\"c\":1}\n";
    refused(parse(text, ""), &["line 301", "\"c\""]);
    refused(parse("{\"a\":1}\n{\"a\":1\n", ""), &["line 2", "JSON object"]);
    refused(parse("{\"a\":1,\"a\":0}\n", ""), &["twice"]);
}

#[test]
fn files_are_joined_on_the_example() {
    let first = ("a.csv", "id,score,seconds\nx,1,30\ny,0,40\n");
    let second = ("b.jsonl", "{\"id\":\"y\",\"score\":1}\n{\"id\":\"x\",\"score\":0.5}\n");
    is(parse_files(&[first, second], ""), "a: 1 0 | b: 0.5 1", &["2 files"]);
    refused(parse_files(&[first, ("b.csv", "id,score\nx,1\n")], ""), &["\"b\"", "\"y\"", "--missing"]);
    refused(parse_files(&[first, ("b.csv", "score\n1\n0\n")], ""), &["b.csv", "ids"]);
    let (plain, short) = (("a.csv", "loss\n1\n0\n"), ("c.csv", "loss\n1\n"));
    is(parse_files(&[plain, ("b.csv", "loss\n0\n0\n")], ""), "a: 1 0 | b: 0 0", &["order of their rows"]);
    refused(parse_files(&[plain, short], ""), &["c.csv", "1 row"]);
    let shards = [("1.csv", "id,model,score\nx,A,1\nx,B,0\n"), ("2.csv", "id,model,score\ny,B,1\ny,A,1\n")];
    is(parse_files(&shards, ""), "A: 1 1 | B: 0 1", &[]);
}

#[test]
fn the_tables_of_tuning_tools_are_explained() {
    let search = ",params,split0_test_score,split1_test_score,mean_test_score\n0,x,0.9,0.8,0.85\n";
    refused(parse(search, ""), &["cv_results_", "not independent", "to_csv"]);
    refused(parse("number,value,params_c,state\n0,0.5,1,COMPLETE\n", ""), &["Optuna", "to_csv"]);
    refused(parse("label,a,b\n1,1,0\n", ""), &["predictions", "--ignore"]);
}

#[test]
fn a_sparse_long_table_cannot_take_quadratic_memory() {
    let rows: String = (0..20_000).map(|row| format!("q{row},m{row},1\n")).collect();
    refused(parse(format!("id,model,score\n{rows}"), "--worst"), &["absent cells", "--candidate"]);
}

proptest! {
    #![proptest_config(seeded(50))]

    #[test]
    fn the_order_of_a_long_table_changes_no_value(order in Just((0..630).collect::<Vec<usize>>()).prop_shuffle()) {
        // 70 examples, 3 candidates and 3 repeats, in tenths, whose sums depend on their order.
        let line = |&at: &usize| format!("{},m{},{}\n", at % 70, at / 70 % 3, cell(at, 0, true) * 0.8);
        let read = |order: &[usize]| {
            let table = parse(format!("id,model,score\n{}", order.iter().map(line).collect::<String>()), "").unwrap();
            let mut named: Vec<_> = table.names.iter().cloned().zip(columns(&table)).collect();
            named.sort_by_key(|column| column.0.clone());
            let mut rows: Vec<_> = (0..70).map(|row| [0, 1, 2].map(|at| named[at].1[row].to_bits())).collect();
            rows.sort_unstable();
            rows
        };
        prop_assert_eq!(read(&order), read(&(0..630).collect::<Vec<_>>()));
    }
}
