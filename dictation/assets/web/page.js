"use strict";
// Each message replaces one numbered line (see web/talk.py), so none can show twice.
// Text only ever goes into text nodes.

const SIZES_REM = [1, 1.25, 1.5, 1.875, 2.25, 3, 4];
const SILENT_MS = 12000; // the server sends something every 5 s
const RETRY_MS = 1000;
const QUIET_MS = 6000;
const PHRASE_LETTERS = 60;
const VOICES = 4;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff]/;

const byId = (id) => document.getElementById(id);
const root = document.documentElement;
const scroller = byId("scroller");
const isObs = new URLSearchParams(location.search).has("obs");
const lines = []; // by number: {element, turns, announced}
const speakers = [];

// ---- The text

function make(tag, className, text) {
  const element = document.createElement(tag);
  element.className = className;
  element.textContent = text;
  return element;
}

// By most of its letters, since a line may begin with a foreign name.
function directionOf(text) {
  const letters = text.match(/\p{L}/gu) || [];
  const count = letters.filter((letter) => RIGHT_TO_LEFT.test(letter)).length;
  return 2 * count > letters.length ? "rtl" : "ltr";
}

function showLine({ line: number, language, final, turns }) {
  while (lines.length <= number) {
    const element = byId("lines").appendChild(document.createElement("div"));
    lines.push({ element, turns: [], announced: [] });
  }
  lines[number].turns = turns;
  lines[number].element.lang = language;
  draw(number);
  const next = lines.findIndex((line, index) => index > number && line.turns.length);
  if (next >= 0) draw(next); // its speaker's name may no longer be needed
  announce(lines[number], final);
  if (turns.length) byId("waiting").hidden = true;
}

function draw(number) {
  let before = number - 1;
  while (before >= 0 && !lines[before].turns.length) before--;
  let speaker = before < 0 ? "" : lines[before].turns.slice(-1)[0].speaker;
  const { element, turns } = lines[number];
  element.textContent = "";
  for (const turn of turns) {
    const paragraph = element.appendChild(document.createElement("p"));
    paragraph.dir = directionOf(turn.settled + turn.unsettled);
    if (turn.speaker && turn.speaker !== speaker) paragraph.append(labelFor(turn.speaker));
    paragraph.append(make("span", "settled", turn.settled));
    if (turn.unsettled.startsWith(" ")) paragraph.append(" ");
    if (turn.unsettled) paragraph.append(make("span", "unsettled", turn.unsettled.trim()));
    speaker = turn.speaker;
  }
}

function labelFor(speaker) {
  if (!speakers.includes(speaker)) speakers.push(speaker);
  const label = make("span", "speaker", "");
  label.append(make("bdi", "", speaker));
  label.style.color = `var(--voice-${speakers.indexOf(speaker) % VOICES})`;
  return label;
}

// A screen reader gets settled words only, a phrase at a time, and none twice.
let announcedSpeaker = "";
let hasCaughtUp = false; // what was said before the page opened is there to read, but is not news

function announce(line, final) {
  line.turns.forEach(({ speaker, settled }, index) => {
    const fresh = settled.slice(line.announced[index] || 0).trim();
    const isWhole = final || index < line.turns.length - 1 || /[.?!,。？！،؟]$/.test(fresh);
    if (!fresh || !(isWhole || fresh.length >= PHRASE_LETTERS)) return;
    line.announced[index] = settled.length;
    if (!hasCaughtUp) return;
    const name = speaker && speaker !== announcedSpeaker ? `${speaker}: ` : "";
    const phrase = byId("spoken").appendChild(make("p", "", name + fresh));
    phrase.lang = line.element.lang;
    announcedSpeaker = speaker;
    setTimeout(() => phrase.remove(), 30000);
  });
}

byId("save").onclick = () => {
  const said = lines.flatMap((line) => line.turns).filter((turn) => turn.settled);
  const text = said.map((turn) => `${turn.speaker && turn.speaker + ": "}${turn.settled}\n`);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob(text, { type: "text/plain;charset=utf-8" }));
  link.download = "captions.txt";
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
};

// ---- Scrolling

let isFollowing = true;
let isFollowDue = false;
let lastTop = 0;

