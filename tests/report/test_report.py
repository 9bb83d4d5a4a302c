"""What a person sees and hears in the report."""

import json
import os
import wave
from pathlib import Path

import numpy as np
import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.support.wait import WebDriverWait

SAMPLE = Path(__file__).parents[2] / "samples" / "call.wav"
# Rows of a channel's canvas, in the middle of a lane or of its marks.
AUDIO, HIGH_ANGER, ALERTS, EMPHASIS = 32, 82, 147, 156


def turns(script):
    """A second of silence, then for each letter two seconds and a pause: `c` calm, `A` angry, `.` silent."""
    n = np.arange(16_000)
    syllables = np.sin(2 * np.pi * 500 * n / 8000) * np.where(n % 1600 < 1200, 1, 0.02)
    turn = {letter: np.pad(level * syllables, (0, 8000)) for letter, level in {"c": 0.02, "A": 0.5, ".": 0}.items()}
    return np.concatenate([np.zeros(8000), *(turn[letter] for letter in script)])


def record(path, *channels):
    path.parent.mkdir(exist_ok=True)
    with wave.open(str(path), "wb") as file:
        file.setparams((len(channels), 2, 8000, 0, "NONE", ""))
        file.writeframes((32767 * np.column_stack(channels)).astype("<i2").tobytes())


def find(page, selector):
    return page.find_element(By.CSS_SELECTOR, selector)


def texts(page, selector):
    return page.execute_script("return [...document.querySelectorAll(arguments[0])].map(e => e.textContent)", selector)


def until(page, script):
    return WebDriverWait(page, 60, 0.05).until(lambda page: page.execute_script(f"return {script}"))


def hues(page, channel, row, shares):
    """What is painted in a row of a channel's canvas, at each share of its width."""
    pixels = page.execute_script(
        """const [channel, row, shares] = arguments, canvas = document.querySelectorAll(".channel canvas")[channel];
        const copy = new OffscreenCanvas(canvas.width, 1).getContext("2d", { willReadFrequently: true });
        copy.drawImage(canvas, 0, -row);
        return shares.map((share) => [...copy.getImageData(share * canvas.width, 0, 1, 1).data]);""",
        channel,
        row,
        shares,
    )

    def hue(red, green, blue, alpha):
        if alpha and red > blue + 15:
            return "amber" if green > blue + 50 else "red"
        return "blue" if alpha and blue > red + 60 else None

    return [hue(*pixel) for pixel in pixels]


def played_from(page, target, share=0.5):
    """Clicks at a share of the target's width, waits until sound is playing, and gives the time at which it began."""
    page.execute_script("document.querySelector('audio').onseeking = (e) => { window.began ??= e.target.currentTime }")
    element = find(page, target)
    offset = round((share - 0.5) * element.size["width"])
    ActionChains(page).move_to_element_with_offset(element, offset, 0).click().perform()
    until(page, "document.querySelector('audio').currentTime > window.began + 0.05")
    return page.execute_script("document.querySelector('audio').pause(); return began")


def test_each_channel_shows_its_own_anger_on_the_time_axis(report, tmp_path):
    record(tmp_path / "a.wav", turns("c..c"), turns(".AA."))
    page = report("a.wav")
    assert texts(page, "#turns td:nth-child(3)") == ["not angry", "angry", "angry", "not angry"]
    middles = [seconds / 13 for seconds in (2.07, 5.07, 8.07, 11.07)]
    assert hues(page, 0, AUDIO, middles) == ["blue", None, None, "blue"]
    assert hues(page, 1, AUDIO, middles) == [None, "red", "red", None]
    assert hues(page, 1, HIGH_ANGER, middles) == [None, "red", "red", None]
    assert hues(page, 0, HIGH_ANGER, middles) == hues(page, 0, ALERTS, middles) == [None] * 4
    assert hues(page, 1, ALERTS, middles[::3]) == [None, "red"]
    find(page, "#only-angry-turns").click()
    assert texts(page, "#turns td:nth-child(2)") == ["Channel 1", "Channel 1"]


def test_a_click_plays_the_linked_recording_from_there(report, tmp_path):
    record(tmp_path / "calls #1" / "50% off?.wav", turns("cAcc"))
    page = report("calls #1/50% off?.wav")
    assert played_from(page, ".channel canvas", 0.4) == pytest.approx(0.4 * 13, abs=0.1)


def test_a_recording_that_has_moved_is_explained(report, tmp_path):
    record(tmp_path / "a.wav", turns("c"))
    page = report("a.wav")
    (tmp_path / "a.wav").unlink()
    assert not find(page, "#unplayable").is_displayed()
    find(page, "#play").click()
    until(page, "!document.querySelector('#unplayable').hidden")


