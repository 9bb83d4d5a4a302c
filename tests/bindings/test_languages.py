"""Each language is built outside the checkout against an installed package, and must give the same events."""

import concurrent.futures
import json
import os
import re
import socket
import subprocess
import sys
import wave
import zipfile
from pathlib import Path

import onnx.parser
import pytest
from host import ROOT, SAMPLE, Host, run

LANGUAGES = ["c", "cpp", "go", "java", "python"]
QUICKSTARTS = {
    "c": "c/quickstart.c",
    "cpp": "cpp/quickstart.cpp",
    "go": "go/quickstart/main.go",
    "java": "java/Quickstart.java",
    "python": "python/quickstart.py",
}
OTHER_RUNTIME = "1.24.4"
DATA = Path(os.environ.get("VOXCUE_DATA", ""))
ANGRY_CLIPS = [DATA / f"emodb/audio/{name}.wav" for name in ["03a01Wa", "03a02Wb", "03a04Wc", "03a05Wa", "03a07Wc"]]
# It finds everything angry.
SECOND_OPINION = """
    <ir_version: 8, opset_import: ["": 17], metadata_props: [
        "voxcue.contract": "1", "voxcue.task": "anger", "voxcue.name": "stern", "voxcue.feature_set": "waveform",
        "voxcue.feature_version": "1", "voxcue.sample_rate": "8000", "voxcue.hop_ms": "10", "voxcue.mfccs": "12",
        "voxcue.normalisation": "none", "voxcue.k": "0", "voxcue.labels": "not_angry,angry",
        "voxcue.thresholds": "angry=0.5", "voxcue.corpora": "none"]>
    stern (float[B, T, 1] features) => (float[B, 2] logits) <float[2] bias = {0, 3}> {
        mean = ReduceMean <axes = [1], keepdims = 0> (features)
        logits = Add (mean, bias)
    }
"""
needs_data = pytest.mark.skipif("VOXCUE_DATA" not in os.environ, reason="needs $VOXCUE_DATA")


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    host = Host(tmp_path_factory.mktemp("host"))
    run("sox", "-D", SAMPLE, *(angry_clips(host) if "VOXCUE_DATA" in os.environ else []), host.work / "call.wav")
    with wave.open(str(host.work / "call.wav")) as file:
        (host.work / "call.sln").write_bytes(file.readframes(file.getnframes()))
        starts = [0.7 + 0.35 * i for i in range(int(file.getnframes() / 8000 / 0.35) - 3)]
    words = [f"w{i},{start:.2f},{start + 0.3:.2f}" for i, start in enumerate(starts)]
    (host.work / "words.csv").write_text("\n".join(["word,start,end", *words, "größe😀,,"]))
    onnx.save(onnx.parser.parse_model(SECOND_OPINION), host.work / "second.onnx")
    return host


def angry_clips(host):
    run("sox", "-D", *ANGRY_CLIPS, host.work / "angry.wav", "gain", "-3", "rate", "8000")
    return [host.work / "angry.wav"]


class Programs:
    """The command lines of a language's quick-start and tour, built on first use."""

    def __init__(self, host):
        self.host, self.built = host, {}

    def __getitem__(self, language):
        if language not in self.built:
            self.built[language] = getattr(self, language)(self.host)
        return self.built[language]

    def c(self, host):
        tour = host.compile("cc -std=c99", host.copy("tour/tour.c", "c"), "-lm")
        return {"quickstart": [host.cmake("c") / "quickstart_c"], "tour": [tour]}

    def cpp(self, host):
        tour, built = host.compile("c++ -std=c++17", host.copy("tour/tour.cpp", "cpp")), host.cmake("cpp")
        return {"quickstart": [built / "quickstart_cpp"], "tour": [tour], "assistant": [built / "assistant"]}

    def go(self, host):
        host.env["GORACE"] = "atexit_sleep_ms=0"
        host.copy("tour/tour.go", "go/tour")
        host.copy("unit/handles_test.go", "go/unit")
        host.run("go", "mod", "edit", "-replace", f"voxcue={host.pkg_config('--variable=gomodule')[0]}", cwd="go")
        host.run("go", "build", "-race", "-o", "bin/", "./...", cwd="go", env=go_environment(host))
        return {name: [host.work / "go/bin" / name] for name in ["quickstart", "tour", "service"]}

    def java(self, host):
        host.copy("tour/Tour.java", "java")
        host.copy("unit/HandlesTest.java", "java")
        (jar,), sources = host.pkg_config("--variable=jar"), (host.work / "java").glob("*.java")
        host.run("javac", "-encoding", "UTF-8", "-Xlint:all", "-Werror", "-cp", jar, *sources)
        # -Xcheck:jni prints its complaints on standard output, which the tests compare.
        java = ["java", "-ea", "-Xcheck:jni", f"-Djava.library.path={host.prefix}/lib", "-cp", f"{jar}:java"]
        names = {"quickstart": "Quickstart", "tour": "Tour", "monitor": "CallMonitor", "unit": "HandlesTest"}
        return {name: [*java, main] for name, main in names.items()}

    def python(self, host):
        host.env |= host.install_wheel()
        tour = host.copy("tour/tour.py", "python")
        return {"quickstart": [sys.executable, QUICKSTARTS["python"], "call.wav"], "tour": [sys.executable, tour]}


