// One call: its timeline, its utterances and the player. Also the page's routing, which runs last.

const EMBEDDED_RATE_HZ = 8000;
const SHORTEST_VIEW_S = 1;
const audio = $("audio");
let shown = null;

const view = {
  start: 0,
  end: 1,
  width: 1,
  x: (time) => ((time - view.start) / (view.end - view.start)) * view.width,
  time: (x) => view.start + (x / view.width) * (view.end - view.start),
};

/** The last of `turns` that starts by `time`, or the first. */
function turnAt(turns, time) {
  let [low, high] = [0, turns.length - 1];
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    [low, high] = turns[middle].start <= time ? [middle, high] : [low, middle - 1];
  }
  return turns[low];
}

function loadChannel(call, summary, allTurns) {
  const own = (kind) => records(call, kind).filter(([channel]) => channel === summary.channel);
  const turns = allTurns.filter((turn) => turn.channel === summary.channel);
  const words = own("e").map(([, start, end, text, score, emphasized]) => ({ start, end, text, score, emphasized }));
  words.sort((a, b) => a.start - b.start);
  for (const word of words) {
    const middle = (word.start + word.end) / 2;
    const [before, after] = [turnAt(turns, middle), turnAt(turns, word.end)];
    (middle > before?.end ? after : before)?.words.push(word);
  }
  for (const [, time, anger] of own("s")) turnAt(turns, time - 0.01)?.early.push({ time, anger });
  const alerts = own("a").flatMap(([, time, state], i, all) =>
    state === "angry" ? [{ start: time, end: all[i + 1]?.[1] ?? call.duration }] : [],
  );
  const outline = own("w");
  const peaks = bytes(outline.map(([, , part]) => part));
  // The floor keeps line noise from being scaled up to look like speech.
  const loudest = peaks.reduce((a, b) => Math.max(a, b), 60);
  return { ...summary, turns, words, alerts, peaks, loudest, step: outline[0]?.[1] ?? 1, canvas: element("canvas") };
}

function channelLanes(channel) {
  const scored = channel.anger === null ? "" : `, highest anger ${channel.anger.toFixed(2)}`;
  const facts = channel.speech ? `${length(channel.speech)} of speech${scored}` : "no speech";
  const names = Object.entries(LANES).map(([name, { top, height }]) => {
    const label = element("span", "lane", name);
    label.style.top = `${26 + top + height / 2}px`;
    return label;
  });
  channel.canvas.style.height = `${CHANNEL_HEIGHT}px`;
  Object.assign(channel.canvas, { role: "img", ariaLabel: `Channel ${channel.channel}: ${facts}` });
  const title = element("h3", "", `Channel ${channel.channel}`, element("span", "", facts));
  return element("div", "channel", title, ...names, channel.canvas);
}

function turnRow(turn) {
  const said = turn.words.flatMap((word) => {
    const text = word.text ?? clock((word.start + word.end) / 2, 1);
    return [word.emphasized ? element("mark", "", text) : text, " "];
  });
  const spans = turn.words[0]?.text === null ? [element("span", "faint", "emphasis at ")] : [];
  const text = element("td", "text", ...spans);
  for (const part of said) text.append(part);
  const row = element(
    "tr",
    "",
    element("td", "", element("button", "", `${clock(turn.start, 1)} – ${clock(turn.end, 1)}`)),
    ...(shown.channels.length > 1 ? [element("td", "faint", `Channel ${turn.channel}`)] : []),
    element("td", turn.label, LABELS[turn.label]),
    element("td", "", turn.anger === null || turn.label === "garbage" ? "" : scoreBar(turn.anger, turn.label)),
    text,
  );
  row.onclick = () => visit(turn);
  return row;
}

/** Lists the utterances. If the view has moved past the rows that are shown, the list starts again from there. */
function showTurns(afresh = false) {
  const turns = shown.turns.filter((turn) => !$("only-angry-turns").checked || turn.label === "angry");
  const first = turns.indexOf(turnAt(turns, view.start));
  if (!afresh && first >= shown.listedFrom && first < shown.listedFrom + $("turns").children.length) return;
  shown.listedFrom = first < PAGE_ROWS / 2 ? 0 : first;
  showPaged($("turns"), $("more-turns"), turns.slice(shown.listedFrom), turnRow);
}

