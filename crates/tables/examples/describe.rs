//! Says how files of results are read: `cargo run -p rademacher-tables --example describe -- FILE…`

use rademacher_tables::{Options, read};

fn main() {
    let paths: Vec<_> = std::env::args_os().skip(1).collect();
    match read(&paths, &Options::default(), &|_, _| {}) {
        Ok(table) => {
            println!("{} examples by {} candidates", table.columns[0].rows(), table.names.len());
            println!("Read as {}", table.reading);
            table.notes.iter().for_each(|note| println!("{note}"));
        }
        Err(error) => {
            eprintln!("{error}");
            std::process::exit(2);
        }
    }
}