// Once for each frame, or catching up on a long talk would lay the page out for every line.
function follow() {
  if (isFollowDue) return;
  isFollowDue = true;
  requestAnimationFrame(() => {
    isFollowDue = false;
    noteScrolling();
    if (isFollowing) scroller.scrollTop = scroller.scrollHeight;
    lastTop = scroller.scrollTop;
  });
}

function noteScrolling() {
  const top = scroller.scrollTop;
  if (scroller.scrollHeight - scroller.clientHeight - top < 8) isFollowing = true;
  else if (top < lastTop && !isObs) isFollowing = false;
  lastTop = top;
  byId("live").hidden = isFollowing;
}

scroller.onscroll = noteScrolling;
addEventListener("resize", () => changeLayout(() => {}));
byId("live").onclick = () => {
  scroller.scrollTop = scroller.scrollHeight;
  noteScrolling();
  scroller.focus();
};

function changeLayout(change) {
  change();
  if (isFollowing) scroller.scrollTop = scroller.scrollHeight;
  lastTop = scroller.scrollTop;
}

// ---- The reader's choices

const choices = { size: 2, colours: "" };
const asksContrast = matchMedia("(prefers-contrast: more)");
const asksDark = matchMedia("(prefers-color-scheme: dark)");

function choose(changes) {
  Object.assign(choices, changes);
  choices.size = Math.min(Math.max(choices.size, 0), SIZES_REM.length - 1);
  const system = asksContrast.matches ? "contrast" : asksDark.matches ? "dark" : "light";
  byId("colours").value = choices.colours;
  changeLayout(() => {
    root.dataset.colours = isObs ? "" : choices.colours || system;
    root.style.setProperty("--size", SIZES_REM[choices.size]);
  });
  try {
    localStorage.choices = JSON.stringify(choices);
  } catch {} // a private window may refuse
}

byId("smaller").onclick = () => choose({ size: choices.size - 1 });
byId("larger").onclick = () => choose({ size: choices.size + 1 });
byId("colours").onchange = (event) => choose({ colours: event.target.value });
asksContrast.onchange = asksDark.onchange = () => choose({});

// ---- The connection

let stream = null;
let revision = "0";
let hasEnded = false;
let nextTry = 0;
let quietTimer = 0;

function showStatus(state, text) {
  if (byId("status").textContent === text) return;
  changeLayout(() => {
    byId("status").dataset.state = state;
    byId("status").textContent = text;
  });
}

function connectIn(delayMs, isLost) {
  clearTimeout(nextTry);
  nextTry = setTimeout(() => connect(isLost), delayMs);
}

function connect(isLost) {
  if (hasEnded) return;
  if (isLost) showStatus("lost", "Reconnecting…");
  if (stream) stream.close();
  const openedAt = Date.now();
  stream = new EventSource(`${location.pathname.replace(/\/$/, "")}/captions?after=${revision}`);
  connectIn(SILENT_MS, true);
  stream.onmessage = (message) => {
    connectIn(SILENT_MS, true);
    revision = message.lastEventId;
    showLine(JSON.parse(message.data));
    follow();
    root.classList.remove("quiet");
    clearTimeout(quietTimer);
    quietTimer = setTimeout(() => root.classList.add("quiet"), QUIET_MS);
  };
  let hasAnswered = false;
  stream.addEventListener("state", (message) => {
    connectIn(SILENT_MS, true);
    const state = JSON.parse(message.data);
    hasAnswered = hasCaughtUp = true;
    hasEnded = state.hasEnded;
    byId("save").hidden = !state.maySave;
    document.body.classList.toggle("may-save", state.maySave);
    showStatus(...(hasEnded ? ["ended", "Ended"] : ["live", "Live"]));
    if (hasEnded) stream.close();
  });
  stream.onerror = () => {
    stream.close();
    // The server ends every stream after a while, and that is no loss.
    const hasLasted = hasAnswered && Date.now() - openedAt > RETRY_MS;
    connectIn(hasLasted ? 0 : RETRY_MS * (1 + Math.random()), !hasLasted);
  };
}

// A phone that was locked may not know that its connection is dead.
document.addEventListener("visibilitychange", () => document.hidden || connect(false));
addEventListener("online", () => connect(false));

root.classList.toggle("obs", isObs);
try {
  Object.assign(choices, JSON.parse(localStorage.choices));
} catch {} // none yet
choose({});
connect(false);
