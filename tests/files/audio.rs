//! WAV in its many forms (faults F1 to F3), and audio with no header.

use std::io::{Read, Write};

use voxcue::files::{AudioReader, Encoding, RawFormat, is_audio};

use crate::support::*;

fn ramp() -> Vec<i16> {
    (0..2000).map(|i| i * 16 - 16_000).collect()
}

fn floats(samples: &[i16]) -> Vec<f32> {
    samples.iter().map(|&sample| f32::from(sample) / 32768.0).collect()
}

#[track_caller]
fn assert_ramp(bytes: &[u8]) -> Option<String> {
    let audio = decode(bytes, None).unwrap();
    assert_eq!((audio.rate_hz, audio.channels), (8000, vec![floats(&ramp())]));
    audio.warning
}

#[test]
fn every_sample_format_has_full_scale_at_one_and_keeps_its_channels_apart() {
    let cases: [(u16, u16, &[u8], &[u8]); 7] = [
        (1, 8, &[0], &[192]),
        (1, 16, &[0, 0x80], &[0, 0x40]),
        (1, 24, &[0, 0, 0x80], &[0, 0, 0x40]),
        (1, 24, &[0, 0, 0x80, 0], &[0, 0, 0x40, 0]),
        (1, 32, &[0, 0, 0, 0x80], &[0, 0, 0, 0x40]),
        (3, 32, &(-1_f32).to_le_bytes(), &0.5_f32.to_le_bytes()),
        (3, 64, &(-1_f64).to_le_bytes(), &0.5_f64.to_le_bytes()),
    ];
    for (tag, bits, lowest, half) in cases {
        for channels in 1..=3 {
            // Only the last channel is at the lowest value.
            let frame = [half.repeat(channels - 1), lowest.to_vec()].concat();
            let format = format(tag, channels as u16, 44_100, frame.len() as u16, bits);
            let mut expected = vec![vec![0.5; 37]; channels - 1];
            expected.push(vec![-1.0; 37]);
            assert_eq!(decode(&wav(&format, &frame.repeat(37)), None).unwrap().channels, expected, "{bits} bits");
        }
    }
}

#[test]
fn piped_and_unfinished_files_decode_to_the_end_of_their_data() {
    for (riff, data) in [(!0, !0), (0x7fff_f024, 0x7fff_f000), (0x8000_0024, 0x8000_0000)] {
        assert_eq!(assert_ramp(&with_sizes(pcm16(&ramp()), riff, data)), None);
    }
    for (riff, data) in [(0, 0), (36, 0), (!0, 0), (4036, 0), (4036, 1000), (36 + 1000, 1000), (36 + 1001, 1001)] {
        let warning = assert_ramp(&with_sizes(pcm16(&ramp()), riff, data));
        assert!(warning.unwrap().contains("never finished"), "{riff} {data}");
    }
}

#[test]
fn a_law_silence_in_an_unfinished_file_does_not_pass_for_a_chunk() {
    let file = with_sizes(wav(&format(6, 1, 8000, 1, 8), &[b'U'; 100]), !0, 0);
    assert_eq!(decode(&file, None).unwrap().channels, [floats(&[-8; 100])]);
}

#[test]
fn a_file_cut_anywhere_gives_its_whole_frames_or_says_that_its_header_is_cut() {
    let file = pcm16(&ramp()[..20]);
    assert_refused(decode(&[], None), "empty");
    for length in 4..44 {
        assert_refused(decode(&file[..length], None), "header is cut");
    }
    for length in 44..file.len() {
        let audio = decode(&file[..length], None).unwrap();
        assert_eq!(audio.channels, [floats(&ramp()[..(length - 44) / 2])]);
        assert!(audio.warning.unwrap().contains("cut"));
    }
}

#[test]
fn what_follows_the_audio_is_not_audio() {
    for samples in [ramp(), Vec::new()] {
        let file = pcm16(&samples);
        let (riff, data) = (file.len() as u32 - 8, 2 * samples.len() as u32);
        let counted = with_sizes([file.clone(), chunk(b"mine", &[9; 600])].concat(), riff + 608, data);
        let uncounted = [file.clone(), chunk(b"LIST", &[9; 600])].concat();
        for file in [counted, uncounted, [&file, &b"ID3\x04"[..], &[9; 600]].concat()] {
            let audio = decode(&file, None).unwrap();
            assert_eq!((audio.channels, audio.warning), (vec![floats(&samples)], None));
        }
    }
    assert_refused(decode(&pcm16(&ramp()).repeat(2), None), "several WAV files");
}

