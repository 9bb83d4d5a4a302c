"""A process loads ONNX Runtime once, so doing without it takes an Asterisk of its own."""

import audio

SETTINGS = "[general]\nruntime = /missing/libonnxruntime.so\n"


def test_without_a_runtime_calls_go_on_and_a_reload_mends_it(pbx):
    call = pbx.call("ivr-default", audio.angry(1, 50))
    call.reaches("Idle")
    assert call.read("status") == pbx.status()["Status"] == "error"
    assert "/missing/libonnxruntime.so" in call.read("cause")
    assert "/missing/libonnxruntime.so" in pbx.log()

    pbx.write("voxcue.conf", "")
    pbx.cli("module reload func_voxcue.so")
    assert call.action("VoxcueStart", Side="rx")["Response"] == "Success"
    call.wait("VoxcueAngerStart")
    # The call stays up: Asterisk must also shut down cleanly in the middle of one.