def go_environment(host):
    return {"SPEECH": str(host.work / "call.sln"), "GOFLAGS": "-buildvcs=false"}


@pytest.fixture(scope="module")
def programs(host):
    return Programs(host)


def analyze(host, *arguments):
    lines = host.run(host.prefix / "bin/voxcue", "analyze", "--format", "jsonl", *arguments).stdout.splitlines()
    return [json.loads(line) for line in lines]


def quickstart(host, programs, language, **options):
    command = programs[language]["quickstart"]
    return host.run(*command, input=(host.work / "call.sln").read_bytes(), **options)


def tour(host, programs, language, **options):
    done = host.run(*programs[language]["tour"], "all", "call.wav", "words.csv", **options)
    # The wheel has a runtime of its own.
    done.stdout = done.stdout.replace(str(host.folder / "site/voxcue"), str(host.prefix / "lib/voxcue"))
    return done


@pytest.fixture(scope="module")
def reference(host, programs):
    return tour(host, programs, "c").stdout


def test_the_c_tour_uses_the_packages_runtime_and_meets_errors_and_the_log(host, reference):
    assert f" {host.prefix}/lib/voxcue/libonnxruntime.so " in reference
    statuses = re.findall(r"^error (\d+) ", reference, re.MULTILINE)
    assert len(statuses) == 7 and "0" not in statuses
    assert "\nlog 3 loaded " in reference and "\ngröße😀 nan nan" in reference and " 1000.5;" in reference


@needs_data
def test_the_c_tour_meets_spans_words_alerts_and_a_second_opinion(reference):
    for pattern in [
        r"emphasis .* -100000",
        r"emphasis \d.* 100000 \d+",
        r"alert \d+ 200000 .*",
        r"utterance \d+ \d+ 200000 .* 100000 100000",
    ]:
        assert re.search(f"^{pattern}$", reference, re.MULTILINE), pattern


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_the_tour_prints_what_it_does_in_c(host, programs, reference, language):
    assert tour(host, programs, language).stdout == reference


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_quickstart_gives_the_events_of_the_command_line(host, programs, language):
    records = [record for record in analyze(host, "call.wav") if record["type"] in ("utterance", "emphasis")]
    lines = [line.split() for line in quickstart(host, programs, language).stdout.splitlines()]
    assert len(lines) == len(records) >= 3
    for kind, name, score in [("utterance", "anger", "anger"), ("emphasis", "emphasis", "score")]:
        expected = [value for each in records if each["type"] == kind for value in (each["start"], each[score])]
        found = [float(value) for line in lines if line[2] == name for value in (line[0], line[3])]
        assert found == pytest.approx(expected, abs=0.006)


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_quickstart_names_the_cause_of_a_failure(host, programs, language):
    done = quickstart(host, programs, language, env={"ORT_DYLIB_PATH": "/missing/runtime.so"}, check=False)
    assert done.returncode == 1 and "/missing/runtime.so" in done.stderr


@pytest.mark.parametrize("language", LANGUAGES)
def test_the_manual_shows_the_quickstart_that_runs_here(language):
    source = (ROOT / "examples" / QUICKSTARTS[language]).read_text()
    assert f"```{language}\n{source}```" in (ROOT / "docs/bindings.md").read_text()


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize("handles", ["freed", "leaked"])
def test_h5_exit_status_is_0_while_workers_are_busy(host, programs, language, handles):
    for _ in range(3):
        done = host.run(*programs[language]["tour"], handles, "call.wav", check=False)
        assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr


@pytest.fixture(scope="module")
def other_runtime(host):
    folder = host.folder / "other"
    run(sys.executable, "-m", "pip", "download", "--no-deps", "--dest", folder, f"onnxruntime=={OTHER_RUNTIME}")
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
        library = wheel.read(f"onnxruntime/capi/libonnxruntime.so.{OTHER_RUNTIME}")
    (folder / "libonnxruntime.so.1").write_bytes(library)
    source = host.copy("tour/other_runtime.c", "c")
    host.run("cc", "-shared", "-fPIC", source, folder / "libonnxruntime.so.1", f"-Wl,-rpath,{folder}", "-o", "other.so")
    return {"LD_PRELOAD": str(host.work / "other.so")}


