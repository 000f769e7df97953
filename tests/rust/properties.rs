//! What holds of every model, on generated ones.
