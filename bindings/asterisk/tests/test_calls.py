"""What happens to calls. All of them run at once, in one Asterisk."""

import random
import re

import audio
import pytest
from pbx import until

pytestmark = pytest.mark.side_by_side


def assert_escalated(call):
    alert = call.wait("VoxcueAngerStart")
    assert alert["Redirect"] == "done"
    assert call.reaches("Escalated")["State"] == "angry"
    return alert


def assert_left_alone(call):
    summary = call.summary()
    assert not call.seen("VoxcueAngerStart")
    assert not call.passed("Escalated")
    assert summary["Status"] == "stopped"
    assert float(summary["DroppedSeconds"]) < 3, "too much of the call went unheard for this to show anything"
    return summary


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_an_angry_caller_fires_the_event_and_lands_in_the_escalation_extension(pbx, seed):
    call = pbx.call("ivr-escalating", audio.angry(seed))
    alert = assert_escalated(call)
    assert (alert["Channel"], alert["Linkedid"], alert["Profile"]) == (call.channel, call.uniqueid, "escalating")
    assert alert["Model"] == pbx.status()["Anger model"] != ""
    assert float(alert["CallTime"]) > 0
    assert 0 < float(alert["Score"]) <= 1
    assert until(lambda: float(call.read("angry_seconds"))) <= float(call.read("speech_seconds"))
    assert (call.read("status"), call.read("cause")) == ("running", "")
    assert call.channel in pbx.ask("voxcue show channels")

    summary = call.hang_up()
    assert float(call.reaches("Ended")["Peak"]) > 0.5
    assert float(summary["Peak"]) >= float(summary["Score"])
    assert float(summary["CallTime"]) > float(alert["CallTime"]) - 0.5
    assert not call.seen("VoxcueEmphasis")


def test_the_guide_moves_an_angry_caller_to_the_supervisors_and_fills_the_cdr(pbx):
    call = pbx.call("guide", audio.angry(4))
    call.wait("QueueCallerLeave", Queue="support")
    call.wait("QueueCallerJoin", Queue="supervisors")
    call.hang_up()
    _, peak = pbx.ami.wait(Event="Cdr", UniqueID=call.uniqueid)["UserField"].split()
    assert float(peak) > 0.5


@pytest.mark.parametrize("seed", [1, 2])
def test_a_calm_caller_is_left_alone(pbx, seed):
    call = pbx.call("ivr-escalating", audio.calm(seed))
    summary = assert_left_alone(call)
    assert summary["State"] == call.reaches("Ended")["State"] == "calm"
    assert float(summary["SpeechSeconds"]) > 5


def test_hold_music_from_the_caller_is_left_alone(pbx):
    assert_left_alone(pbx.call("ivr-escalating", audio.music()))


def test_an_angry_agent_does_not_make_a_calm_caller_angry(pbx):
    call = pbx.call("agent-insistent", audio.calm(3), agent=audio.angry(5))
    assert assert_left_alone(call)["State"] == "calm"
    assert pbx.ami.wait(Event="Cdr", UniqueID=call.uniqueid)["UserField"] == "calm"


@pytest.mark.parametrize("seed", [1, 2])
def test_an_angry_agents_echo_25_db_down_is_not_taken_for_the_caller(pbx, seed):
    call = pbx.call("echoing-line", b"", agent=audio.angry(seed), seconds=20, sipp=["-rtp_echo"])
    summary = assert_left_alone(call)
    assert call.seen("ChannelTalkingStart"), "the echo never reached the channel"
    assert float(summary["SpeechSeconds"]) < 2


def test_a_caller_as_quiet_as_that_echo_is_heard(pbx):
    call = pbx.call("echoing-line", audio.angry(1), agent=audio.silence(30))
    assert_escalated(call)
    call.hang_up()


@pytest.mark.parametrize("extension", ["agent", "agent-behind-local"])
def test_a_caller_who_is_talking_to_a_person_stays_there(pbx, extension):
    call = pbx.call(extension, audio.silence(2) + audio.angry(6), agent=audio.silence(30))
    assert call.wait("VoxcueAngerStart")["Redirect"] == "bridged"
    call.hang_up()
    assert not call.passed("Escalated")


@pytest.mark.parametrize("extension", ["local-ivr", "holding-bridge"])
def test_a_bridge_with_no_person_in_it_does_not_hold_a_caller_back(pbx, extension):
    call = pbx.call(extension, audio.angry(7))
    call.wait("BridgeEnter")
    assert_escalated(call)
    call.hang_up()


