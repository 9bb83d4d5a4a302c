//! Wrong usage, `info`, and the command's own documentation.

use crate::support::*;

#[test]
fn wrong_usage_has_status_2_and_touches_no_file() {
    let desk = Desk::new();
    desk.record("a.wav", &[&turns("")]).record("b/a.wav", &[&turns("")]).write("w.csv", WORDS);
    for (arguments, said) in [
        ("", "Usage"),
        ("analyze", "required"),
        ("analyze --format xml a.wav", "jsonl"),
        ("analyze --threads 0 a.wav", "--threads"),
        ("analyze --sensitivity 0,7 a.wav", "from 0 to 1"),
        ("analyze --provider tpu a.wav", "cuda"),
        ("analyze --raw-rate 8000 -", "--raw"),
        ("analyze --embed-audio a.wav", "--report"),
        ("analyze --channel 0 --customer 1 a.wav", "cannot be used with"),
        ("analyze - -", "only once"),
        ("analyze --report a.wav b/a.wav", "name of a recording"),
        ("analyze --words w.csv --audacity ./w.csv --overwrite a.wav", "name of an input"),
        ("analyze --textgrid one.TextGrid a.wav b", "name a folder"),
        ("features a.wav -o a.npy", "--set"),
        ("features --set logmel a.wav -o a.txt", ".npy"),
        ("features --set logmel a.wav -o a.npy --format csv", "disagrees"),
        ("features --set logmel --hop-ms 5 a.wav -o a.npy", "hop_ms"),
        ("features --set logmel --words w.csv a.wav -o a.npy", "prosody"),
        ("features --set logmel a.wav b -o a.npy", "one recording"),
        ("features --set logmel a.wav b -o out", "both be written"),
    ] {
        assert_eq!(desk.run(arguments).ended(2, &[said]).out, "", "{arguments}");
    }
    assert_eq!((desk.list(""), desk.read("w.csv")), (["a.wav", "b", "w.csv"].map(String::from).into(), WORDS.into()));
}

#[test]
fn info_names_the_runtime_the_provider_and_the_models() {
    let desk = Desk::new();
    let info = desk.run("info --format json --anger-model .toy.onnx").clean().records().remove(0);
    assert_eq!(
        [&info["version"], &info["provider"], &info["anger"]["name"]],
        [env!("CARGO_PKG_VERSION"), "cpu", "toy"]
    );
    assert_eq!(info["anger"]["thresholds"]["doubt"], 0.2);
    let text = desk.run("info").clean().out;
    for part in [&info["runtime"]["version"], &info["runtime"]["path"], &info["simd"], &info["emphasis"]["name"]] {
        assert!(text.contains(part.as_str().unwrap()), "{part} is not in {text}");
    }
}

#[test]
fn a_bad_runtime_or_model_is_named_before_any_output() {
    let desk = Desk::new();
    desk.record("a.wav", &[&turns("")]).write("cut.onnx", "x");
    for (option, said) in [
        ("--runtime gone.so", "gone.so"),
        ("--anger-model cut.onnx", "cut.onnx"),
        ("--emphasis-model .toy.onnx", "task"),
    ] {
        assert_eq!(desk.run(&format!("analyze --format csv --report r.html {option} a.wav")).ended(1, &[said]).out, "");
    }
    assert_eq!(desk.list(""), ["a.wav", "cut.onnx"]);
}

#[test]
fn cuda_is_used_or_refused_but_never_swapped_for_the_cpu() {
    let ran = Desk::new().run("info --format json --provider cuda");
    match ran.status {
        Some(0) => assert_eq!(ran.records()[0]["provider"], "cuda"),
        _ => assert_eq!(ran.ended(1, &["CUDA"]).out, ""),
    }
}

#[test]
fn the_manual_page_the_completions_and_the_docs_have_every_option() {
    let desk = Desk::new();
    let manual = desk.run("man").clean().out.replace("\\-", "-");
    let [bash, zsh, fish] = ["bash", "zsh", "fish"].map(|shell| desk.run(&format!("completions {shell}")).clean().out);
    let fish = fish.replace("-l ", "--");
    for subcommand in ["analyze", "features", "evaluate", "info"] {
        let help = desk.run(&format!("{subcommand} -h")).clean().out;
        let options: Vec<_> = help
            .lines()
            .filter_map(|line| line.split_whitespace().take(2).find(|word| word.starts_with("--")))
            .collect();
        assert!(options.len() > 10, "{help}");
        for option in options {
            let texts = [&manual, &bash, &zsh, &fish, include_str!("../../docs/cli.md")];
            assert_eq!(texts.iter().position(|text| !text.contains(option)), None, "{subcommand} {option}");
        }
    }
    let checked = std::process::Command::new("bash").arg("-n").arg(desk.write("c.bash", bash).path("c.bash")).status();
    assert!(checked.unwrap().success());
}
