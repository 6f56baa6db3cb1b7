//! The command against bad files, bad places to write, and files from other versions.

mod desk;
mod fuzz;
mod limits;
mod mutate;
#[cfg(target_os = "linux")]
mod outputs;
mod saved;
mod slips;
