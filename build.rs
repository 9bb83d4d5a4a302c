//! Gives the shared library its soname, and fetches the pinned ONNX Runtime.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let os = std::env::var("CARGO_CFG_TARGET_OS").expect("cargo sets it");
    // Cargo hands these arguments on to the libraries of crates that depend on this one, which must keep their names.
    let link = |argument, wanted: bool| wanted.then(|| println!("cargo::rustc-cdylib-link-arg=-Wl,{argument}"));
    let (ours, elf) = (option_env!("CARGO_PRIMARY_PACKAGE").is_some(), os != "windows" && os != "macos");
    link("-soname,libvoxcue.so.1", ours && elf);
    link("-install_name,@rpath/libvoxcue.1.dylib", ours && os == "macos");
    // Keeps the code mapped after dlclose: ONNX Runtime's one environment outlives every engine.
    link("-z,nodelete", elf);
    #[cfg(feature = "fetch-runtime")]
    if let Err(cause) = fetch::runtime(&os) {
        println!(
            "cargo::error=cannot fetch ONNX Runtime {}: {}. To supply your own, set ORT_DYLIB_PATH, or build with \
             --no-default-features --features cli",
            pinned::VERSION,
            cause.to_string().replace('\n', " "),
        );
    }
}

#[cfg(feature = "fetch-runtime")]
#[path = "src/model/pinned.rs"]
mod pinned;

#[cfg(feature = "fetch-runtime")]
mod fetch {
    use std::error::Error;
    use std::io::Cursor;
    use std::path::{Path, PathBuf};
    use std::process::Command;
    use std::{env, fs};

    use sha2::{Digest, Sha256};

    use super::pinned;

    /// The makers ship the library inside their Python wheels: target, wheel platform and SHA-256.
    const WHEELS: [(&str, &str, &str); 4] = [
        ("linux-x86_64", "manylinux_2_28_x86_64", "0a83bdb70d143cede762b677789bf2a7acca54b3fb82565601d5c30695aa933c"),
        ("linux-aarch64", "manylinux_2_28_aarch64", "4e81a23df16e7acb9d51b06d30cc098e49315ef9180f97bc2221d167b4b04d9c"),
        ("macos-aarch64", "macosx_14_0_arm64", "26ff0fdd06efb6c155bae95387a09db1a2be89c7a03e4d0bffd5a171cc2826da"),
        ("windows-x86_64", "win_amd64", "c35064f9b3c43c81c5d5d282091401d0f1ff22796d93ccade4ea2ece5e137ab8"),
    ];

    pub fn runtime(os: &str) -> Result<(), Box<dyn Error>> {
        println!("cargo::rerun-if-env-changed=ORT_DYLIB_PATH");
        let architecture = env::var("CARGO_CFG_TARGET_ARCH")?;
        // This user's data folder is of no use to a program for another machine.
        let cross = (os, architecture.as_str()) != (env::consts::OS, env::consts::ARCH);
        if cross || env::var_os("ORT_DYLIB_PATH").is_some_and(|path| !path.is_empty()) {
            return Ok(());
        }
        let folder = pinned::folder().ok_or("this user has no data folder")?;
        let library = folder.join(pinned::file_name(os));
        println!("cargo::rerun-if-changed={}", library.display());
        if library.exists() {
            return Ok(());
        }
        let target = format!("{os}-{architecture}");
        let (_, platform, sha256) =
            WHEELS.iter().find(|wheel| wheel.0 == target).ok_or(format!("its makers have no build for {target}"))?;
        let mut wheel = zip::ZipArchive::new(Cursor::new(download(platform, sha256)?))?;
        let in_wheel = match os {
            "windows" => "capi/onnxruntime.dll".to_owned(),
            "macos" => format!("capi/libonnxruntime.{}.dylib", pinned::VERSION),
            _ => format!("capi/libonnxruntime.so.{}", pinned::VERSION),
        };
        fs::create_dir_all(&folder)?;
        let licences = ["LICENSE", "ThirdPartyNotices.txt"].map(|name| (name, folder.join(name)));
        for (name, path) in licences.into_iter().chain([(in_wheel.as_str(), library)]) {
            write_whole(&mut wheel.by_name(&format!("onnxruntime/{name}"))?, &path)?;
        }
        Ok(())
    }

    fn download(platform: &str, sha256: &str) -> Result<Vec<u8>, Box<dyn Error>> {
        let folder = PathBuf::from(env::var("OUT_DIR")?).join("wheel");
        let python = if cfg!(windows) { "python" } else { "python3" };
        let pip = Command::new(python)
            .args(["-m", "pip", "download", "--quiet", "--disable-pip-version-check", "--no-deps"])
            .args(["--only-binary=:all:", "--python-version", "3.12", "--platform", platform, "--dest"])
            .arg(&folder)
            .arg(format!("onnxruntime=={}", pinned::VERSION))
            .output()
            .map_err(|cause| format!("{python} does not start ({cause})"))?;
        if !pip.status.success() {
            return Err(format!("pip failed: {}", String::from_utf8_lossy(&pip.stderr).trim()).into());
        }
        let wheel = fs::read(fs::read_dir(&folder)?.next().ok_or("pip saved no wheel")??.path())?;
        fs::remove_dir_all(&folder)?;
        let found: String = Sha256::digest(&wheel).iter().map(|byte| format!("{byte:02x}")).collect();
        if found == sha256 { Ok(wheel) } else { Err(format!("the wheel's SHA-256 is {found}, not {sha256}").into()) }
    }

    /// Through a rename, since other builds and running programs may be reading the folder.
    fn write_whole(content: &mut impl std::io::Read, path: &Path) -> std::io::Result<()> {
        let partial = path.with_extension(format!("{}.part", std::process::id()));
        let mut file = fs::File::create(&partial)?;
        std::io::copy(content, &mut file)?;
        // Cargo would take a file newer than this build for a change, and build again.
        file.set_modified(std::time::UNIX_EPOCH + std::time::Duration::from_secs(1 << 30))?;
        drop(file);
        fs::rename(partial, path)
    }
}
