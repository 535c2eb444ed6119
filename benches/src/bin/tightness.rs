//! The certificate's width and coverage beside other methods', on real tables.

use anyhow::Result;
use rademacher_benches::{data, executable, run_script, wanted};

fn main() -> Result<()> {
    match data() {
        Some(folder) if wanted("tightness") => {
            print!("{}", run_script("tightness.py", [executable(), folder])?)
        }
        Some(_) => {}
        None => eprintln!("tightness: skipped, since it needs --data DIR"),
    }
    Ok(())
}
