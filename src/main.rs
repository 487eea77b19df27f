//! The `hotpress` command.

/// glibc's allocator keeps what each thread has ever needed, which on a large blog is 80 MB too much.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[global_allocator]
static ALLOCATOR: tikv_jemallocator::Jemalloc = tikv_jemallocator::Jemalloc;

fn main() -> std::process::ExitCode {
    hotpress::cli::run()
}
