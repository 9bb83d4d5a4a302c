//! Output is whole or absent (fault F6), and users' text stays text.

use std::fs;
use std::io::Write;

use voxcue::files::{FeatureWriter, OutputFile, RowOrigin, csv_text};

use crate::support::*;

#[test]
fn a_file_appears_only_when_it_is_committed() {
    let folder = Folder::new();
    let write = |text: &str| {
        let mut out = OutputFile::create(&folder.path("out")).unwrap();
        out.write_all(text.as_bytes()).and_then(|()| out.flush()).unwrap();
        out
    };
    let unfinished = write("half");
    assert!(!folder.path("out").exists());
    drop(unfinished);
    assert!(folder.names().is_empty());

    write("whole").commit().unwrap();
    drop(write("half"));
    assert_eq!((folder.names(), fs::read(folder.path("out")).unwrap()), (vec!["out".into()], b"whole".to_vec()));
    assert_refused(OutputFile::create(&folder.path("no/out")), "no/out: No such file");
    assert_refused(OutputFile::create(&folder.path("")), "directory");
}

#[cfg(target_os = "linux")]
#[test]
fn links_permissions_and_devices_are_respected() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::new();
    let mode = |name: &str| folder.path(name).metadata().unwrap().permissions().mode() & 0o777;
    fs::set_permissions(folder.put("private", "old"), fs::Permissions::from_mode(0o600)).unwrap();
    symlink("private", folder.path("link")).unwrap();
    folder.put("usual", "");
    for name in ["link", "new"] {
        OutputFile::create(&folder.path(name)).unwrap().commit().unwrap();
    }
    assert!(folder.path("link").is_symlink() && fs::read(folder.path("private")).unwrap().is_empty());
    assert_eq!([mode("private"), mode("new")], [0o600, mode("usual")]);

    // A pipe is written in place, and its failure is an error.
    let (from, to) = std::io::pipe().unwrap();
    let mut out =
        OutputFile::create(format!("/proc/self/fd/{}", std::os::fd::AsRawFd::as_raw_fd(&to)).as_ref()).unwrap();
    drop(from);
    out.write_all(b"lost").unwrap();
    assert_refused(out.commit(), "Broken pipe");
}

#[test]
fn no_formula_or_escape_gets_into_a_csv_cell() {
    for (text, cell) in [
        ("never", "never"),
        ("a-b.wav", "a-b.wav"),
        ("=1+1", "'=1+1"),
        ("+4930123.wav", "'+4930123.wav"),
        ("\t@SUM(A1)", "' @SUM(A1)"),
        ("-a,\"b\"", "\"'-a,\"\"b\"\"\""),
        ("a;=1+1", "\"a;'=1+1\""),
        ("\x1b[2J\r\nx", " [2J  x"),
    ] {
        assert_eq!(csv_text(text), cell);
    }
}

#[test]
fn the_rows_of_a_failed_recording_leave_no_trace() {
    let (folder, columns, files) =
        (Folder::new(), ["a", "b"].map(String::from), ["=x.wav", "y z.wav"].map(String::from));
    let write = |name: &str| {
        let mut writer = FeatureWriter::create(&folder.path(name), &columns, 0.01, &files).unwrap();
        writer.write(&[1.0, 2.0, 3.0, 0.1], RowOrigin { file: 0, channel: 0, time_s: 0.29 }).unwrap();
        writer.checkpoint();
        writer.write(&[9.0; 40_000], RowOrigin::default()).unwrap();
        writer.roll_back().unwrap();
        writer.write(&[5.0, -6.0], RowOrigin { file: 1, channel: 1, time_s: 0.0 }).unwrap();
        assert_refused(writer.write(&[1.0], RowOrigin::default()), "not rows of 2 columns");
        assert!(!folder.path(name).exists());
        writer.commit().unwrap();
        fs::read(folder.path(name)).unwrap()
    };
    let values = [1.0, 2.0, 3.0, 0.1, 5.0, -6.0];
    let csv = "file,channel,time,a,b\n'=x.wav,0,0.29,1.0,2.0\n'=x.wav,0,0.3,3.0,0.1\ny z.wav,1,0.0,5.0,-6.0\n";
    assert_eq!(String::from_utf8(write("f.CSV")).unwrap(), csv);
    assert!(write("f.arff").ends_with(b"~3Dx.wav,0,0.3,3.0,0.1\ny~20z.wav,1,0.0,5.0,-6.0\n"));
    assert_eq!(
        write("f.htk"),
        [&b"\0\0\0\x03\0\x01\x86\xa0\0\x08\0\x09"[..], &values.map(f32::to_be_bytes).concat()].concat()
    );
    let npy = write("f.npy");
    assert!(String::from_utf8_lossy(&npy[..128]).contains("'shape': (3, 2)"));
    assert_eq!(npy[128..], values.map(f32::to_le_bytes).concat());
    assert_refused(FeatureWriter::create(&folder.path("f.txt"), &columns, 0.01, &[]), ".npy, .csv, .arff or .htk");
}
