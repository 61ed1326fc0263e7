//! The compiler's integration tests, a file for each topic.
