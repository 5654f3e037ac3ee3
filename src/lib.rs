//! Veracas as a library.