#[test]
fn rf64_rifx_extensible_and_sloppy_headers_decode() {
    let (plain, data) = (format(1, 1, 8000, 2, 16), pcm16(&ramp()).split_off(44));
    let sizes = [4084_u64, 4000, 2000].map(u64::to_le_bytes).concat();
    let rf64 =
        [&b"RF64\xff\xff\xff\xffWAVE"[..], &chunk(b"ds64", &[&sizes[..], &[0; 4]].concat()), &chunk(b"fmt ", &plain)];
    assert_ramp(&[&rf64.concat()[..], b"data\xff\xff\xff\xff", &data, &chunk(b"mine", &[1; 4])].concat());

    let mut rifx =
        b"RIFX\0\0\x0f\xc4WAVEfmt \0\0\0\x10\0\x01\0\x01\0\0\x1f\x40\0\0\x3e\x80\0\x02\0\x10data\0\0\x0f\xa0".to_vec();
    rifx.extend(ramp().into_iter().flat_map(i16::to_be_bytes));
    assert_ramp(&rifx);

    let extension = b"\x16\0\x10\0\x04\0\0\0\x01\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71";
    assert_ramp(&wav(&[&format(0xfffe, 1, 8000, 2, 16), &extension[..]].concat(), &data));
    for riff in [4034, 4044, 4000] {
        assert_eq!(assert_ramp(&with_sizes(pcm16(&ramp()), riff, 4000)), None);
    }
    for odd_chunk in [&b"note\x01\0\0\0!\0"[..], b"note\x01\0\0\0!"] {
        assert_ramp(&[b"RIFF\0\0\0\0WAVE", odd_chunk, &pcm16(&ramp())[12..]].concat());
    }
}

#[test]
fn g711_decodes_whatever_else_its_fmt_chunk_says() {
    for (block_bytes, bits, extra) in [(1, 8, 0), (1, 8, 2), (1, 8, 4), (2, 16, 0), (0, 0, 0)] {
        let format = [format(7, 1, 8000, block_bytes, bits), vec![0; extra]].concat();
        assert_eq!(decode(&wav(&format, &[0, 0x80, 0xff]), None).unwrap().channels, [floats(&[-32124, 32124, 0])]);
    }
}

#[test]
fn a_cut_adpcm_block_gives_the_samples_before_the_cut() {
    // A first sample of 1000 at the smallest step, which the code 0 leaves as it is.
    let block = [&[0xe8, 0x03, 0, 0][..], &[0; 252]].concat();
    let file = wav(&format(0x11, 1, 8000, 256, 4), &block.repeat(2));
    assert_eq!(decode(&file[..44 + 256 + 14], None).unwrap().channels, [floats(&[1000; 505 + 21])]);
}

#[test]
fn content_decides_the_format_and_the_extension_serves_headerless_files() {
    let folder = Folder::new();
    let open = |name: &str, content: &[u8], raw| drain(AudioReader::open(&folder.put(name, content), raw)?);
    for name in ["call.mp3", "call.ulaw", "call"] {
        assert_eq!(
            open(name, &pcm16(&ramp()), Some(RawFormat::new(Encoding::Alaw))).unwrap().channels,
            [floats(&ramp())]
        );
    }
    let bytes = [0xd8; 66];
    let cases = [
        ("a.ULAW", 8000, 66),
        ("a.sln", 8000, 33),
        ("a.sln16", 16_000, 33),
        ("a.g722", 16_000, 132),
        ("a.gsm", 8000, 320),
    ];
    for (name, rate_hz, frames) in cases {
        let audio = open(name, &bytes, None).unwrap();
        assert_eq!(
            (audio.rate_hz, audio.channels[0].len(), is_audio(name.as_ref())),
            (rate_hz, frames, true),
            "{name}"
        );
    }
    assert_eq!(open("a.WAV", &wav(&format(0x31, 1, 8000, 65, 0), &[0; 130]), None).unwrap().channels[0].len(), 640);
    let stereo = RawFormat { encoding: Encoding::S16Be, rate_hz: 16_000, channels: 2 };
    assert_eq!(open("a.sln", &[0x40, 0, 0xc0, 0], Some(stereo)).unwrap().channels, [[0.5], [-0.5]]);
    assert_refused(open("a.raw", &bytes, None), "a.raw: it is not WAV, FLAC, MP3 or Ogg");
    assert_refused(open("a.gsm", &[0; 66], None), "not GSM");
    assert_refused(open("a.mp3", b"<html>Not found</html>", None), "a.mp3: it is cut or damaged");
}