@pytest.mark.parametrize("language", LANGUAGES)
def test_h9_another_onnx_runtime_in_the_process_changes_nothing(host, programs, reference, other_runtime, language):
    done = tour(host, programs, language, env=other_runtime)
    assert f"the host uses {OTHER_RUNTIME}" in done.stderr
    assert done.stdout == reference


@pytest.fixture(scope="module")
def german(host):
    run("localedef", "-i", "de_DE", "-f", "UTF-8", host.folder / "de_DE.UTF-8")
    # LANGUAGE keeps only the C library's own "No such file or directory", which an error quotes, from being translated.
    return {"LOCPATH": str(host.folder), "LC_ALL": "de_DE.UTF-8", "LANGUAGE": "en"}


@pytest.mark.parametrize("language", LANGUAGES)
def test_h11_a_decimal_comma_changes_no_byte(host, programs, reference, german, language):
    done = tour(host, programs, language, env=german)
    assert "locale 0,5" in done.stderr or language == "go"  # Go has no locales.
    assert done.stdout == reference
    assert quickstart(host, programs, language, env=german).stdout == quickstart(host, programs, language).stdout


def test_cpp_handles(host):
    source = host.copy("unit/handles.cpp", "cpp")
    host.run(host.compile("c++ -std=c++17 -Wconversion -fsanitize=address,undefined -fno-sanitize-recover", source))


def test_h2_go_handles(host, programs):
    assert programs["go"]
    host.run("go", "test", "-race", "-timeout", "5m", "./unit", cwd="go", env=go_environment(host))
    host.run("go", "vet", "-race", "./...", "voxcue", cwd="go", env=go_environment(host))
    assert run("gofmt", "-l", *(ROOT / name for name in ["bindings", "examples", "tests", "benches"])).stdout == ""


def test_h2_java_handles(host, programs):
    assert host.run(*programs["java"]["unit"], "call.wav").stdout == ""


def test_h2_python_handles(host, programs):
    assert programs["python"]
    tests = host.copy("unit/handles.py", "python")
    host.run(sys.executable, "-m", "pytest", "-q", tests, env={"SPEECH": "call.wav"})


def test_the_wheel_holds_its_type_hints_and_notices(host, programs):
    assert programs["python"]
    for name in ["py.typed", "notices/NOTICE", "notices/LICENSE-MIT", "notices/onnxruntime/LICENSE"]:
        assert (host.folder / "site/voxcue" / name).exists(), name


@needs_data
def test_the_assistant_repeats_stressed_words_and_hands_over_an_angry_caller(host, programs):
    assistant, clip, words = programs["cpp"]["assistant"], DATA / "emodb/audio/03a01Fa.wav", DATA / "emodb/words.csv"
    stressed = [record["word"] for record in analyze(host, "--words", words, clip) if record.get("emphasized")]
    assert stressed and re.findall(r'You stressed "(\w+)"', host.run(*assistant, clip, words).stdout) == stressed
    assert host.run(*assistant, "call.wav", "words.csv").stdout.count("through to a person") == 1


def test_the_call_monitor_reports_each_call(host, programs):
    lines = host.run(*programs["java"]["monitor"], "call.wav", "call.sln").stdout.splitlines()
    peaks = dict(line.split(": ended, peak anger ") for line in lines if "ended" in line)
    expected = pytest.approx(analyze(host, "call.wav")[-1]["anger"], abs=0.006)
    assert {name: float(peak) for name, peak in peaks.items()} == {"call.wav": expected, "call.sln": expected}


def test_the_service_answers_calls_at_once_and_stops_on_a_signal(host, programs):
    host.run("sox", "-D", "call.wav", "-t", "ul", "call.ulaw")
    expected = [record["anger"] for record in analyze(host, "call.ulaw") if record["type"] == "utterance"]
    command = [*programs["go"]["service"], "-listen", "127.0.0.1:0"]
    with subprocess.Popen(command, env=host.env, stderr=subprocess.PIPE, text=True) as service:

        def call(_):
            with socket.create_connection(("127.0.0.1", port), timeout=120) as connection:
                connection.sendall((host.work / "call.ulaw").read_bytes())
                connection.shutdown(socket.SHUT_WR)
                return [json.loads(line) for line in connection.makefile()]

        try:
            port = next(int(line.rpartition(":")[2]) for line in service.stderr if "listening on" in line)
            with socket.create_connection(("127.0.0.1", port)), concurrent.futures.ThreadPoolExecutor() as pool:
                calls = list(pool.map(call, range(4)))
                service.terminate()
                assert service.wait(120) == 0
        finally:
            service.kill()
    for events in calls:
        assert [event["anger"] for event in events if event.get("final")] == pytest.approx(expected, abs=0.001)
        assert events[-1]["type"] == "end"