def test_on_the_agents_channel_tx_hears_the_customer_and_moves_nobody(pbx):
    call = pbx.call("agent-leg", audio.angry(8), agent=audio.silence(30))
    alert = pbx.ami.wait(Event="VoxcueAngerStart", Linkedid=call.uniqueid)
    assert alert["Uniqueid"] == call.wait("DialBegin")["DestUniqueid"]
    assert alert["Redirect"] == "not-customer"
    call.action("Hangup")
    call.phone.wait()


def test_a_goto_that_leads_nowhere_does_not_drop_the_call(pbx):
    call = pbx.call("ivr-misdirected", audio.angry(9))
    assert call.wait("VoxcueAngerStart")["Redirect"] == "failed"
    assert call.read("status") == "running"
    until(lambda: "nowhere,s,1, which is not in the dialplan" in pbx.log())
    call.hang_up()


def test_anger_stops_and_a_second_alert_does_not_move_the_caller_again(pbx):
    call = pbx.call("ivr-escalating", audio.angry(10, 12) + audio.calm(4, 30) + audio.angry(11))
    assert_escalated(call)
    assert float(call.wait("VoxcueAngerStop")["CallTime"]) > float(call.wait("VoxcueAngerStart")["CallTime"])
    assert call.wait("VoxcueAngerStart", 2)["Redirect"] == "already"
    call.hang_up()
    assert len(call.seen("UserEvent", UserEvent="Escalated")) == 1


def test_silence_suppression_does_not_shift_call_time(pbx):
    call = pbx.call(
        "ivr-escalating", audio.silence(16) + audio.angry(12), sent=lambda seconds: seconds < 0.2 or seconds >= 16
    )
    assert float(assert_escalated(call)["CallTime"]) > 16
    call.hang_up()


def test_a_shout_that_no_packet_follows_is_scored_during_the_call(pbx):
    call = pbx.call("ivr-default", audio.silence(1) + audio.loudest(audio.angry(13), 1.5), seconds=100)
    call.reaches("Idle")
    until(lambda: float(call.read("speech_seconds")) > 1)  # only utterances that have ended count
    assert float(call.read("score")) > 0
    call.hang_up()


def test_one_packet_in_ten_may_be_lost(pbx):
    chance = random.Random(1)
    call = pbx.call("ivr-escalating", audio.angry(14), sent=lambda _: chance.random() > 0.1)
    assert_escalated(call)
    call.hang_up()


def test_a_caller_who_hangs_up_before_speaking_is_unknown_and_not_calm(pbx):
    call = pbx.call("ivr-default", audio.silence(0.1), seconds=0.1)
    summary = call.summary()
    assert (summary["State"], summary["Score"], summary["Peak"]) == ("unknown", "", "")
    assert call.reaches("Ended")["State"] == "unknown"


def test_the_summary_includes_a_shout_that_the_hang_up_cut_off(pbx):
    call = pbx.call("ivr-default", audio.silence(1) + audio.loudest(audio.angry(13), 1.5), seconds=2.6)
    assert float(call.summary()["SpeechSeconds"]) > 0


def test_analysis_follows_the_caller_through_a_masquerade(pbx):
    call, other = pbx.call("paused", audio.angry(15, 45)), pbx.call("idle", audio.silence(1), seconds=100)
    call.reaches("Idle")
    other.reaches("Idle")
    address = call.action("Getvar", Variable="PROBE(address)")["Value"]
    pbx.ami.action("Bridge", Channel1=call.channel, Channel2=other.channel)
    call.wait("BridgeEnter")
    other.wait("BridgeEnter")
    assert call.action("Getvar", Variable="PROBE(address)")["Value"] != address
    call.action("VoxcueResume")
    alert = call.wait("VoxcueAngerStart")
    assert (alert["Channel"], alert["Redirect"]) == (call.channel, "bridged")
    call.hang_up()
    other.action("Hangup")


def test_analysis_follows_the_caller_through_a_transfer(pbx):
    call = pbx.call("agent-paused", audio.angry(16, 45), agent=audio.silence(1))
    agent = call.wait("DialEnd")["DestChannel"]
    call.wait("BridgeEnter")
    pbx.ami.wait(Event="BridgeEnter", Channel=agent)
    pbx.ami.action("BlindTransfer", Channel=agent, Context="test", Exten="idle")
    call.reaches("Idle")
    call.action("VoxcueResume")
    assert_escalated(call)
    call.hang_up()


