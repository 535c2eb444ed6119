//! Reading tables of results.
