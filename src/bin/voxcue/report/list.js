// The sortable list of calls.

const order = { key: "alerts", descending: true };
const collator = new Intl.Collator("en", { numeric: true });

/** The calls that pass the filters, in the chosen order. Ties go to the angrier call, and failures come last. */
function listedCalls() {
  const wanted = $("search").value.toLowerCase();
  const onlyAngry = $("only-angry-calls").checked;
  const by = (key) => (a, b) => (key === "name" ? collator.compare(a.name, b.name) : (a[key] ?? -1) - (b[key] ?? -1));
  const [first, second, third] = [order.key, "angry", "anger"].map(by);
  return calls
    .filter((call) => call.name.toLowerCase().includes(wanted) && (!onlyAngry || call.angry > 0))
    .sort((a, b) => !!a.error - !!b.error || (order.descending ? -1 : 1) * (first(a, b) || second(a, b) || third(a, b)));
}

function callRow(call) {
  const link = element("a", "", call.name);
  link.href = `#${call.index}`;
  const row = element("tr", "", element("td", "text", link));
  row.onclick = (event) => event.target === link || link.click();
  if (call.error) {
    row.append(Object.assign(element("td", "text hot", call.error), { colSpan: 5 }));
    return row;
  }
  const strip = element("canvas");
  drawStrip(surface(strip, 240, 18), 240, 18, utterances(call), call.duration);
  const unscored = element("span", "faint", run.threshold === null ? "off" : "no speech");
  row.append(
    element("td", "number", length(call.duration)),
    element("td", call.angry ? "number hot" : "number faint", call.angry ? length(call.angry) : "–"),
    element("td", "", call.anger === null ? unscored : scoreBar(call.anger, call.angry ? "angry" : "not_angry")),
    element("td", call.alerts ? "number hot" : "number faint", call.alerts || "–"),
    element("td", "", strip),
  );
  return row;
}

function showList() {
  const share = (test) => calls.filter(test).length;
  const [angry, alerted, failed] = [share((call) => call.angry), share((call) => call.alerts), share((call) => call.error)];
  showFigures($("totals"), [
    ["Recordings", count(calls.length)],
    ["Audio", length(calls.reduce((sum, call) => sum + call.duration, 0))],
    ...(run.threshold === null ? [] : [["With anger", count(angry), angry], ["With an alert", count(alerted), alerted]]),
    ...(failed ? [["Failed", count(failed), true]] : []),
  ]);
  for (const heading of document.querySelectorAll("th[data-sort]")) {
    const key = heading.dataset.sort;
    heading.ariaSort = key !== order.key ? null : order.descending ? "descending" : "ascending";
    heading.onclick = () => {
      Object.assign(order, { key, descending: key === order.key ? !order.descending : key !== "name" });
      showList();
    };
  }
  showPaged($("calls"), $("more-calls"), listedCalls(), callRow);
}

$("search").oninput = $("only-angry-calls").onchange = showList;
