//! The public SCXML suites.