def test_whoever_picks_up_a_channel_is_not_analysed(pbx):
    call = pbx.call("unanswered", audio.silence(1), seconds=100)
    ringing = call.wait("DialState", DialStatus="RINGING")["DestUniqueid"]
    picker = pbx.call("pickup", audio.silence(1), seconds=100)
    picker.wait("BridgeEnter")
    pbx.ami.wait(Event="VoxcueSummary", Uniqueid=ringing, Status="stopped")
    assert picker.read("status") == "off"
    call.action("Hangup")
    call.phone.wait()


def test_the_sample_rate_may_change_in_mid_call(pbx):
    speech = audio.silence(2) + audio.angry(17, 16) + audio.silence(1) + audio.angry(26)
    call = pbx.call("ivr-default", speech, wideband=range(1, 18))

    def has_rate(rate):
        return re.search(rf"(?m)^{call.channel} .* {rate}$", pbx.ask("voxcue show channels"))

    assert 2 < float(call.wait("VoxcueAngerStart")["CallTime"]) < 18
    assert has_rate(16000)
    # Asterisk keeps a channel's hooks at the highest rate that it has seen, until one is added.
    until(lambda: call.action("Getvar", Variable="CHANNEL(audionativeformat)")["Value"] == "(ulaw)")
    call.action("Setvar", Variable="VOLUME(TX)", Value="2")
    until(lambda: has_rate(8000))
    heard = float(call.read("angry_seconds"))
    until(lambda: float(call.read("angry_seconds")) > heard + 3)
    call.hang_up()


def test_a_paused_call_is_not_analysed(pbx):
    call = pbx.call("paused", audio.angry(18, 15))
    assert assert_left_alone(call)["SpeechSeconds"] == "0.000"
    assert call.reaches("Ended")["Status"] == "paused"


def test_ami_starts_and_stops_a_live_channel(pbx):
    call = pbx.call("idle", audio.angry(19, 45))
    call.reaches("Idle")
    assert (call.read("status"), call.read("state")) == ("off", "unknown")
    assert call.action("VoxcuePause")["Message"] == "no analysis is running"
    assert pbx.ami.action("VoxcueStart", Channel="PJSIP/none", Side="rx")["Message"] == "No such channel"

    assert call.action("VoxcueStart", Side="RX", Profile="Escalating")["Response"] == "Success"
    assert_escalated(call)
    assert call.action("VoxcueStart", Side="rx", Profile="escalating")["Response"] == "Success"
    assert call.action("VoxcueStart", Side="rx", Profile="mistyped")["Response"] == "Error"
    assert call.read("status") == "running"
    assert call.read("state") == "angry"
    assert not call.seen("VoxcueSummary")

    assert call.action("VoxcueStop")["Response"] == "Success"
    summary = call.wait("VoxcueSummary")
    assert (call.read("status"), call.read("peak")) == ("stopped", summary["Peak"])
    assert call.action("VoxcueStart", Side="tx")["Response"] == "Success"
    assert (call.read("status"), call.read("state")) == ("running", "unknown")
    call.hang_up()
    assert call.wait("VoxcueSummary", 2)["Profile"] == "default"


def test_emphasis_events_keep_their_interval_and_the_count_misses_none(pbx):
    every, rare = (pbx.call(f"ivr-{profile}", audio.angry(20, 45)) for profile in ["every-emphasis", "rare-emphasis"])
    assert int(every.summary()["EmphasisCount"]) == len(every.seen("VoxcueEmphasis"))
    assert int(rare.summary()["EmphasisCount"]) > len(rare.seen("VoxcueEmphasis")) == 1
    assert every.wait("VoxcueEmphasis", 2)["Model"] == pbx.status()["Emphasis model"]


def test_a_profile_can_turn_emphasis_off(pbx):
    summary = pbx.call("ivr-anger-only", audio.angry(20, 15)).summary()
    assert summary["EmphasisCount"] == "0"
    assert float(summary["AngrySeconds"]) > 0


def test_a_start_that_names_no_side_is_refused_and_the_call_goes_on(pbx):
    call = pbx.call("sideless", audio.silence(1), seconds=100)
    call.reaches("Idle")
    assert call.read("status") == "error"
    assert "rx or tx" in call.read("cause")
    assert call.hang_up()["Status"] == "error"


def test_a_callers_text_cannot_add_a_line_to_an_event(pbx):
    summary = pbx.call("odd-name", audio.silence(1)).summary()
    assert summary["CallerIDName"] == "Eve  Injected: yes"
    assert "Eve  Injected: yes" in summary["Cause"]
    assert "Injected" not in summary
