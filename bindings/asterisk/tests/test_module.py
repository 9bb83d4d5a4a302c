"""The module as a whole: help, overload, locale, reload, failures, leaks and unload. These run one at a time."""

import re
import subprocess
import time
from pathlib import Path

import audio
import pytest
from pbx import HERE, until

SETTINGS = (HERE / "etc/voxcue.conf").read_text()
TRANSACTION_LIFE_S = 8  # a little over timer_b in pjsip.conf
SLACK_BYTES_PER_CALL = 4000  # for Asterisk's caches; the module's own record of a call is twice as large
DISPATCHER = "voxcue/service.c"  # where its thread starts
FIGURES = ["CallTime", "Score", "Peak", "AngrySeconds", "SpeechSeconds", "DroppedSeconds"]


def wait_until_idle(pbx):
    until(lambda: "\n0 active channels" in pbx.ask("core show channels"))
    until(lambda: {"Calls": "0", "Engines": "1"}.items() <= pbx.status().items())


def reload(pbx, settings):
    pbx.write("voxcue.conf", settings)
    pbx.cli("module reload func_voxcue.so")


def unload(pbx):
    until(lambda: "Unloaded" in pbx.cli("module unload func_voxcue.so"))


def load(pbx, settings):
    pbx.write("voxcue.conf", settings)
    assert "Loaded" in pbx.cli("module load func_voxcue.so")


def probe(pbx, name, value):
    pbx.ami.action("Setvar", Variable=f"PROBE({name})", Value=value)


def evaluate(pbx, function):
    return pbx.ami.action("Getvar", Variable=function)["Value"]


def library_threads(pbx):
    """The IDs of the library's workers."""
    tasks = Path(f"/proc/{pbx.process.pid}/task")
    found = subprocess.run(["grep", "-ls", "^voxcue", *tasks.glob("*/comm")], capture_output=True, text=True)
    return [Path(path).parent.name for path in found.stdout.split()]


@pytest.fixture(autouse=True)
def afresh(pbx):
    pbx.cli("channel request hangup all")
    reload(pbx, SETTINGS)
    wait_until_idle(pbx)


def test_the_console_has_help(pbx):
    text = pbx.cli("core show function VOXCUE")
    assert "Set(VOXCUE(start)=side[,profile])" in text
    assert "angry_seconds" in text
    assert "Side: rx" in pbx.cli("manager show command VoxcueStart")


def test_overload_is_reported_and_the_call_recovers(pbx):
    (worker,) = library_threads(pbx)
    probe(pbx, "stall", worker)
    try:
        call = pbx.call("ivr-escalating", audio.angry(21, 45))
        call.reaches("Idle")
        assert "dropped" in until(lambda: call.read("cause"))
    finally:
        probe(pbx, "stall", 0)
    assert float(call.wait("VoxcueOverload")["DroppedSeconds"]) > 0
    call.reaches("Escalated")
    assert float(call.hang_up()["DroppedSeconds"]) > 0
    assert float(pbx.status()["Dropped seconds"]) > 0


def test_a_decimal_comma_locale_changes_no_output(pbx):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", pbx.folder / "de_DE"], check=True)
    settings = "[default]\nsensitivity = 0.75\nemphasis_interval = 1.5\n"
    call = pbx.call("ivr-default", audio.angry(22, 45))
    call.reaches("Idle")
    until(lambda: call.read("score"))
    call.action("VoxcueStop")
    call.wait("VoxcueSummary")

    def outputs():
        reload(pbx, settings)
        values = [call.read(name) for name in ["score", "peak", "angry_seconds", "speech_seconds"]]
        return values, pbx.cli("voxcue show profiles")

    expected = outputs()
    assert "0.750" in expected[1]
    probe(pbx, "locale", "de_DE")
    try:
        assert evaluate(pbx, "MATH(1/2)") == "0,500000"
        assert outputs() == expected
        call.action("VoxcueStart", Side="rx")
        until(lambda: call.read("score"))
        call.action("Hangup")
        summary = call.wait("VoxcueSummary", 2)
        assert all(re.fullmatch(r"\d+\.\d{3}", summary[name]) for name in FIGURES), summary
    finally:
        probe(pbx, "locale", "C")


def test_a_reload_applies_to_new_calls_and_spares_those_in_progress(pbx):
    old = pbx.call("paused", audio.angry(23, 45))
    old.reaches("Idle")
    reload(pbx, "[general]\nworkers = 2\n[escalating]\n")
    assert {"Workers": "2", "Engines": "2"}.items() <= pbx.status().items()
    new = pbx.call("ivr-escalating", audio.angry(23))
    old.action("VoxcueResume")
    assert old.wait("VoxcueAngerStart")["Redirect"] == "done"
    assert new.wait("VoxcueAngerStart")["Redirect"] == "off"
    old.hang_up()
    new.hang_up()
    wait_until_idle(pbx)
    assert len(library_threads(pbx)) == 2