def test_embedded_audio_plays_without_the_recording_and_is_the_same_sound(report, tmp_path):
    sides = np.array([turns("c.c"), turns(".A.")])
    record(tmp_path / "a.wav", *sides)
    page = report("--embed-audio", "a.wav")
    (tmp_path / "a.wav").unlink()
    page.execute_script("const make = URL.createObjectURL; URL.createObjectURL = (blob) => make((window.made = blob))")
    assert played_from(page, "#next-anger") == pytest.approx(4, abs=0.15)
    decoded = page.execute_script(
        """const sound = await new OfflineAudioContext(1, 1, 8000).decodeAudioData(await made.arrayBuffer());
        return [0, 1].map((channel) => [...sound.getChannelData(channel).filter((_, i) => i % 37 === 0)]);"""
    )
    np.testing.assert_allclose(decoded, sides[:, ::37], rtol=0.03, atol=2e-4)


def test_words_are_marked_and_they_and_the_name_stay_text(report, tmp_path):
    name = "<img src=x onerror=throw(1)>&amp;.wav"
    said = ["</script><script>throw 1</script>", "<!--<script>", "<b>not</b>", "${that}", "\"'&lt;"]
    edges = [4.1, 4.2, 4.35, 4.6, 5.0, 5.45]
    words = [{"word": word, "start": edges[i], "end": edges[i + 1]} for i, word in enumerate(said)]
    (tmp_path / "words.json").write_text(json.dumps({"result": words}))
    (tmp_path / name).write_bytes(SAMPLE.read_bytes())
    page = report("--words", "words.json", "--audacity", "labels.txt", name)
    assert texts(page, "#name") == [name]
    assert texts(page, "#turns td.text")[1].strip() == " ".join(said)
    assert page.find_elements(By.CSS_SELECTOR, "img, b") == []
    labels = [line.split("\t") for line in (tmp_path / "labels.txt").read_text().splitlines()]
    starts = {float(start) for start, _, label in labels if label == "emphasis: 1"}
    emphasised = [word["start"] in starts for word in words]
    assert any(emphasised)
    assert texts(page, "mark") == [word for word, marked in zip(said, emphasised, strict=True) if marked]
    with wave.open(str(SAMPLE)) as file:
        middles = [(word["start"] + word["end"]) / 2 * 8000 / file.getnframes() for word in words]
    assert hues(page, 0, EMPHASIS, middles) == ["amber" if marked else None for marked in emphasised]


def test_a_folder_is_a_list_that_sorts_and_leads_to_each_call(report, tmp_path):
    for name, script in {"calm": "ccccc", "furious": "AAA", "cross": "cA"}.items():
        record(tmp_path / "in" / f"{name}.wav", turns(script))
    (tmp_path / "in" / "<i>bad.wav").write_text("")
    page = report("in", status=1)

    def listed():
        return [name.removeprefix("in/").removesuffix(".wav") for name in texts(page, "#calls a")]

    assert listed() == ["furious", "cross", "calm", "<i>bad"]
    assert texts(page, "#calls tr:last-child td")[1] == "it is empty"
    find(page, "[data-sort=duration]").click()
    assert listed()[:3] == ["calm", "furious", "cross"]
    find(page, "[data-sort=duration]").click()
    assert listed()[:3] == ["cross", "furious", "calm"]
    find(page, "#calls td.number").click()
    until(page, "document.querySelector('#name').textContent === 'in/cross.wav'")
    find(page, "#next-call").click()
    until(page, "document.querySelector('#name').textContent === 'in/furious.wav'")
    assert texts(page, "#turns td:nth-child(2)") == ["angry"] * 3
    page.find_element(By.LINK_TEXT, "All calls").click()
    until(page, "!document.querySelector('#list').hidden")
    find(page, "#only-angry-calls").click()
    assert listed() == ["cross", "furious"]


def test_thousands_of_calls_are_listed_a_page_at_a_time(report, tmp_path):
    record(tmp_path / "in" / "0.wav", np.zeros(80))
    for i in range(1, 2000):
        os.link(tmp_path / "in" / "0.wav", tmp_path / "in" / f"{i}.wav")
    record(tmp_path / "in" / "z.wav", turns("A"))
    page = report("--no-emphasis", "in")
    assert texts(page, "#totals dd")[0] == "2,001"
    assert (texts(page, "#calls a")[0], len(texts(page, "#calls a"))) == ("in/z.wav", 100)
    find(page, "#more-calls").click()
    assert len(texts(page, "#calls a")) == 200
    find(page, "#search").send_keys("1999")
    assert texts(page, "#calls a") == ["in/1999.wav"]


def test_one_angry_turn_in_an_hour_can_be_seen_and_reached(report, tmp_path):
    record(tmp_path / "a.wav", turns("c" * 1000 + "A" + "c" * 199))
    page = report("--no-emphasis", "a.wav")
    assert "red" in hues(page, 0, AUDIO, [seconds / 3601 for seconds in range(2998, 3008)])
    assert len(texts(page, "#turns tr")) == 100
    assert played_from(page, "#next-anger") == pytest.approx(3001, abs=0.15)
    assert hues(page, 0, AUDIO, [(seconds + 10) / 60 for seconds in (-2, 1, 4)]) == ["blue", "red", "blue"]
    assert "angry" in texts(page, "#turns td:nth-child(2)")[:10]
