// The interactive figure. Every path, loss and outcome was computed by the build; this only looks them up.

const MAP = { halfWidth: 500, halfHeight: 250 };

function fromFloat16(bits) {
  const exponent = (bits >> 10) & 31;
  const size = exponent ? (1024 + (bits & 1023)) * 2 ** (exponent - 25) : (bits & 1023) * 2 ** -24;
  return bits >> 15 ? -size : size;
}

// Gives a function from a run's place in the table to its points on the map.
function pathsOf(table) {
  const bytes = new DataView(Uint8Array.from(atob(table.points), (char) => char.charCodeAt(0)).buffer);
  const coordinate = (offset) => MAP.halfWidth * fromFloat16(bytes.getUint16(offset, true));
  let total = 0;
  const starts = table.lengths.map((length) => (total += length) - length);
  return (run) =>
    Array.from({ length: table.lengths[run] }, (_, step) => {
      const offset = 4 * (starts[run] + step);
      return [coordinate(offset), coordinate(offset + 2)];
    });
}

// An arrowhead where the last segment crosses the edge of the map.
function exitMark([fromX, fromY], [toX, toY]) {
  const inside = (from, to, edge) => (Math.abs(to) > edge ? (Math.sign(to) * edge - from) / (to - from) : 1);
  const share = Math.min(inside(fromX, toX, MAP.halfWidth), inside(fromY, toY, MAP.halfHeight));
  const [x, y] = [fromX + share * (toX - fromX), fromY + share * (toY - fromY)];
  const angle = Math.atan2(toY - fromY, toX - fromX);
  const barb = (turn) => `${x - 26 * Math.cos(angle + turn)} ${y - 26 * Math.sin(angle + turn)}`;
  return `M${x} ${y}L${barb(0.42)}L${barb(-0.42)}Z`;
}

function drawRun(group, { points, diverges }) {
  const dot = ([x, y]) => `M${x} ${y}h0`;
  const [x, y] = points.at(-1);
  const hasLeft = diverges && (Math.abs(x) > MAP.halfWidth || Math.abs(y) > MAP.halfHeight);
  group.classList.toggle("diverging", diverges);
  group.querySelector("polyline").setAttribute("points", points.join(" "));
  group.querySelector(".dots").setAttribute("d", points.map(dot).join(""));
  group.querySelector(".end").setAttribute("d", dot([x, y]));
  group.querySelector(".exit").setAttribute("d", hasLeft ? exitMark(points.at(-2), [x, y]) : "");
}

// Hatches the part of a slider's track in which the run would diverge.
function drawSlider(slider, values, outcomeAt) {
  const edge = (index) => `${(100 * (index - 0.5)) / (values.length - 1)}%`;
  const color = (index) => (outcomeAt(index) === "diverged" ? "transparent" : "var(--ink)");
  const stops = values.map((_, index) => `${color(index)} ${edge(index)} ${edge(index + 1)}`);
  slider.style.setProperty("--stable", `linear-gradient(to right, ${stops})`);
  slider.setAttribute("aria-valuetext", values[slider.value]);
  slider.parentElement.querySelector(".value").textContent = values[slider.value];
}

// Each figure's own script calls this with its runs.
function showFigure(name, data) {
  const figure = document.getElementById(`figure-${name}`);
  const words = JSON.parse(figure.dataset.words);
  const form = figure.querySelector("form");
  const { lr, gamma, method } = form.elements;
  const paths = Object.fromEntries(Object.entries(data.methods).map(([key, table]) => [key, pathsOf(table)]));
  const place = (lrIndex, gammaIndex) => Number(gammaIndex) * data.lr.length + Number(lrIndex);

  function lookUp(key) {
    // Gradient descent is the table's first row, where there is no momentum.
    const [source, run] = key === "gd" ? ["momentum", place(lr.value, 0)] : [key, place(lr.value, gamma.value)];
    const outcome = data.methods[source].outcomes[run];
    const loss = data.methods[source].losses[run];
    return { points: paths[source](run), diverges: outcome === "diverged", verdict: words.verdicts[outcome], loss };
  }

  function redraw() {
    figure.style.setProperty("--ink", `var(--${method.value})`);
    for (const entry of figure.querySelectorAll(".legend [data-method]")) {
      const key = entry.dataset.method;
      const [run, group] = [lookUp(key), figure.querySelector(`.run[data-method="${key}"]`)];
      drawRun(group, run);
      group.classList.toggle("compared", key !== method.value);
      entry.classList.toggle("faint", key !== method.value);
      entry.querySelector("span").textContent = run.verdict;
    }
    // The runs share their first step and the valley's floor. Thin dashes on top let the chosen one show through.
    for (const onTop of [".compared", ".compared.diverging"]) {
      figure.querySelector(".runs").append(...figure.querySelectorAll(onTop));
    }
    const { outcomes } = data.methods[method.value];
    drawSlider(lr, data.lr, (index) => outcomes[place(index, gamma.value)]);
    drawSlider(gamma, data.gamma, (index) => outcomes[place(lr.value, index)]);
    const { verdict, loss } = lookUp(method.value);
    figure.querySelector(".result").textContent = words.result
      .replaceAll("{outcome}", () => verdict)
      .replaceAll("{loss}", loss);
  }

  form.addEventListener("input", redraw);
  form.addEventListener("submit", (event) => event.preventDefault());
  redraw();
  figure.hidden = false;
}
