//! Drawings: reading them, tracing their ink, and probing it. Knows nothing of logic.

pub mod bitmap;
pub mod geometry;
pub mod plot;
pub mod read;
pub mod scene;
pub mod shape;
pub mod sketch;
pub mod threads;
pub mod trace;
pub mod write;
