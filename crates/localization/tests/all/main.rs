//! Tests through the public interface.

mod certificate;