function showCall(call) {
  const turns = utterances(call);
  const channels = call.channels.map((summary) => loadChannel(call, summary, turns));
  shown = { call, turns, channels, position: 0 };
  $("name").textContent = call.name;
  $("error").textContent = call.error ?? "";
  $("error").hidden = !call.error;
  $("unplayable").hidden = true;
  $("timeline").hidden = $("figures").hidden = !channels.length;
  const marked = channels.reduce((sum, channel) => sum + channel.words.filter((word) => word.emphasized).length, 0);
  const anger = [
    ["Angry speech", length(call.angry), call.angry],
    ["Highest anger", call.anger?.toFixed(2) ?? "no speech", call.angry],
    ["Alerts", count(call.alerts), call.alerts],
  ];
  showFigures($("figures"), [
    ["Length", length(call.duration)],
    ["Speech", length(call.speech)],
    ...(run.threshold === null ? [] : anger),
    ...(run.emphasis ? [["Emphasised", count(marked)]] : []),
  ]);
  $("channels").replaceChildren(...channels.map(channelLanes));
  $("next-anger").disabled = !call.angry;
  look(0, call.duration);

  const listed = listedCalls();
  for (const [id, offset] of [["previous-call", -1], ["next-call", 1]]) {
    const neighbour = listed[listed.indexOf(call) + offset];
    if (neighbour) $(id).href = `#${neighbour.index}`;
    else $(id).removeAttribute("href");
  }
}

/** Brings `span` seconds from `start` into view. */
function look(start, span) {
  const duration = Math.max(shown.call.duration, 0.01);
  span = Math.min(duration, Math.max(SHORTEST_VIEW_S, span));
  view.start = clamp(start, 0, duration - span);
  view.end = view.start + span;
  view.width = Math.max(1, $("lanes").clientWidth);
  drawOverview($("overview"), view, shown.turns, duration);
  drawAxis($("axis"), view);
  for (const channel of shown.channels) drawChannel(channel, view);
  showTurns();
  showPosition();
}

function zoom(factor, around) {
  around ??= shown.position > view.start && shown.position < view.end ? shown.position : (view.start + view.end) / 2;
  const span = Math.max(SHORTEST_VIEW_S, (view.end - view.start) * factor);
  look(around - (span * (around - view.start)) / (view.end - view.start), span);
}

function showPosition() {
  $("position").textContent = `${clock(shown.position, 1)} / ${clock(shown.call.duration, 1)}`;
  $("playhead").hidden = shown.position <= view.start || shown.position > view.end;
  $("playhead").style.left = `${view.x(shown.position)}px`;
}

/** The embedded audio as a 16-bit WAV file, and the time that it reaches. */
function embeddedAudio({ call, channels }) {
  const parts = records(call, "p");
  const sides = channels.map(({ channel }) => bytes(parts.filter(([owner]) => owner === channel).map(([, part]) => part)));
  const frames = Math.min(...sides.map((side) => side.length));
  const expanded = Int16Array.from({ length: 256 }, (_, byte) => {
    const level = (byte - 128) / 127;
    return (Math.sign(level) * 32767 * (256 ** Math.min(1, Math.abs(level)) - 1)) / 255;
  });
  const samples = new Int16Array(frames * sides.length);
  sides.forEach((side, at) => {
    for (let i = 0; i < frames; i++) samples[i * sides.length + at] = expanded[side[i]];
  });
  const frameBytes = 2 * sides.length;
  const format = Uint32Array.of(16, 1 | (sides.length << 16), EMBEDDED_RATE_HZ, EMBEDDED_RATE_HZ * frameBytes, frameBytes | (16 << 16));
  const size = (extra) => Uint32Array.of(samples.byteLength + extra);
  const wav = new Blob(["RIFF", size(36), "WAVEfmt ", format, "data", size(0), samples], { type: "audio/wav" });
  return { url: URL.createObjectURL(wav), end: frames / EMBEDDED_RATE_HZ };
}

function playFrom(time) {
  shown.position = time = clamp(time, 0, shown.call.duration);
  showPosition();
  shown.embedded ??= embeddedAudio(shown);
  const source = time < shown.embedded.end ? shown.embedded.url : shown.call.link;
  $("unplayable").hidden = source !== null;
  if (source === null) return;
  if (audio.getAttribute("src") !== source || audio.error) audio.src = source;
  audio.currentTime = time;
  // A source that cannot be played also fires "error", which shows the note.
  audio.play().catch(() => {});
}

/** Plays an utterance, and moves the view to it unless it can be made out already. */
function visit(turn) {
  const span = view.end - view.start;
  if (span > 300) look(turn.start - 10, 60);
  else if (turn.start < view.start || turn.end > view.end) look(turn.start - span / 6, span);
  playFrom(turn.start);
}

