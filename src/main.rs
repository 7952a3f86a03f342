fn main() -> std::process::ExitCode {
    xval::cli::main()
}