def test_a_mistake_in_the_settings_is_named_and_the_old_ones_stay(pbx):
    profiles = pbx.cli("voxcue show profiles")
    for settings, cause in {
        "[a]\n\nsensitivty = 1\n": "line 3: 'sensitivty' is no setting",
        "[a]\nsensitivity = 50\n": "from 0 to 1",
        "[a]\nsensitivity = -0.5\n": "from 0 to 1",
        "[a]\ngoto = escalate,s\n": "context,extension,priority",
        "[a]\nemphasis = maybe\n": "yes or no",
        "[a]\nemphasis = no\nemphasis_events = yes\n": "needs emphasis = yes",
        "[a]\n[A]\n": "[A] appears twice",
        "[a\n": "syntax error",
        "[general]\nworkers = 0\n": "whole number",
        "[general]\nanger_model = anger.onnx\n": "absolute path",
        "[general]\nanger_model = /missing/anger.onnx\n": "/missing/anger.onnx",
        "[general]\nprovider = one\rInjected: yes\n": "one Injected: yes",
    }.items():
        reload(pbx, settings)
        status = pbx.status()
        assert cause in status["Last load"]
        assert status["Status"] == "ready"
    assert pbx.cli("voxcue show profiles") == profiles


def test_settings_may_be_typed_loosely_and_the_sample_gives_the_defaults(pbx):
    def profiles(settings):
        reload(pbx, settings)
        assert pbx.status()["Last load"] == "ok"
        return pbx.cli("voxcue show profiles")

    tidy = profiles("[a]\nsensitivity = 0.25\ngoto = escalate,s,1\n")
    assert profiles("\ufeff[General]\r\n[a]\r\nSensitivity=,25 ; low\r\n\r\nGOTO => escalate, s, 1\r\n") == tidy
    sample = (HERE.parent / "voxcue.conf.sample").read_text()
    assert profiles(re.sub(r"(?m)^;(?!goto =)(?=\w+ = [^/])", "", sample)) == profiles("")


def test_without_a_model_calls_go_on_and_a_reload_mends_it(pbx):
    unload(pbx)
    load(pbx, "[general]\nanger_model = /missing/anger.onnx\n")
    assert pbx.status()["Status"] == "error"
    call = pbx.call("ivr-default", audio.silence(1), seconds=100)
    call.reaches("Idle")
    assert (call.read("status"), call.read("state")) == ("error", "unknown")
    assert "/missing/anger.onnx" in call.read("cause")
    until(lambda: re.search(r"cannot analyse calls: .*/missing/anger.onnx", pbx.log()))

    reload(pbx, SETTINGS)
    assert call.action("VoxcueStart", Side="rx")["Response"] == "Success"
    call.hang_up()


def test_unload_is_refused_during_a_call_and_then_leaves_no_thread(pbx):
    call = pbx.call("ivr-default", audio.calm(5))
    call.reaches("Idle")
    for command in ["module unload func_voxcue.so", "module unload -f func_voxcue.so"]:
        assert "Unable" in pbx.cli(command)
    assert call.read("status") == "running"
    call.hang_up()

    assert library_threads(pbx)
    assert DISPATCHER in pbx.ask("core show threads")
    unload(pbx)
    assert not library_threads(pbx)
    assert DISPATCHER not in pbx.ask("core show threads")
    load(pbx, SETTINGS)
    call = pbx.call("ivr-escalating", audio.angry(24))
    call.reaches("Escalated")
    call.hang_up()


def test_200_short_calls_leak_nothing(pbx):
    speech = audio.loudest(audio.angry(25), 1)

    def place(calls):
        """Half of the callers hang up at once, and half in the middle of a shout."""
        phones = [
            pbx.dial("churn", speech, seconds=seconds, calls=calls // 2, sipp=["-r", 10, "-l", 10])
            for seconds in [0.02, 0.6]
        ]
        # sipp's verdict is not asked: it counts a call as failed when both ends hang up at the same time.
        for phone in phones:
            pbx.ami.wait(calls // 2, Event="VoxcueSummary", CallerIDNum=phone.number, Status="stopped")
        wait_until_idle(pbx)

    def heap():
        return int(evaluate(pbx, "PROBE(heap)"))

    place(40)
    time.sleep(TRANSACTION_LIFE_S)
    before, logged = heap(), len(pbx.log())
    place(200)
    until(lambda: heap() - before < 200 * SLACK_BYTES_PER_CALL)
    assert "voxcue/" not in pbx.log()[logged:]
    assert re.search(r"func_voxcue.so .* 0 +Running", pbx.ask("module show like func_voxcue"))
