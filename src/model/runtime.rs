//! Finds and loads ONNX Runtime, once for the process, and refuses one that may phone home.

use std::error::Error as _;
use std::ffi::CStr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use ort::environment::Environment;
use ort::logging::LogLevel;

use super::pinned;
use crate::error::{Error, Result};

/// The ONNX Runtime of this process. It stays loaded, since a process can have only one environment.
pub struct Runtime {
    /// Such as "1.28.0".
    pub version: String,
    /// The library, or its bare name if the system's loader found it.
    pub path: PathBuf,
    pub(super) environment: Environment,
}

impl Runtime {
    /// Loads `chosen`, or else the first library in the look-up order. A failure may be retried.
    pub fn get(chosen: Option<&Path>) -> Result<&'static Self> {
        static RUNTIME: OnceLock<Runtime> = OnceLock::new();
        static LOADING: Mutex<()> = Mutex::new(());
        let _loading = LOADING.lock().unwrap_or_else(PoisonError::into_inner);
        let Some(runtime) = RUNTIME.get() else {
            let runtime = Self::load(chosen)?;
            return Ok(RUNTIME.get_or_init(|| runtime));
        };
        match chosen {
            Some(chosen) if resolved(chosen) != runtime.path => Err(Error::Runtime(format!(
                "cannot use {}: this process already uses ONNX Runtime {} from {}",
                chosen.display(),
                runtime.version,
                runtime.path.display()
            ))),
            _ => Ok(runtime),
        }
    }

    fn load(chosen: Option<&Path>) -> Result<Self> {
        let variable = std::env::var_os("ORT_DYLIB_PATH").filter(|path| !path.is_empty()).map(PathBuf::from);
        // A runtime that the host names is never replaced by another: it may be the only one with CUDA.
        let candidates = chosen.map(PathBuf::from).or(variable).map_or_else(usual_places, |path| vec![path]);
        let mut failures = Vec::new();
        for path in candidates.iter().map(|path| resolved(path)) {
            match open(&path) {
                Ok((_library, version)) => return Self::start(path, version),
                Err(cause) => failures.push(cause),
            }
        }
        Err(Error::Runtime(format!(
            "cannot load ONNX Runtime; name its library in ORT_DYLIB_PATH or the runtime option. Tried: {}",
            failures.join("; ")
        )))
    }

    fn start(path: PathBuf, version: String) -> Result<Self> {
        let unfit = |why: String| Error::Runtime(format!("ONNX Runtime {version} from {} {why}", path.display()));
        let silenced = std::env::var_os("ORT_DISABLE_TELEMETRY").is_some_and(|value| value == "1");
        if may_have_telemetry(&version) && !silenced {
            return Err(unfit("may upload telemetry; set ORT_DISABLE_TELEMETRY=1 before the program starts".into()));
        }
        let builder = ort::init_from(&path).map_err(|cause| unfit(format!("does not fit: {cause}")))?;
        // Sessions have loggers of their own. This one keeps the runtime off the host's standard error.
        let builder = builder.with_name("voxcue").with_telemetry(false).with_logger(Arc::new(|_, _, _, _, _| {}));
        let environment = builder.build().map_err(|cause| unfit(format!("does not start: {cause}")))?;
        environment.set_log_level(LogLevel::Fatal);
        Ok(Self { version, path, environment })
    }
}

/// A bare name is left for the system's loader, and never looked for in the working directory.
fn resolved(path: &Path) -> PathBuf {
    let bare = path.parent().is_some_and(|folder| folder.as_os_str().is_empty());
    if bare { path.into() } else { path.canonicalize().unwrap_or_else(|_| path.into()) }
}

/// Any release after the pinned one, and any whose version cannot be read.
fn may_have_telemetry(version: &str) -> bool {
    let release = |version: &str| version.split('.').take(2).map(|n| n.parse().ok()).collect::<Option<Vec<u32>>>();
    release(version).is_none_or(|found| Some(found) > release(pinned::VERSION))
}

fn usual_places() -> Vec<PathBuf> {
    let name = pinned::file_name(std::env::consts::OS);
    let ours = [own_library(), std::env::current_exe().ok()];
    let mut folders: Vec<_> = ours.iter().flatten().filter_map(|file| file.parent()).collect();
    folders.dedup();
    let beside = folders.iter().flat_map(|folder| [folder.join(name), folder.join("../lib/voxcue").join(name)]);
    let system = cfg!(target_os = "linux").then(|| format!("{name}.1").into()).into_iter().chain([name.into()]);
    beside.chain(pinned::folder().map(|folder| folder.join(name))).chain(system).collect()
}

#[cfg(unix)]
fn own_library() -> Option<PathBuf> {
    use std::os::unix::ffi::OsStrExt;
    // SAFETY: Dl_info is plain data; dladdr fills it, and its name lives as long as this code is mapped.
    let name = unsafe {
        let mut info: libc::Dl_info = std::mem::zeroed();
        let found = libc::dladdr((own_library as fn() -> _) as *const _, &mut info) != 0 && !info.dli_fname.is_null();
        found.then(|| CStr::from_ptr(info.dli_fname))?
    };
    Some(resolved(std::ffi::OsStr::from_bytes(name.to_bytes()).as_ref())).filter(|path| path.is_absolute())
}

#[cfg(not(unix))]
fn own_library() -> Option<PathBuf> {
    None
}

/// Opens the library to learn its version before any of its code can start a session, and for the loader's own message.
fn open(path: &Path) -> Result<(libloading::Library, String), String> {
    let explain =
        |cause: libloading::Error| cause.source().map_or(format!("{}: {cause}", path.display()), |s| s.to_string());
    // SAFETY: the host names this file as ONNX Runtime, whose entry point has this signature and gives static data.
    unsafe {
        let library = libloading::Library::new(path).map_err(explain)?;
        let base = library.get::<unsafe extern "system" fn() -> *const ort::sys::OrtApiBase>(b"OrtGetApiBase");
        let version = CStr::from_ptr(((*base.map_err(explain)?()).GetVersionString)()).to_string_lossy().into_owned();
        Ok((library, version))
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn releases_after_the_pinned_one_are_suspected_of_telemetry() {
        let versions = ["1.24.4", "1.28.0", "1.28.1", "1.29.0", "1.32.0", "2.0.0", "dev"];
        assert_eq!(versions.map(super::may_have_telemetry), [false, false, false, true, true, true, true]);
    }
}
