// Follows the server's state.
import { element, make, setList, setText } from "./elements.js";
import { leavePrompter, showLines } from "./prompter.js";

const video = element("film");

function playFrom(start) {
  if (!video.hasAttribute("src")) return;
  video.currentTime = start;
  video.scrollIntoView({ block: "nearest" });
  video.play().catch(() => {});
}

function makeFrame({ picture, start, text }) {
  const clock = `${Math.floor(start / 60)}:${String(Math.floor(start % 60)).padStart(2, "0")}`;
  const image = make("img", { src: picture, alt: `Play from ${clock}` });
  const button = make("button", { type: "button", onclick: () => playFrom(start) }, image);
  return make("figure", {}, button, make("figcaption", {}, `${clock}\u2003${text}`));
}

function showStoryboard({ storyboard, redrawn }) {
  setList("storyboard", storyboard, makeFrame);
  [...element("storyboard").children].forEach((frame, index) => frame.classList.toggle("outdated", index >= redrawn));
}

function showProblems({ problems, storyboard }) {
  const verdict = problems?.length ? "Layout problems:" : problems ? "No layout problems." : "Checking the layout…";
  setText("verdict", storyboard.length ? verdict : "");
  setList("problems", problems ?? [], (problem) => make("li", {}, problem));
}

function showFilm({ film, film_is_current }) {
  setText("outdated", film_is_current ? "" : film ? "from an earlier save" : "has not been made yet");
  video.classList.toggle("outdated", !film_is_current);
  if (video.getAttribute("src") === film) return;
  if (!film) {
    // Another preview has started at this address.
    video.removeAttribute("src");
    return video.load();
  }
  // The new film takes up where the old one was, since that is the part being worked on.
  const { currentTime, paused } = video;
  video.onloadedmetadata = () => {
    video.currentTime = currentTime < video.duration ? currentTime : 0;
    if (!paused) video.play().catch(() => {});
  };
  video.src = film;
}

function showView() {
  const isPrompter = location.hash === "#prompter";
  element("prompter-view").hidden = !isPrompter;
  element("pictures-view").hidden = isPrompter;
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = (link.hash === "#prompter") === isPrompter;
  if (isPrompter) video.pause();
  else leavePrompter();
}
addEventListener("hashchange", showView);
showView();

const events = new EventSource("events");
events.onerror = () => setText("status", "Stopped. Run momentum preview again.");
events.onmessage = ({ data }) => {
  const state = JSON.parse(data);
  document.title = `${state.error ? "Error in" : "Preview of"} ${state.name}`;
  setText("name", state.name);
  setText("status", state.status);
  setText("error", state.error ?? "");
  element("error").hidden = !state.error;
  showStoryboard(state);
  showProblems(state);
  showFilm(state);
  showLines(state);
};