function followAudio() {
  if (!shown || audio.paused || audio.error) return;
  const wasInView = shown.position >= view.start && shown.position <= view.end;
  if (audio.readyState) shown.position = audio.currentTime;
  if (wasInView && shown.position > view.end) look(shown.position, view.end - view.start);
  showPosition();
  requestAnimationFrame(followAudio);
}

function togglePlay() {
  if (!audio.paused && !audio.error) audio.pause();
  else playFrom(audio.ended ? 0 : shown.position);
}

function showTip(event) {
  const frame = $("lanes").getBoundingClientRect();
  const [x, y] = [event.clientX - frame.left, event.clientY - frame.top];
  const time = clamp(view.time(x), 0, shown.call.duration);
  const turn = turnAt(shown.channels.find((channel) => channel.canvas === event.target)?.turns ?? [], time);
  const facts = [clock(time, 1)];
  if (turn && turn.start <= time && time <= turn.end) {
    facts.push(LABELS[turn.label] + (turn.anger === null || turn.label === "garbage" ? "" : ` ${turn.anger.toFixed(2)}`));
    const word = turn.words.find((word) => word.start <= time && time <= word.end);
    if (word && word.score !== null) facts.push(`${word.text === null ? "" : `“${word.text}” `}emphasis ${word.score.toFixed(2)}`);
  }
  const tip = Object.assign($("tip"), { textContent: facts.join("  ·  "), hidden: false });
  Object.assign(tip.style, { left: `${clamp(x + 12, 0, view.width - tip.offsetWidth)}px`, top: `${y - 30}px` });
}

// A press that moves drags the view; one that stays plays from there.
let press = null;
const timeUnder = (event) => view.time(event.clientX - $("lanes").getBoundingClientRect().left);
$("lanes").onpointerdown = (event) => {
  if (event.button === 0) press = { x: event.clientX, start: view.start, dragged: false };
};
$("lanes").onpointermove = (event) => {
  showTip(event);
  if (!press || !(press.dragged ||= Math.abs(event.clientX - press.x) > 4)) return;
  const span = view.end - view.start;
  look(press.start - ((event.clientX - press.x) / view.width) * span, span);
};
$("lanes").onpointerup = (event) => {
  if (press && !press.dragged) playFrom(timeUnder(event));
  press = null;
};
$("lanes").onpointerleave = () => {
  $("tip").hidden = true;
  press = null;
};
$("lanes").onwheel = (event) => {
  if (!event.ctrlKey) return;
  event.preventDefault();
  zoom(Math.exp(clamp(event.deltaY, -50, 50) / 100), timeUnder(event));
};
$("overview").onclick = (event) => {
  const span = Math.min(view.end - view.start, 300);
  look((event.offsetX / event.target.clientWidth) * shown.call.duration - span / 2, span);
};
$("play").onclick = togglePlay;
$("zoom-in").onclick = () => zoom(0.5);
$("zoom-out").onclick = () => zoom(2);
$("zoom-all").onclick = () => look(0, shown.call.duration);
$("next-anger").onclick = () => {
  const angry = shown.turns.filter((turn) => turn.label === "angry");
  visit(angry.find((turn) => turn.start > shown.position + 0.01) ?? angry[0]);
};
$("only-angry-turns").onchange = () => showTurns(true);
audio.onplay = audio.onpause = audio.onemptied = () => {
  $("play").textContent = audio.paused ? "Play" : "Pause";
  followAudio();
};
audio.onerror = () => {
  $("unplayable").hidden = false;
  $("play").textContent = "Play";
};
onkeydown = (event) => {
  if (!shown?.channels.length || event.key !== " " || event.target !== document.body) return;
  event.preventDefault();
  togglePlay();
};

function route() {
  audio.pause();
  if (shown?.embedded) URL.revokeObjectURL(shown.embedded.url);
  shown = null;
  const call = calls.length === 1 ? calls[0] : calls[location.hash.slice(1)];
  $("list").hidden = !!call;
  $("call").hidden = !call;
  $("nav").hidden = !call || calls.length === 1;
  document.title = `${call?.name ?? `${count(calls.length)} calls`} – voxcue`;
  if (call) {
    showCall(call);
    scrollTo(0, 0);
  } else if (!$("calls").children.length) showList();
}

function redraw() {
  readColours();
  if (shown) look(view.start, view.end - view.start);
}

onhashchange = route;
onresize = redraw;
matchMedia("(prefers-color-scheme: dark)").onchange = () => {
  redraw();
  showList();
};
$("about").textContent = `${run.about}. Scores are a model's estimates: listen before you act on one.`;
readColours();
route();
