// Draws the time axis and each channel's lanes for the span of the call that is in view.

const LANES = {
  Audio: { top: 0, height: 64 },
  Anger: { top: 72, height: 54 },
  Alerts: { top: 131, height: 18 },
  Emphasis: { top: 154, height: 26 },
};
const CHANNEL_HEIGHT = 184;

/** The times that get a tick: round ones, at least 80 pixels apart. */
function ticks(view) {
  const steps = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 21600];
  const least = (80 * (view.end - view.start)) / view.width;
  const step = steps.find((step) => step >= least) ?? 86400 * Math.ceil(least / 86400);
  const times = [];
  for (let i = Math.ceil(view.start / step); i * step <= view.end; i++) times.push(i * step);
  return { times, decimals: step < 1 ? 1 : 0 };
}

function drawAxis(canvas, view) {
  const context = surface(canvas);
  const { times, decimals } = ticks(view);
  context.fillStyle = colours.faint;
  for (const time of times) {
    const text = clock(time, decimals);
    const wide = context.measureText(text).width;
    context.fillText(text, clamp(view.x(time) - wide / 2, 0, view.width - wide), 8);
    context.fillRect(view.x(time), 17, 1, 5);
  }
}

function drawOverview(canvas, view, turns, duration) {
  const context = surface(canvas);
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  drawStrip(context, width, height, turns, duration);
  context.strokeStyle = colours.ink;
  context.lineWidth = 1.5;
  const wide = Math.max(4, ((view.end - view.start) / duration) * width - 2);
  context.strokeRect(Math.min((view.start / duration) * width, width - wide - 2) + 1, 1, wide, height - 2);
}

function drawChannel(channel, view) {
  const context = surface(channel.canvas);
  const visible = (items) => items.filter((item) => item.end >= view.start && item.start <= view.end);
  const turns = visible(channel.turns);
  context.fillStyle = colours.page;
  for (const time of ticks(view).times) context.fillRect(view.x(time), 0, 1, CHANNEL_HEIGHT);
  drawWaveform(context, view, channel, turns);
  drawAnger(context, view, turns);
  drawAlerts(context, view, visible(channel.alerts));
  drawEmphasis(context, view, visible(channel.words));
}

function drawWaveform(context, view, { peaks, step, loudest }, turns) {
  const { top, height } = LANES.Audio;
  const labels = new Array(Math.ceil(view.width)).fill("quiet");
  // Where several utterances share a pixel, the later label here wins.
  for (const label of ["garbage", "speech", "not_angry", "angry"]) {
    for (const turn of turns.filter((turn) => turn.label === label)) {
      labels.fill(label, Math.max(0, Math.floor(view.x(turn.start))), Math.ceil(view.x(turn.end)));
    }
  }
  labels.forEach((label, x) => {
    const first = Math.floor(view.time(x) / step);
    const last = Math.min(peaks.length, Math.max(first + 1, Math.floor(view.time(x + 1) / step)));
    let peak = 0;
    for (let i = first; i < last; i++) peak = Math.max(peak, peaks[i]);
    // Peaks are stored as square roots; a power under 2 keeps quiet speech visible beside a shout.
    const tall = Math.max(1, height * (peak / loudest) ** 1.6);
    context.fillStyle = colours[label];
    context.fillRect(x, top + (height - tall) / 2, 1, tall);
  });
}

function drawAnger(context, view, turns) {
  if (run.threshold === null) return;
  const { top, height } = LANES.Anger;
  const y = (score) => top + height * (1 - score);
  context.fillStyle = colours.line;
  context.fillRect(0, y(0), view.width, 1);
  context.lineWidth = 1.75;
  context.lineJoin = "round";
  const scored = turns.filter((turn) => turn.label === "not_angry").concat(turns.filter((turn) => turn.label === "angry"));
  for (const turn of scored) {
    const left = view.x(turn.start);
    const right = view.x(turn.end);
    context.fillStyle = context.strokeStyle = colours[turn.label];
    if (right - left < 3) {
      context.fillRect(left, y(turn.anger), Math.max(1.5, right - left), y(0) - y(turn.anger));
      continue;
    }
    const early = right - left > 12 ? turn.early : [];
    context.beginPath();
    context.moveTo(left, y(early[0]?.anger ?? turn.anger));
    for (const { time, anger } of early) context.lineTo(Math.min(right, view.x(time)), y(anger));
    context.lineTo(right, y(turn.anger));
    context.stroke();
    context.lineTo(right, y(0));
    context.lineTo(left, y(0));
    context.globalAlpha = 0.16;
    context.fill();
    context.globalAlpha = 1;
  }
  context.fillStyle = colours.garbage;
  for (let x = 0; x < view.width; x += 7) context.fillRect(x, Math.round(y(run.threshold)), 3, 1);
}

function drawAlerts(context, view, alerts) {
  const { top, height } = LANES.Alerts;
  for (const alert of alerts) {
    const [left, right] = [view.x(alert.start), view.x(alert.end)];
    context.fillStyle = colours["angry-wash"];
    context.fillRect(left, top, right - left, height);
    context.fillStyle = colours.angry;
    context.fillRect(left - 1, top, 2.5, height);
    const text = `Alert at ${clock(alert.start, 1)}`;
    const from = Math.max(0, left) + 7;
    if (from + context.measureText(text).width < right) context.fillText(text, from, top + height / 2 + 0.5);
  }
}

function drawEmphasis(context, view, words) {
  const { top } = LANES.Emphasis;
  const marked = words.filter((word) => word.emphasized);
  context.fillStyle = colours.emphasis;
  for (const word of marked) context.fillRect(view.x(word.start), top, Math.max(1, view.x(word.end) - view.x(word.start)), 5);
  // Past a few words a hundred pixels, any that fitted would be an arbitrary sample.
  if (marked.length > view.width / 20) return;
  context.font = "600 12px Inter, system-ui, sans-serif";
  let free = 0;
  for (const word of marked.filter((word) => word.text !== null)) {
    const wide = context.measureText(word.text).width;
    const left = Math.max(free, Math.min(view.x((word.start + word.end) / 2) - wide / 2, view.width - wide));
    // A word may give way to its neighbour, as long as it still begins under its own mark.
    if (left > view.x(word.end)) continue;
    context.fillText(word.text, left, top + 16);
    free = left + wide + 4;
  }
}
