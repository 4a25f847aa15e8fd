// Shows one sentence at a time, records it, and plays its take as the film will.
import { element, make, setList, setText } from "./elements.js";
import { closeMicrophone, startRecording } from "./microphone.js";

const audio = element("take");
let state = { lines: [] };
let place = 0;
let reading = null; // the line that is being recorded or saved, which stays on the screen whatever changes
let recorder = null;
let fault = "";

function statusOf({ take, outdated }) {
  if (recorder) return "Recording. Read the sentence aloud.";
  if (reading) return "One moment…";
  if (fault) return fault;
  if (outdated) return `This sentence has changed. Its old take, ${outdated}, is kept but not played.`;
  return take ? `Recorded as ${take}` : "Not recorded yet.";
}

function entryOf({ text, beat, take, outdated }, index, lines) {
  const className = take ? "recorded" : outdated ? "changed" : "";
  return { text, className, title: beat === lines[index - 1]?.beat ? "" : beat };
}

function makeEntry({ text, className, title }, index) {
  const heading = title ? [make("h2", {}, title)] : [];
  return make("li", {}, ...heading, make("button", { type: "button", className, onclick: () => goTo(index) }, text));
}

function show() {
  const { lines, recordings, storyboard } = state;
  const changed = lines.filter(({ outdated }) => outdated).length;
  const count = `${lines.filter(({ take }) => take).length} of ${lines.length}${changed ? `, ${changed} changed` : ""}`;
  setText("progress", lines.length ? `(${count})` : "");
  element("progress").classList.toggle("warning", changed > 0);
  place = Math.max(0, Math.min(place, lines.length - 1));
  const line = reading ?? lines[place];
  element("no-folder").hidden = Boolean(recordings) || !storyboard?.length;
  element("studio").hidden = !line;
  if (audio.dataset.line !== line?.id) audio.pause();
  if (!line) return;
  setText("folder", recordings ?? "");
  setList("lines", lines.map(entryOf), makeEntry);
  element("lines").querySelectorAll("button").forEach((entry, index) => (entry.ariaCurrent = index === place));
  if (element("line-picture").getAttribute("src") !== line.picture) element("line-picture").src = line.picture;
  setText("line-text", line.text);
  setText("line-status", statusOf(line));
  setText("record-label", recorder ? "Stop" : line.take ? "Record again" : "Record");
  element("line-status").classList.toggle("warning", !reading && Boolean(fault || line.outdated));
  element("studio").classList.toggle("recording", Boolean(recorder));
  element("previous").disabled = Boolean(reading) || place === 0;
  element("next").disabled = Boolean(reading) || place === lines.length - 1;
  element("listen").disabled = Boolean(reading) || !line.take;
}

function goTo(index) {
  if (reading) return;
  [place, fault] = [index, ""];
  show();
  element("lines").children[place].scrollIntoView({ block: "nearest" });
}

function listen({ id }) {
  audio.dataset.line = id;
  audio.src = `takes/${id}?${Date.now()}`; // a browser would play the take before from its memory
  audio.play().catch(() => {});
}

async function keep(take) {
  const line = reading;
  recorder = null;
  show();
  try {
    const response = await fetch(`takes/${line.id}`, { method: "POST", headers: { Permit: state.permit }, body: take });
    fault = response.ok ? "" : `The take was not kept. ${await response.text()}`;
  } catch {
    fault = "The take was not kept, since the preview has stopped. Run momentum preview again.";
  }
  reading = null;
  if (!fault && state.lines[place]?.id === line.id && !element("prompter-view").hidden) listen(line);
  show();
}

async function recordOrStop() {
  if (reading) return recorder?.stop();
  [reading, fault] = [state.lines[place], ""];
  audio.pause();
  show();
  try {
    recorder = await startRecording(keep);
  } catch (error) {
    [reading, fault] = [null, `The microphone cannot be used: ${error.message}. Connect one, and allow this page to use it.`];
  }
  if (element("prompter-view").hidden) leavePrompter();
  show();
}

element("record").onclick = recordOrStop;
element("listen").onclick = () => listen(state.lines[place]);
element("previous").onclick = () => goTo(place - 1);
element("next").onclick = () => goTo(place + 1);
addEventListener("keydown", (event) => {
  const button = { r: "record", p: "listen", arrowleft: "previous", arrowright: "next" }[event.key.toLowerCase()];
  const isPlain = !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
  if (button && isPlain && element("studio").checkVisibility()) element(button).click();
});

export function showLines(latest) {
  state = latest;
  show();
}

export function leavePrompter() {
  recorder?.stop();
  audio.pause();
  closeMicrophone();
}