#[test]
fn what_cannot_be_read_is_named() {
    for (format, cause) in [
        (format(0x83, 1, 8000, 10, 0), "G.729"),
        (format(0x1234, 1, 8000, 1, 8), "0x1234"),
        (format(1, 1, 8000, 8, 64), "64-bit integer"),
        (format(1, 3, 8000, 4, 24), "contradicts itself"),
        (format(0x31, 2, 8000, 65, 0), "only in mono"),
        (format(0x11, 1, 8000, 256, 3), "3-bit ADPCM"),
        (format(7, 0, 8000, 1, 8), "no channels"),
    ] {
        assert_refused(decode(&wav(&format, &[0; 300]), None), cause);
    }
    assert_refused(decode(b"\0\0\0\x20ftypM4A \0\0\0\0", None), "MP4");
    assert_refused(AudioReader::open("no/such.wav".as_ref(), None), "no/such.wav: No such file");
}

#[test]
fn floats_that_are_not_audio_are_refused_with_their_time() {
    for wrong in [f32::NAN, f32::INFINITY, 12_345.0] {
        let data = [0.25_f32.to_le_bytes().repeat(20_000), wrong.to_le_bytes().to_vec()].concat();
        assert_refused(decode(&wav(&format(3, 1, 8000, 4, 32), &data), None), &format!("at 2.500 s is {wrong}"));
    }
}

#[test]
fn floats_that_were_never_scaled_are_read_with_a_warning() {
    let read = |samples: &[f32]| {
        let data: Vec<u8> = [0.0; 20_000].iter().chain(samples).flat_map(|sample| sample.to_le_bytes()).collect();
        let mut audio = decode(&wav(&format(3, 1, 8000, 4, 32), &data), None).unwrap();
        (audio.channels[0].split_off(20_000), audio.warning.is_some_and(|warning| warning.contains("32768")))
    };
    assert_eq!(read(&[1.0, -3.0, 0.0, 1.0]), (floats(&[1, -3, 0, 1]), true));
    for true_floats in [[1.0, -1.0, 1.0, 0.5], [0.1, 4.0, -0.1, 0.1]] {
        assert_eq!(read(&true_floats), (true_floats.to_vec(), false));
    }
}

#[test]
fn a_pipe_gives_audio_as_it_comes() {
    let (from, mut to) = std::io::pipe().unwrap();
    to.write_all(&with_sizes(pcm16(&[0x4000; 80]), !0, !0)).unwrap();
    let mut reader = AudioReader::from_reader(from, "pipe", None).unwrap();
    assert_eq!(reader.read().unwrap().unwrap(), [[0.5; 80]]);
    to.write_all(&[0, 0xc0, 0]).unwrap();
    assert_eq!(reader.read().unwrap().unwrap(), [[-0.5]]);
    drop(to);
    assert_eq!(reader.read(), Ok(None));
}

#[test]
fn the_sizes_of_reads_change_nothing() {
    struct Trickle(std::io::Cursor<Vec<u8>>, usize);
    impl Read for Trickle {
        fn read(&mut self, out: &mut [u8]) -> std::io::Result<usize> {
            (&mut self.0).take(self.1 as u64).read(out)
        }
    }
    for file in crate::fuzz::wav_seeds() {
        for step in [1, 7, 160] {
            let reader = AudioReader::from_reader(Trickle(std::io::Cursor::new(file.clone()), step), "test", None);
            assert_eq!(drain(reader.unwrap()).unwrap(), decode(&file, None).unwrap());
        }
    }
}
