// Another language opens at the same lesson and sentence. Its film has other times, so the sentence is counted.

const sentencesOf = (lesson) => [...lesson.querySelectorAll(".transcript span[data-end]")];
const lessonInAddress = () => document.querySelector(".lesson:target");

function placeIn(lesson) {
  const time = lesson.querySelector("video")?.currentTime;
  const sentence = time ? sentencesOf(lesson).findLastIndex(({ dataset }) => Number(dataset.start) <= time) : -1;
  return `${sentence < 0 ? "" : `?sentence=${sentence + 1}`}#${encodeURIComponent(lesson.id)}`;
}

// The switch at the top of the page leads to the lesson that was last used.
let lastUsed = null;
for (const lesson of document.querySelectorAll(".lesson")) {
  for (const event of ["click", "input", "play"]) lesson.addEventListener(event, () => (lastUsed = lesson), true);
}
addEventListener("hashchange", () => (lastUsed = null));

for (const link of document.querySelectorAll(".languages a")) {
  const page = link.getAttribute("href").split("#")[0];
  link.addEventListener("click", () => {
    const lesson = link.closest(".lesson") ?? lastUsed ?? lessonInAddress();
    if (lesson) link.href = page + placeIn(lesson);
  });
}

addEventListener("load", () => {
  const lesson = lessonInAddress();
  const video = lesson?.querySelector("video");
  const sentence = video && sentencesOf(lesson)[new URLSearchParams(location.search).get("sentence") - 1];
  if (!sentence) return;
  // Well into the sentence, since its caption fades in.
  const { start, end } = sentence.dataset;
  seek(video, Math.min(Number(start) + 1, (Number(start) + Number(end)) / 2));
  history.replaceState(null, "", location.pathname + location.hash);
});
