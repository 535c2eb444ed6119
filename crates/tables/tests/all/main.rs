//! The readers, through the library.

mod damage;
mod delimited;
mod features;
mod joins;
mod logs;
mod npy;
#[cfg(feature = "parquet")]
mod parquet;
mod support;
