// A lesson's film, with the chapters and the transcript that follow it and move it.

const once = (target, event) => new Promise((done) => target.addEventListener(event, done, { once: true }));

function canReach(video, time) {
  const { seekable } = video;
  return Array.from(seekable, (_, part) => seekable.start(part) <= time && time <= seekable.end(part)).includes(true);
}

async function loadMetadata(video) {
  if (video.readyState >= HTMLMediaElement.HAVE_METADATA) return;
  video.preload = "auto";
  await once(video, "loadedmetadata");
}

// A server that answers no range requests lets a browser seek only in a film that is held in memory.
async function loadWhole(video) {
  const response = await fetch(video.currentSrc);
  if (!response.ok) throw new Error(response.statusText);
  video.src = URL.createObjectURL(await response.blob());
  await once(video, "loadedmetadata");
}

const wholeFilms = new WeakMap();

// Gives whether the film is now at that time. If it is not, the reader has been told.
async function seek(video, start) {
  const time = Number(start) + 0.001; // or rounding could show the last frame of the chapter before
  const notice = video.closest(".player").querySelector(".notice");
  await loadMetadata(video);
  if (Number(start) > 0 && !canReach(video, time)) {
    video.pause();
    notice.textContent = notice.dataset.loading;
    if (!wholeFilms.has(video)) wholeFilms.set(video, loadWhole(video).catch(() => wholeFilms.delete(video)));
    await wholeFilms.get(video);
    if (!canReach(video, time)) {
      notice.textContent = notice.dataset.failed;
      return false;
    }
  }
  notice.textContent = "";
  video.currentTime = time;
  return true;
}

// The browser's menu chooses the subtitles. We draw them under the picture, where they cover nothing.
function showSubtitlesBelow(video) {
  const player = video.closest(".player");
  const line = player.querySelector(".subtitle");
  function show() {
    const track = [...video.textTracks].find(({ mode }) => mode === "showing");
    // Not activeCues, which a browser leaves empty until the film has played.
    const cue = [...(track?.cues ?? [])].findLast(({ startTime }) => startTime <= video.currentTime);
    const isDue = cue && video.currentTime < cue.endTime && (video.currentTime > 0 || video.played.length > 0);
    player.classList.toggle("subtitled", Boolean(track));
    line.lang = track?.language ?? "";
    line.textContent = isDue ? cue.getCueAsHTML().textContent : "";
  }
  video.textTracks.addEventListener("change", show);
  video.addEventListener("timeupdate", show);
  for (const track of video.querySelectorAll("track")) {
    track.addEventListener("load", show);
    track.track.addEventListener("cuechange", show);
  }
  // Only a popover can stand in front of a video that fills the screen.
  video.addEventListener("fullscreenchange", () => {
    line.popover = document.fullscreenElement === video ? "manual" : null;
    if (line.popover) line.showPopover?.();
  });
  // An iPhone's full screen shows nothing of the page, so there the browser draws them.
  video.addEventListener("webkitbeginfullscreen", () => video.classList.remove("cues-hidden"));
  video.addEventListener("webkitendfullscreen", () => video.classList.add("cues-hidden"));
  video.classList.add("cues-hidden");
  show();
}

for (const lesson of document.querySelectorAll(".lesson:has(video)")) {
  const video = lesson.querySelector("video");
  showSubtitlesBelow(video);
  for (const link of lesson.querySelectorAll("a[data-start]")) {
    link.addEventListener("click", async (event) => {
      event.preventDefault();
      video.scrollIntoView({ block: "nearest" });
      const play = () => video.play().catch(() => {}); // a browser may refuse; the seek still stands
      if (video.readyState < HTMLMediaElement.HAVE_METADATA) play(); // a phone loads nothing until then
      if (await seek(video, link.dataset.start)) play();
    });
  }
  video.addEventListener("timeupdate", () => {
    for (const part of lesson.querySelectorAll("[data-end]")) {
      const isNow = Number(part.dataset.start) <= video.currentTime && video.currentTime < Number(part.dataset.end);
      part.setAttribute("aria-current", isNow);
    }
  });
  video.addEventListener("play", () => {
    for (const other of document.querySelectorAll("video")) if (other !== video) other.pause();
  });
}
