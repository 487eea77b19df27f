//! The machine's resources: memory, disk and open files.

pub mod allocator;
pub mod budget;
pub mod descriptors;
pub mod disk;
pub mod spool;
pub mod temporary;
