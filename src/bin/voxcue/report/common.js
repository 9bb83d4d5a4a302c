// What the list and the call view share: the data, time formats and small DOM helpers.
// Users' text enters the page only as text nodes and canvas text, never as markup.
"use strict";

const $ = (id) => document.getElementById(id);
const run = JSON.parse($("run").textContent);

// Each call is two blocks: its records, which are parsed only when shown, and then its summary.
const calls = Array.from(document.querySelectorAll("script.summary"), (block, index) => {
  const call = JSON.parse(block.textContent);
  const total = (key) => call.channels.reduce((sum, channel) => sum + channel[key], 0);
  const scores = call.channels.map((channel) => channel.anger).filter((anger) => anger !== null);
  return Object.assign(call, {
    index,
    block: block.previousElementSibling,
    duration: Math.max(0, ...call.channels.map((channel) => channel.duration)),
    speech: total("speech"),
    angry: total("angry"),
    alerts: total("alerts"),
    anger: scores.length ? Math.max(...scores) : null,
  });
});

/** The call's records of one kind, each as the array of its fields. */
function records(call, kind) {
  call.lines ??= call.block.textContent.split("\n");
  return call.lines.filter((line) => line.startsWith(`["${kind}"`)).map((line) => JSON.parse(line).slice(1));
}

function utterances(call) {
  return records(call, "u")
    .map(([channel, start, end, label, anger]) => ({ channel, start, end, label, anger, words: [], early: [] }))
    .sort((a, b) => a.start - b.start);
}

/** Joins base64 parts into one array of bytes. */
function bytes(parts) {
  const texts = parts.map((part) => atob(part));
  const joined = new Uint8Array(texts.reduce((sum, text) => sum + text.length, 0));
  let at = 0;
  for (const text of texts) for (let i = 0; i < text.length; i++) joined[at++] = text.charCodeAt(i);
  return joined;
}

const LABELS = { angry: "angry", not_angry: "not angry", garbage: "not speech", speech: "speech" };

/** 83.26 is "1:23.3" with one decimal; hours appear when there are any. */
function clock(seconds, decimals = 0) {
  const rounded = Number(seconds.toFixed(decimals));
  const minutes = Math.floor(rounded / 60);
  const rest = (rounded - 60 * minutes).toFixed(decimals).padStart(decimals ? decimals + 3 : 2, "0");
  return minutes < 60 ? `${minutes}:${rest}` : `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, "0")}:${rest}`;
}

const length = (seconds) => (seconds < 60 ? `${seconds.toFixed(1)} s` : clock(seconds));
const count = (number) => number.toLocaleString("en");
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

function scoreBar(score, className) {
  const filled = element("i");
  filled.style.width = `${100 * score}%`;
  return element("span", className, element("span", "bar", filled), score.toFixed(2));
}

/** Fills a list of headline figures from [name, value, highlighted] entries. */
function showFigures(list, entries) {
  const figure = ([name, value, hot]) => element("div", "", element("dt", "", name), element("dd", hot ? "hot" : "", value));
  list.replaceChildren(...entries.map(figure));
}

const PAGE_ROWS = 100;

/** Shows rows a page at a time, so that ten thousand of them open as fast as ten. */
function showPaged(body, more, items, makeRow) {
  body.replaceChildren();
  more.onclick = () => {
    body.append(...items.slice(body.children.length, body.children.length + PAGE_ROWS).map(makeRow));
    const left = items.length - body.children.length;
    more.textContent = `Show more (${count(left)} left)`;
    more.hidden = left === 0;
  };
  more.onclick();
}

let colours;
function readColours() {
  const style = getComputedStyle(document.documentElement);
  const names = ["angry", "not_angry", "garbage", "quiet", "emphasis", "line", "ink", "faint", "page", "angry-wash", "emphasis-wash"];
  colours = Object.fromEntries(names.map((name) => [name, style.getPropertyValue(`--${name}`)]));
  colours.speech = colours.not_angry;
}

/** Clears a canvas and gives its context, scaled so that it is drawn on in CSS pixels. */
function surface(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  canvas.width = Math.round(width * devicePixelRatio);
  canvas.height = Math.round(height * devicePixelRatio);
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "11px Inter, system-ui, sans-serif";
  context.textBaseline = "middle";
  return context;
}

/** A whole call at a glance. Anger is drawn last and never thinner than two pixels, so it shows at any length. */
function drawStrip(context, width, height, turns, duration) {
  context.fillStyle = colours.page;
  context.fillRect(0, 0, width, height);
  for (const angry of [false, true]) {
    context.fillStyle = angry ? colours.angry : colours.quiet;
    const inset = height * (angry ? 0.12 : 0.32);
    for (const turn of turns.filter((turn) => (turn.label === "angry") === angry && turn.label !== "garbage")) {
      const wide = Math.max(angry ? 2 : 0.5, ((turn.end - turn.start) / duration) * width);
      context.fillRect((turn.start / duration) * width, inset, wide, height - 2 * inset);
    }
  }
}
