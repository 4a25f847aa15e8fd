// Downloads and snippets, which depend on whether the page is served or opened as a file.

const isServed = location.protocol !== "file:";

// A browser saves nothing from a page that is a file, and would show the file in the page's place.
for (const link of isServed ? [] : document.querySelectorAll("a[download]")) link.target = "_blank";
for (const note of document.querySelectorAll(".on-disk")) note.hidden = isServed;

for (const drawer of isServed ? document.querySelectorAll(".embed") : []) {
  const choice = drawer.querySelector("form");
  // These would end an address in Markdown, or begin an entity in HTML.
  const escape = (char) => `%${char.charCodeAt(0).toString(16)}`;
  const address = new URL(`${drawer.dataset.folder}/`, location).href.replace(/[()&]/g, escape);
  function fit() {
    const isLinked = choice.elements.from.value === "course";
    for (const folder of drawer.querySelectorAll(".folder")) folder.textContent = isLinked ? address : "";
    for (const note of drawer.querySelectorAll(".copyable:has(.folder) .needs")) note.hidden = isLinked;
    for (const note of drawer.querySelectorAll(".linked")) note.hidden = !isLinked;
  }
  choice.addEventListener("change", fit);
  choice.hidden = false;
  fit();
}

for (const button of document.querySelectorAll("button.copy")) {
  const code = button.closest(".copyable").querySelector("code");
  const label = button.textContent;
  button.hidden = false;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
    } catch {
      // Plain http and some course platforms' frames have no clipboard API.
      getSelection().selectAllChildren(code);
      if (!document.execCommand("copy")) return;
    }
    button.textContent = button.dataset.copied;
    setTimeout(() => (button.textContent = label), 2000);
  });
}
